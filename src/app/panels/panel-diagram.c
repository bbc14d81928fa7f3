/* The stages in use and what each reads, laid out from their declarations. A click chooses one. */
#include "rv-panel.h"

enum { MOST_STAGES = 64, NODE_HEIGHT = 24, ROW = 34, GAP = 22, PADDING = 7 };

typedef struct {
    const RvStep *step;
    int column, row;
    graphene_rect_t box;
} Node;

typedef struct {
    Node nodes[MOST_STAGES];
    int count;
    const RvStage *revealed;
} State;

static gboolean reads(const Node *reader, const Node *source)
{
    for (int i = 0; i < reader->step->stage->n_inputs; i++)
        if (reader->step->inputs[i] && reader->step->inputs[i]->stage == source->step->stage)
            return TRUE;
    /* These take the picture from the file itself. */
    return source->step->stage == rv_layers()->source.stage &&
           reader->step->stage == rv_layers()->working.stage;
}

static int width_of(const RvPanel *panel, const Node *node)
{
    return rv_paint_measure(panel->plot, _(node->step->stage->title)) + 2 * PADDING;
}

static void reveal_chosen(const RvPanel *panel)
{
    State *state = panel->state;
    const RvStage *chosen = rv_preview_get_layer(panel->preview).stage;
    GtkAdjustment *scroll = gtk_scrolled_window_get_hadjustment(
        GTK_SCROLLED_WINDOW(gtk_widget_get_ancestor(panel->plot, GTK_TYPE_SCROLLED_WINDOW)));
    for (const Node *node = state->nodes; node < state->nodes + state->count && chosen != state->revealed;
         node++)
        if (node->step->stage == chosen)
            gtk_adjustment_clamp_page(scroll, node->box.origin.x - GAP,
                                      node->box.origin.x + node->box.size.width + GAP);
    state->revealed = chosen;
}

/* A stage stands one column after the last that it reads. */
static void update(RvPanel *panel)
{
    State *state = panel->state;
    int rows[MOST_STAGES] = {0}, widths[MOST_STAGES] = {0}, lefts[MOST_STAGES + 1] = {GAP / 2}, tallest = 1,
        columns = 0;
    state->count = 0;
    for (RvPipeline stage = rv_pipeline(); *stage; stage++) {
        if (!rv_preview_uses(panel->preview, *stage) && *stage != rv_preview_get_layer(panel->preview).stage)
            continue;
        Node *node = &state->nodes[state->count++];
        *node = (Node){rv_preview_get_step(panel->preview, *stage)};
        for (const Node *earlier = state->nodes; earlier < node; earlier++)
            node->column = reads(node, earlier) ? MAX(node->column, earlier->column + 1) : node->column;
        node->row = rows[node->column]++;
        widths[node->column] = MAX(widths[node->column], width_of(panel, node));
        tallest = MAX(tallest, node->row + 1);
        columns = MAX(columns, node->column + 1);
    }
    for (int column = 0; column < columns; column++)
        lefts[column + 1] = lefts[column] + widths[column] + GAP;
    for (Node *node = state->nodes; node < state->nodes + state->count; node++)
        node->box = GRAPHENE_RECT_INIT(lefts[node->column],
                                       ROW * (1 + node->row + (tallest - rows[node->column]) / 2.0f),
                                       widths[node->column], NODE_HEIGHT);
    rv_panel_set_least_size(panel, lefts[columns], ROW * (tallest + 2));
    reveal_chosen(panel);
}

/* A link that skips columns bows away from the stages between. */
static void draw_link(cairo_t *cairo, const Node *from, const Node *to)
{
    const double x0 = from->box.origin.x + from->box.size.width, y0 = from->box.origin.y + NODE_HEIGHT / 2.0,
                 x1 = to->box.origin.x, y1 = to->box.origin.y + NODE_HEIGHT / 2.0;
    const double bow = to->column - from->column > 1
                           ? (from->column % 2 ? 1 : -1) * MIN(14 + 9 * (to->column - from->column), 70)
                           : 0;
    cairo_move_to(cairo, x0, y0);
    cairo_curve_to(cairo, x0 + GAP * 0.8, y0 + bow, x1 - GAP * 0.8, y1 + bow, x1, y1);
    cairo_stroke(cairo);
}

static void draw(RvPanel *panel, cairo_t *cairo, graphene_rect_t room G_GNUC_UNUSED)
{
    static const guint8 accent[] = {53, 132, 228}, plain[] = {94, 92, 100};
    const State *state = panel->state;
    const RvStage *chosen = rv_preview_get_layer(panel->preview).stage;
    for (const Node *node = state->nodes; node < state->nodes + state->count; node++) {
        for (const Node *source = state->nodes; source < node; source++) {
            const gboolean touches = node->step->stage == chosen || source->step->stage == chosen;
            rv_paint_use_colour(cairo, touches ? accent : (const guint8[]){140, 140, 140},
                                touches ? 1 : 0.55);
            cairo_set_line_width(cairo, touches ? 2 : 1);
            if (reads(node, source))
                draw_link(cairo, source, node);
        }
    }
    for (const Node *node = state->nodes; node < state->nodes + state->count; node++) {
        const RvStage *stage = node->step->stage;
        const graphene_rect_t box = node->box;
        rv_paint_use_colour(cairo, stage == chosen ? accent : plain, 1);
        cairo_rectangle(cairo, box.origin.x, box.origin.y, box.size.width, NODE_HEIGHT);
        cairo_fill(cairo);
        if (stage->is_on) {
            rv_paint_use_colour(cairo, rv_cue_colour(stage), 1);
            cairo_rectangle(cairo, box.origin.x, box.origin.y + NODE_HEIGHT - 3, box.size.width, 3);
            cairo_fill(cairo);
        }
        cairo_set_source_rgb(cairo, 1, 1, 1);
        rv_paint_text(cairo, panel->plot, box.origin.x + box.size.width / 2, box.origin.y + 4, 0.5, "%s",
                      _(stage->title));
    }
}

static void click(RvPanel *panel, RvDragPhase phase G_GNUC_UNUSED, double x, double y)
{
    const State *state = panel->state;
    for (const Node *node = state->nodes; node < state->nodes + state->count; node++) {
        if (graphene_rect_contains_point(&node->box, &GRAPHENE_POINT_INIT((float)x, (float)y))) {
            rv_preview_set_layer(panel->preview, (RvLayerId){node->step->stage});
            return;
        }
    }
}

const RvPanelKind rv_diagram_panel = {.id = "diagram",
                                      .title = N_("Pipeline"),
                                      .state_size = sizeof(State),
                                      .update = update,
                                      .draw = draw,
                                      .drag_on_plot = click};
