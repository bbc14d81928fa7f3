/* The stages in use as a flow chart, laid out from their declarations. A click chooses one. */
#include "rv-panel.h"

enum { NODE_HEIGHT = 22, ROW = 34, GAP = 26, PADDING = 7, LONGEST_STACK = 4, ARROWHEAD = 5 };

typedef struct {
    const RvStep *step;
    int rank; /* Its place from left to right. */
    int column, row;
    graphene_rect_t box;
} Node;

typedef struct {
    int count;
    const RvStage *revealed;
    Node nodes[]; /* In the pipeline's order, with room for every stage. */
} State;

static gboolean reads(const Node *reader, const Node *source)
{
    for (int i = 0; i < reader->step->stage->n_inputs; i++)
        if (reader->step->inputs[i] && reader->step->inputs[i]->stage == source->step->stage)
            return TRUE;
    /* A stage that reads no other takes the picture from the file itself. */
    if (source->step->stage != rv_layers()->source.stage || reader == source)
        return FALSE;
    for (int i = 0; i < reader->step->stage->n_inputs; i++)
        if (reader->step->inputs[i])
            return FALSE;
    return TRUE;
}

static gboolean depends_on(const Node *reader, const Node *source)
{
    return source->step->stage == rv_layers()->source.stage ||
           rv_step_needs_stage(reader->step, source->step->stage);
}

/* An input that also arrives by way of another stage gets no arrow of its own. */
static gboolean has_arrow(const Node *source, const Node *reader)
{
    if (!reads(reader, source))
        return FALSE;
    for (const Node *between = source + 1; between < reader; between++)
        if (reads(reader, between) && depends_on(between, source))
            return FALSE;
    return TRUE;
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
            if (reads(node, earlier))
                node->rank = MAX(node->rank, earlier->rank + 1);
    }
}

typedef struct {
    int rows, width, left;
    gboolean is_chain;
} Column;

static int count_rank(const State *state, int rank)
{
    int members = 0;
    for (int i = 0; i < state->count; i++)
        members += state->nodes[i].rank == rank;
    return members;
}

/* Each rank has a column, but a chain of single stages is stacked in one, to fit the window. Returns their
 * count. */
static int fill_columns(const RvPanel *panel, Column *columns)
{
    State *state = panel->state;
    int count = 0;
    for (int rank = 0; count_rank(state, rank) > 0; rank++) {
        const gboolean is_alone = count_rank(state, rank) == 1;
        const gboolean continues_chain =
            is_alone && count > 0 && columns[count - 1].is_chain && columns[count - 1].rows < LONGEST_STACK;
        if (!continues_chain)
            columns[count++].is_chain = is_alone;
        Column *column = &columns[count - 1];
        for (Node *node = state->nodes; node < state->nodes + state->count; node++) {
            if (node->rank != rank)
                continue;
            node->column = count - 1;
            node->row = column->rows++;
            column->width =
                MAX(column->width, rv_paint_measure(panel->plot, _(node->step->stage->title)) + 2 * PADDING);
        }
    }
    return count;
}

static void reveal_chosen(const RvPanel *panel)
{
    State *state = panel->state;
    const RvStage *chosen = rv_preview_get_layer(panel->preview).stage;
    if (chosen == state->revealed)
        return;
    state->revealed = chosen;
    GtkWidget *scrolled = gtk_widget_get_ancestor(panel->plot, GTK_TYPE_SCROLLED_WINDOW);
    GtkAdjustment *scroll = gtk_scrolled_window_get_hadjustment(GTK_SCROLLED_WINDOW(scrolled));
    for (const Node *node = state->nodes; node < state->nodes + state->count; node++)
        if (node->step->stage == chosen)
            gtk_adjustment_clamp_page(scroll, node->box.origin.x - GAP,
                                      node->box.origin.x + node->box.size.width + GAP);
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
        const int top = ROW / 2 + ROW * node->row + ROW * (tallest - column->rows) / 2;
        node->box = GRAPHENE_RECT_INIT(column->left, top, column->width, NODE_HEIGHT);
    }
    rv_panel_set_least_size(panel, width, ROW * (tallest + 1));
    reveal_chosen(panel);
}

