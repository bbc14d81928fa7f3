/* The values along a line that the user draws, for the shown layer and the one it is compared with. */
#include "rv-panel.h"

typedef struct {
    gboolean is_drawn;
    graphene_point_t from, to;
} State;

static State line_of(const RvPanel *panel)
{
    const State *state = panel->state;
    return state->is_drawn ? *state : (State){TRUE, {0, 0.5f}, {1, 0.5f}};
}

static void drag(RvPanel *panel, const RvDrag *drag)
{
    if (!graphene_point_equal(&drag->start, &drag->place))
        *(State *)panel->state = (State){TRUE, drag->start, drag->place};
}

static void mark(RvPanel *panel, cairo_t *cairo)
{
    const graphene_point_t from = rv_canvas_from_picture(panel->canvas, line_of(panel).from);
    const graphene_point_t to = rv_canvas_from_picture(panel->canvas, line_of(panel).to);
    cairo_arc(cairo, from.x, from.y, 3, 0, 2 * G_PI);
    cairo_move_to(cairo, from.x, from.y);
    cairo_line_to(cairo, to.x, to.y);
    rv_paint_mark(cairo, rv_mark_colour);
}

static void trace(const RvPlot *plot, const State *line, const RvLayer *layer, int channel)
{
    for (int step = 0, steps = (int)plot->box.size.width; step <= steps; step++) {
        graphene_point_t place;
        graphene_point_interpolate(&line->from, &line->to, (double)step / MAX(steps, 1), &place);
        rv_plot_line_to(plot, plot->right * (float)step / (float)MAX(steps, 1),
                        rv_layer_value_at(layer, channel, place.x, place.y));
    }
}

static void draw(RvPanel *panel, cairo_t *cairo, graphene_rect_t room)
{
    static const guint8 channel_colours[][3] = {{224, 27, 36}, {46, 194, 126}, {53, 132, 228}};
    const RvArrangement *shown = rv_canvas_get_arrangement(panel->canvas);
    const RvLayer *first = shown->panes[0].layer;
    if (!first)
        return;
    const State line = line_of(panel);
    RvPlot plot = rv_plot_within(cairo, panel->plot, room);
    plot.right = rv_max(1, hypotf((line.to.x - line.from.x) * (float)shown->width,
                                  (line.to.y - line.from.y) * (float)shown->height));
    if (first->picture)
        plot.top = 255;
    else if (first->kind == RV_KIND_LABEL)
        plot.top = (float)rv_layers()->fusion.stage->n_cues + 2;
    else
        plot.top = first->high;
    plot.bottom = first->kind == RV_KIND_VECTOR ? -plot.top : first->low;
    const char *unit = shown->panes[0].output->unit;
    const char *quantity = first->kind == RV_KIND_NEARNESS ? _("Nearness") : "";
    rv_plot_axes(&plot, _("Pixels along the line"), unit ? _(unit) : quantity);
    RvLineStyle styles[2] = {0};
    int n_styles = 0;
    for (int i = 0; i < (shown->count == 2 ? 2 : 1); i++) {
        const RvLayer *layer = shown->panes[i].layer;
        int channels = 1;
        if (!layer || layer->kind != first->kind)
            channels = 0;
        else if (layer->picture)
            channels = 3;
        else if (layer->kind == RV_KIND_VECTOR)
            channels = 2;
        for (int c = 0; c < channels; c++) {
            const char *title =
                shown->panes[i].title ? shown->panes[i].title : _(shown->panes[i].output->title);
            g_autofree char *name = g_strdup_printf(channels > 1 ? "%s %d" : "%s", title, c + 1);
            rv_plot_name_series(&plot, name);
            trace(&plot, &line, layer, c);
            const RvLineStyle style = {title, channel_colours[channels > 1 ? c : 2 - 2 * i], i > 0};
            rv_plot_use_line(&plot, &style);
            cairo_stroke(cairo);
            if (channels == 1)
                styles[n_styles++] = style;
        }
    }
    rv_plot_legend(&plot, styles, n_styles, RV_TOP_LEFT);
}

const RvPanelKind rv_profile_panel = {.id = "profile",
                                      .title = N_("Profile along a Line"),
                                      .hint = N_("Drag on the picture to draw another line."),
                                      .tool = RV_CANVAS_LINE,
                                      .state_size = sizeof(State),
                                      .draw = draw,
                                      .drag_on_canvas = drag,
                                      .mark_canvas = mark};
