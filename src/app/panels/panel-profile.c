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
    const graphene_point_t from = rv_canvas_from_picture(panel->canvas, line_of(panel).from),
                           to = rv_canvas_from_picture(panel->canvas, line_of(panel).to);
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
    plot.top = first->picture                 ? 255
               : first->kind == RV_KIND_LABEL ? (float)rv_layers()->fusion.stage->n_cues + 2
                                              : first->high;
    plot.bottom = first->kind == RV_KIND_VECTOR ? -plot.top : first->low;
    rv_plot_axes(&plot, _("pixels along the line; drag on the picture to draw another"),
                 shown->panes[0].output->unit ? _(shown->panes[0].output->unit) : "");
    cairo_set_line_width(cairo, 1.5);
    for (int i = 0; i < (shown->count == 2 ? 2 : 1); i++) {
        const RvLayer *layer = shown->panes[i].layer;
        const int channels = !layer || layer->kind != first->kind ? 0
                             : layer->picture                     ? 3
                             : layer->kind == RV_KIND_VECTOR      ? 2
                                                                  : 1;
        cairo_set_dash(cairo, (const double[]){4}, i, 0);
        for (int c = 0; c < channels; c++) {
            const char *title =
                shown->panes[i].title ? shown->panes[i].title : _(shown->panes[i].output->title);
            g_autofree char *name = g_strdup_printf(channels > 1 ? "%s %d" : "%s", title, c + 1);
            rv_plot_name_series(&plot, name);
            trace(&plot, &line, layer, c);
            rv_paint_use_colour(cairo, channel_colours[channels > 1 ? c : 2 - 2 * i], 1);
            cairo_stroke(cairo);
        }
    }
}

const RvPanelKind rv_profile_panel = {.id = "profile",
                                      .title = N_("Profile along a Line"),
                                      .tool = RV_CANVAS_LINE,
                                      .state_size = sizeof(State),
                                      .draw = draw,
                                      .drag_on_canvas = drag,
                                      .mark_canvas = mark};