/* Strokes the path, and puts a head on its end that points along @dx, @dy. */
static void finish_arrow(cairo_t *cairo, int dx, int dy)
{
    double x, y;
    cairo_get_current_point(cairo, &x, &y);
    cairo_stroke(cairo);
    cairo_move_to(cairo, x + dx * ARROWHEAD, y + dy * ARROWHEAD);
    cairo_line_to(cairo, x + dy * ARROWHEAD * 0.7, y + dx * ARROWHEAD * 0.7);
    cairo_line_to(cairo, x - dy * ARROWHEAD * 0.7, y - dx * ARROWHEAD * 0.7);
    cairo_fill(cairo);
}

static void draw_arrow(const State *state, cairo_t *cairo, const Node *from, const Node *to)
{
    const graphene_rect_t start = from->box, end = to->box;
    if (from->column == to->column) {
        cairo_move_to(cairo, start.origin.x + start.size.width / 2, start.origin.y + NODE_HEIGHT);
        cairo_line_to(cairo, end.origin.x + end.size.width / 2, end.origin.y - ARROWHEAD);
        finish_arrow(cairo, 0, 1);
        return;
    }
    const double x0 = start.origin.x + start.size.width, y0 = start.origin.y + NODE_HEIGHT / 2.0;
    const double x1 = end.origin.x - ARROWHEAD, y1 = end.origin.y + NODE_HEIGHT / 2.0;
    const double bend = GAP / 2.0;
    cairo_move_to(cairo, x0, y0);
    if (to->column == from->column + 1) {
        cairo_curve_to(cairo, x0 + bend, y0, x1 - bend, y1, x1, y1);
        finish_arrow(cairo, 1, 0);
        return;
    }
    /* It passes below the columns between. */
    double lane = 0;
    for (const Node *node = state->nodes; node < state->nodes + state->count; node++)
        if (node->column > from->column && node->column < to->column)
            lane = MAX(lane, node->box.origin.y + NODE_HEIGHT + ARROWHEAD + 1);
    cairo_curve_to(cairo, x0 + bend, y0, x0 + bend, lane, x0 + GAP, lane);
    cairo_line_to(cairo, end.origin.x - GAP, lane);
    cairo_curve_to(cairo, x1 - bend, lane, x1 - bend, y1, x1, y1);
    finish_arrow(cairo, 1, 0);
}

static void draw_node(const RvPanel *panel, cairo_t *cairo, const Node *node)
{
    static const guint8 accent[] = {53, 132, 228}, plain[] = {94, 92, 100};
    const RvStage *stage = node->step->stage;
    const graphene_rect_t box = node->box;
    rv_paint_use_colour(cairo, stage == rv_preview_get_layer(panel->preview).stage ? accent : plain, 1);
    cairo_rectangle(cairo, box.origin.x, box.origin.y, box.size.width, NODE_HEIGHT);
    cairo_fill(cairo);
    if (stage->is_on) {
        rv_paint_use_colour(cairo, rv_cue_colour(stage), 1);
        cairo_rectangle(cairo, box.origin.x, box.origin.y + NODE_HEIGHT - 3, box.size.width, 3);
        cairo_fill(cairo);
    }
    cairo_set_source_rgb(cairo, 1, 1, 1);
    rv_paint_text(cairo, panel->plot, box.origin.x + box.size.width / 2, box.origin.y + 3, 0.5, "%s",
                  _(stage->title));
}

static void draw(RvPanel *panel, cairo_t *cairo, graphene_rect_t room G_GNUC_UNUSED)
{
    const State *state = panel->state;
    rv_paint_use_colour(cairo, (const guint8[]){140, 140, 140}, 1);
    cairo_set_line_width(cairo, 1.2);
    for (const Node *node = state->nodes; node < state->nodes + state->count; node++)
        for (const Node *source = state->nodes; source < node; source++)
            if (has_arrow(source, node))
                draw_arrow(state, cairo, source, node);
    for (const Node *node = state->nodes; node < state->nodes + state->count; node++)
        draw_node(panel, cairo, node);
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
