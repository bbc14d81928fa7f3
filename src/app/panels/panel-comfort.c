/* The parallax against what a screen can bear, and the ways to bring it within that. */
#include "rv-comfort.h"
#include "rv-panel.h"
#include "rv-shot-stereo.h"

typedef struct {
    GtkCheckButton *overlay;
    gboolean showing;
} State;

static const RvLayer *parallax_of(const RvPanel *panel)
{
    return rv_preview_get_kept(panel->preview, rv_layers()->stereo_parallax);
}

static void plan(RvPanel *panel)
{
    rv_preview_want(panel->preview, rv_layers()->stereo_parallax);
    rv_preview_want(panel->preview, rv_layers()->depth);
}

static void update(RvPanel *panel)
{
    State *state = panel->state;
    state->showing = TRUE;
    gtk_check_button_set_active(state->overlay,
                                rv_preview_get_layer(panel->preview).stage == rv_layers()->comfort.stage);
    state->showing = FALSE;
}

static void draw(RvPanel *panel, cairo_t *cairo, graphene_rect_t room)
{
    if (!parallax_of(panel))
        return;
    const RvComfort limits = rv_comfort_limits(rv_document_get_settings(panel->document));
    const float pixels = (float)rv_document_get_source(panel->document)->extent.width / 100;
    /* A narrow plot has room for neither both readings on one line nor the limits' names. */
    const gboolean is_narrow = room.size.width < 440;
    const float line = 18;
    room.size.height -= is_narrow ? 2 * line : line;
    RvPlot plot = rv_plot_within(cairo, panel->plot, room);
    plot.right = ceilf(rv_max(rv_max(limits.front, limits.behind) + 0.5f, parallax_of(panel)->high));
    plot.left = -plot.right;
    g_autoptr(RvLayer) axis = rv_layer_restyle(parallax_of(panel), plot.left, plot.right, FALSE);
    const RvHistogram histogram = rv_histogram_of(axis);
    guint8 colours[RV_MAP_SIZE][4];
    for (int i = 0; i < RV_MAP_SIZE; i++) {
        const float value = rv_layer_value_of(axis, (float)(i + 1) / RV_MAP_SIZE),
                    slack = (plot.right - plot.left) / RV_BINS;
        memcpy(colours[i],
               rv_colour_map(RV_MAP_LABELS) + 4 * (value < -limits.behind - slack ? 1
                                                   : value > limits.front + slack ? 2
                                                                                  : 0),
               4);
    }
    rv_plot_histogram(&plot, &histogram, colours[0]);
    rv_plot_rule(&plot, -limits.behind, is_narrow ? "" : _("limit"));
    rv_plot_rule(&plot, 0, _("screen"));
    rv_plot_rule(&plot, limits.front, is_narrow ? "" : _("limit"));
    rv_plot_axes(&plot, _("% of width"), NULL);
    rv_paint_use_ink(cairo, panel->plot, 1);
    rv_paint_text(cairo, panel->plot, plot.box.origin.x, room.size.height, 0,
                  _("Behind: %.2f %%, %.0f pixels"), fabsf(rv_min(histogram.least, 0)),
                  fabsf(rv_min(histogram.least, 0)) * pixels);
    rv_paint_text(cairo, panel->plot, plot.box.origin.x + plot.box.size.width,
                  room.size.height + (is_narrow ? line : 0), 1, _("In front: %.2f %%, %.0f pixels"),
                  rv_max(histogram.most, 0), rv_max(histogram.most, 0) * pixels);
}

static void fit(RvPanel *panel)
{
    const RvLayer *depth = rv_preview_get_kept(panel->preview, rv_layers()->depth);
    if (!depth)
        return;
    RvSettings *settings = rv_settings_copy(rv_document_get_settings(panel->document));
    float parallax, convergence;
    rv_comfort_fit(rv_comfort_limits(settings), depth->image, &parallax, &convergence);
    rv_set_number_at(settings, rv_parameters()->stereo.parallax, rv_document_get_frame(panel->document),
                     parallax);
    rv_set_number_at(settings, rv_parameters()->stereo.convergence, rv_document_get_frame(panel->document),
                     convergence);
    rv_document_take_settings(panel->document, NULL, settings);
}

static void float_window(RvPanel *panel)
{
    if (!parallax_of(panel))
        return;
    RvSettings *settings = rv_settings_copy(rv_document_get_settings(panel->document));
    float window[2];
    rv_comfort_find_window(parallax_of(panel)->image, window);
    rv_settings_set_number(settings, rv_parameters()->stereo.window_left, window[0]);
    rv_settings_set_number(settings, rv_parameters()->stereo.window_right, window[1]);
    rv_document_take_settings(panel->document, NULL, settings);
    if (window[0] + window[1] == 0)
        rv_toast(panel->widget, _("Nothing in front of the screen is cut by its edges"));
}

static void toggle_overlay(RvPanel *panel)
{
    const State *state = panel->state;
    if (!state->showing)
        rv_preview_set_layer(panel->preview, gtk_check_button_get_active(state->overlay)
                                                 ? rv_layers()->comfort
                                                 : rv_layers()->stereo);
}

static void build(RvPanel *panel)
{
    State *state = panel->state;
    rv_panel_add_parameter(panel, rv_parameters()->comfort.screen);
    rv_panel_add_button(panel, "fit", _("Fit the Budget"),
                        _("Choose the strength and convergence that just keep within the limits"), fit);
    rv_panel_add_button(panel, "float", _("Float the Window"),
                        _("Mask the edges where they cut something in front of the screen"), float_window);
    state->overlay = rv_panel_add(panel, gtk_check_button_new_with_label(_("Show trouble spots")), "trouble",
                                  _(rv_layers()->comfort.stage->class->summary), "toggled", toggle_overlay);
}

const RvPanelKind rv_comfort_panel = {.id = "comfort",
                                      .title = N_("Comfort"),
                                      .state_size = sizeof(State),
                                      .build = build,
                                      .plan = plan,
                                      .update = update,
                                      .draw = draw};
