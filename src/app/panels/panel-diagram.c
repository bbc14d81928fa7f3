/* The stages in use and what each reads, laid out from their declarations. A click chooses one. */
#include "rv-panel.h"

enum { NODE_HEIGHT = 24, ROW = 34, GAP = 26, PADDING = 7, LONGEST_STACK = 4 };

typedef struct {
    const RvStep *step;
    int rank; /* One more than that of the last stage that it reads. */
    int column, row;
    graphene_rect_t box;
} Node;

typedef struct {
    int count;
    const RvStage *revealed;
    Node nodes[]; /* With room for every stage. */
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

static void list_nodes(const RvPanel *panel)
{
    State *state = panel->state;
    state->count = 0;
    for (RvPipeline stage = rv_pipeline(); *stage; stage++) {
        if (!rv_preview_uses(panel->preview, *stage) && *stage != rv_preview_get_layer(panel->preview).stage)
            continue;
        Node *node = &state->nodes[state->count++];
        *node = (Node){rv_preview_get_step(panel->preview, *stage)};
        for (const Node *earlier = state->nodes; earlier < node; earlier++)
            node->rank = reads(node, earlier) ? MAX(node->rank, earlier->rank + 1) : node->rank;
    }
}

typedef struct {
    int rows, width, left;
    gboolean is_chain;
} Column;

/* Each rank has a column, but a chain of single stages is stacked in one, to fit the window. Returns their
 * count. */
static int fill_columns(const RvPanel *panel, Column *columns)
{
    State *state = panel->state;
    int count = 0;
    for (int rank = 0; rank < state->count; rank++) {
        int members = 0;
        for (int i = 0; i < state->count; i++)
            members += state->nodes[i].rank == rank;
        if (members == 0)
            break;
        if (members > 1 || count == 0 || !columns[count - 1].is_chain ||
            columns[count - 1].rows == LONGEST_STACK)
            columns[count++].is_chain = members == 1;
        for (Node *node = state->nodes; node < state->nodes + state->count; node++) {
            if (node->rank != rank)
                continue;
            node->column = count - 1;
            node->row = columns[node->column].rows++;
            columns[node->column].width = MAX(columns[node->column].width, width_of(panel, node));
        }
    }
    return count;
}

static void update(RvPanel *panel)
{
    State *state = panel->state;
    list_nodes(panel);
    g_autofree Column *columns = g_new0(Column, state->count);
    const int count = fill_columns(panel, columns);
    int width = GAP / 2, tallest = LONGEST_STACK;
    for (int i = 0; i < count; i++) {
        columns[i].left = width;
        width += columns[i].width + GAP;
        tallest = MAX(tallest, columns[i].rows);
    }
    for (Node *node = state->nodes; node < state->nodes + state->count; node++) {
        const Column *column = &columns[node->column];
        node->box =
            GRAPHENE_RECT_INIT(column->left, ROW * (0.6f + node->row + (tallest - column->rows) / 2.0f),
                               column->width, NODE_HEIGHT);
    }
    rv_panel_set_least_size(panel, width, ROW * (tallest + 1));
    reveal_chosen(panel);
}

static void trace_link_in_stack(cairo_t *cairo, const Node *from, const Node *to)
{
    const double right = from->box.origin.x + from->box.size.width,
                 y0 = from->box.origin.y + NODE_HEIGHT / 2.0, y1 = to->box.origin.y + NODE_HEIGHT / 2.0;
    const gboolean is_next = to->row == from->row + 1;
    const double x = is_next ? right - from->box.size.width / 2 : right, bow = is_next ? 0 : GAP / 2.0;
    cairo_move_to(cairo, x, y0);
    cairo_curve_to(cairo, x + bow, y0, x + bow, y1, x, y1);
}

/* A link that skips columns bows away from the stages between. */
static void trace_link(cairo_t *cairo, const Node *from, const Node *to)
{
    const double x0 = from->box.origin.x + from->box.size.width, y0 = from->box.origin.y + NODE_HEIGHT / 2.0,
                 x1 = to->box.origin.x, y1 = to->box.origin.y + NODE_HEIGHT / 2.0;
    const double bow = to->column - from->column > 1
                           ? (from->column % 2 ? 1 : -1) * MIN(14 + 9 * (to->column - from->column), ROW)
                           : 0;
    cairo_move_to(cairo, x0, y0);
    cairo_curve_to(cairo, x0 + GAP * 0.8, y0 + bow, x1 - GAP * 0.8, y1 + bow, x1, y1);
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
                (source->column == node->column ? trace_link_in_stack : trace_link)(cairo, source, node);
            cairo_stroke(cairo);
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

static void build(RvPanel *panel)
{
    gsize count = 0;
    while (rv_pipeline()[count])
        count++;
    panel->state = g_malloc0(sizeof(State) + count * sizeof(Node));
}

const RvPanelKind rv_diagram_panel = {.id = "diagram",
                                      .title = N_("Pipeline"),
                                      .build = build,
                                      .update = update,
                                      .draw = draw,
                                      .drag_on_plot = click};
