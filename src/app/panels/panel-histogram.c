/* The shown layer's values, and the range that its colour map spans. */
#include "rv-panel.h"

typedef struct {
    GtkSpinButton *ends[2];
    GtkCheckButton *logarithmic;
    gboolean showing;
    int dragged_end;
    RvHistogram histogram;
} State;

/* The axis keeps the layer's own range while the colour map's lies within it, so that a drag has a fixed
 * scale. */
static RvLayer *make_axis(const RvPanel *panel)
{
    const RvLayer *shown = rv_canvas_get_layer(panel->canvas);
    const RvLayer *plain = rv_viewer_get_plain_layer(panel->viewer);
    return shown && plain
               ? rv_layer_restyle(shown, rv_min(shown->low, plain->low),
                                  shown->picture ? 255 : rv_max(shown->high, plain->high), shown->logarithmic)
               : NULL;
}

static void update(RvPanel *panel)
{
    State *state = panel->state;
    const RvLayer *shown = rv_canvas_get_layer(panel->canvas);
    g_autoptr(RvLayer) axis = make_axis(panel);
    gtk_widget_set_sensitive(GTK_WIDGET(panel->controls),
                             axis && !shown->picture && shown->kind != RV_KIND_LABEL);
    if (!axis)
        return;
    const RvHistogram *histogram = &state->histogram;
    state->histogram = rv_histogram_of(axis);
    rv_panel_say(panel, _("%.4g to %.4g, mean %.4g"), histogram->least, histogram->most, histogram->mean);
    state->showing = TRUE;
    for (int end = 0; end < 2; end++) {
        gtk_spin_button_set_increments(state->ends[end], (axis->high - axis->low) / 50,
                                       (axis->high - axis->low) / 5);
        gtk_spin_button_set_value(state->ends[end], end ? shown->high : shown->low);
    }
    gtk_check_button_set_active(state->logarithmic, shown->logarithmic);
    state->showing = FALSE;
}

static void draw(RvPanel *panel, cairo_t *cairo, graphene_rect_t room)
{
    const State *state = panel->state;
    const RvPane *pane = rv_canvas_get_arrangement(panel->canvas)->panes;
    g_autoptr(RvLayer) axis = make_axis(panel);
    if (!axis)
        return;
    guint8 colours[RV_MAP_SIZE][4];
    for (int i = 0; i < RV_MAP_SIZE; i++)
        memcpy(colours[i],
               rv_colour_map(pane->map) +
                   4 * rv_to_byte(rv_layer_level_of(pane->layer,
                                                    rv_layer_value_of(axis, (float)i / (RV_MAP_SIZE - 1)))),
               4);
    RvPlot plot = rv_plot_within(cairo, panel->plot, room);

    rv_paint_use_ink(cairo, panel->plot, 0.6);
    rv_plot_histogram(&plot, &state->histogram, axis->picture ? NULL : colours[0]);
    for (int end = 0; end < 2 && !axis->picture; end++)
        rv_plot_rule(&plot, rv_layer_level_of(axis, end ? pane->layer->high : pane->layer->low),
                     end ? "◂" : "▸");
    if (state->histogram.nan_share > 0) {
        rv_paint_use_colour(cairo, RV_NAN_COLOUR, 1);
        rv_paint_text(cairo, panel->plot, room.size.width / 2, 0, 0.5, _("%.2g %% are not a number"),
                      100 * state->histogram.nan_share);
    }
    plot.left = axis->low;
    plot.right = axis->high;
    plot.is_logarithmic = axis->logarithmic;
    rv_plot_axes(&plot, pane->output->unit ? _(pane->output->unit) : NULL, NULL);
}

static void apply(RvPanel *panel)
{
    const State *state = panel->state;
    if (!state->showing)
        rv_viewer_set_range(panel->viewer, (float)gtk_spin_button_get_value(state->ends[0]),
                            (float)gtk_spin_button_get_value(state->ends[1]),
                            gtk_check_button_get_active(state->logarithmic));
}

static void drag(RvPanel *panel, RvDragPhase phase, double x, double y)
{
    State *state = panel->state;
    const RvLayer *shown = rv_canvas_get_layer(panel->canvas);
    g_autoptr(RvLayer) axis = make_axis(panel);
    if (!axis)
        return;
    const RvPlot plot = rv_plot_within(NULL, NULL, rv_panel_get_room(panel));
    const float level = rv_clamp(rv_plot_value(&plot, x, y).x, 0, 1), value = rv_layer_value_of(axis, level);
    if (phase == RV_DRAG_BEGIN)
        state->dragged_end =
            2 * level > rv_layer_level_of(axis, shown->low) + rv_layer_level_of(axis, shown->high);
    if (state->dragged_end ? value > shown->low : value < shown->high)
        gtk_spin_button_set_value(state->ends[state->dragged_end], value);
}

static void reset(RvPanel *panel)
{
    rv_viewer_set_range(panel->viewer, NAN, NAN, FALSE);
}

static void build(RvPanel *panel)
{
    State *state = panel->state;
    for (int end = 0; end < 2; end++) {
        state->ends[end] =
            rv_panel_add(panel, gtk_spin_button_new_with_range(-1e9, 1e9, 0.001), end ? "high" : "low",
                         end ? _("The value at the top of the colour map")
                             : _("The value at the bottom of the colour map"),
                         "value-changed", apply);
        gtk_editable_set_width_chars(GTK_EDITABLE(state->ends[end]), 8);
    }
    state->logarithmic = rv_panel_add(panel, gtk_check_button_new_with_label(_("Logarithmic")), "logarithmic",
                                      _("Spreads the colours over three decades"), "toggled", apply);
    rv_panel_add_button(panel, "reset-range", _("Reset"), _("Go back to the layer's own range"), reset);
}

const RvPanelKind rv_histogram_panel = {.id = "histogram",
                                        .title = N_("Histogram"),
                                        .state_size = sizeof(State),
                                        .build = build,
                                        .update = update,
                                        .draw = draw,
                                        .drag_on_plot = drag};
