/* The parallax against what a screen can bear, and the ways to bring it within that. */
#include "rv-job.h"
#include "rv-panel.h"
#include "rv-questions.h"

typedef struct {
    GtkCheckButton *overlay;
    gboolean showing, is_measuring;
} State;

static const RvLayer *parallax_of(const RvPanel *panel)
{
    return rv_preview_get_kept(panel->preview, rv_layers()->stereo_parallax);
}

static RvMeasuredScript *script_of(const RvPanel *panel)
{
    return rv_preview_get_script(panel->preview);
}

static RvParallax measure_shot(const RvPanel *panel)
{
    RvSpan shot;
    rv_measured_script_find_shot(script_of(panel), rv_document_get_frame(panel->document), &shot);
    return rv_measured_script_sum(script_of(panel), shot);
}

static void plan(RvPanel *panel)
{
    rv_preview_want(panel->preview, rv_layers()->stereo_parallax);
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
        const float value = rv_layer_value_of(axis, (float)(i + 1) / RV_MAP_SIZE);
        const float slack = (plot.right - plot.left) / RV_BINS;
        gsize label = 0;
        if (value < -limits.behind - slack)
            label = 1;
        else if (value > limits.front + slack)
            label = 2;
        memcpy(colours[i], rv_colour_map(RV_MAP_LABELS) + 4 * label, 4);
    }
    rv_plot_histogram(&plot, &histogram, colours[0]);
    rv_plot_rule(&plot, -limits.behind, is_narrow ? "" : _("limit"));
    rv_plot_rule(&plot, 0, _("screen"));
    rv_plot_rule(&plot, limits.front, is_narrow ? "" : _("limit"));
    rv_plot_axes(&plot, _("% of width"), NULL);
    const RvParallax shot = measure_shot(panel);
    const float behind = rv_max(-shot.farthest, 0), front = rv_max(shot.nearest, 0);
    rv_paint_use_ink(cairo, panel->plot, 1);
    rv_paint_text(cairo, panel->plot, plot.box.origin.x, room.size.height, 0,
                  _("Behind: %.2f %%, %.0f pixels"), behind, behind * pixels);
    rv_paint_text(cairo, panel->plot, plot.box.origin.x + plot.box.size.width,
                  room.size.height + (is_narrow ? line : 0), 1, _("In front: %.2f %%, %.0f pixels"), front,
                  front * pixels);
}

/* A change that needs every frame of a shot to be measured first. */
typedef struct Remedy {
    RvPanel *panel;
    void (*apply)(const struct Remedy *remedy, RvSettings *settings, gboolean is_own);
    RvPlan *plan;
    RvSpan shot;
    GArray *readings;
    RvKey key;
} Remedy;

static void free_remedy(gpointer data)
{
    Remedy *remedy = data;
    rv_plan_unref(remedy->plan);
    g_array_unref(remedy->readings);
    g_free(remedy);
}

static gboolean measure(gpointer data, const RvProgress *progress, GError **error)
{
    const Remedy *remedy = data;
    g_autoptr(RvCache) cache = rv_cache_new(rv_video_cache_budget(remedy->plan->settings));
    rv_pipeline_use_disk(cache);
    return rv_script_measure(remedy->readings, &(RvEvaluator){cache, *progress}, remedy->plan, remedy->shot,
                             error);
}

static void show_progress(gpointer widget, const char *activity, double fraction)
{
    rv_panel_say(g_object_get_data(widget, "panel"), "%s: %.0f %%", activity, 100 * fraction);
}

static void apply_remedy(gpointer widget, gpointer data, const GError *error)
{
    const Remedy *remedy = data;
    RvPanel *panel = remedy->panel;
    ((State *)panel->state)->is_measuring = FALSE;
    rv_panel_say(panel, "%s", "");
    if (error && !g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        rv_show_error(widget, error->message);
    if (error || remedy->key != rv_measured_script_get_key(script_of(panel)))
        return;
    rv_measured_script_note(script_of(panel), remedy->key, 0, (gconstpointer)remedy->readings->data,
                            (int)remedy->readings->len);
    RvSettings *settings = rv_settings_copy(rv_document_get_settings(panel->document));
    remedy->apply(remedy, settings, rv_measured_script_is_graded_alone(script_of(panel), remedy->shot));
    rv_document_take_settings(panel->document, NULL, settings);
}

static void start_remedy(RvPanel *panel,
                         void (*apply)(const Remedy *remedy, RvSettings *settings, gboolean is_own))
{
    static const RvJob job = {
        .run = measure, .progressed = show_progress, .finished = apply_remedy, .free_data = free_remedy};
    State *state = panel->state;
    RvSpan shot;
    if (state->is_measuring)
        return;
    if (!rv_measured_script_find_shot(script_of(panel), rv_document_get_frame(panel->document), &shot)) {
        rv_toast(panel->widget, _("The search for cuts has not got this far yet"));
        return;
    }
    Remedy *remedy = g_new(Remedy, 1);
    *remedy = (Remedy){.panel = panel,
                       .apply = apply,
                       .plan = rv_plan_new(rv_document_get_settings(panel->document),
                                           rv_document_get_source(panel->document), shot.first),
                       .shot = shot,
                       .readings = rv_measured_script_copy_readings(script_of(panel)),
                       .key = rv_measured_script_get_key(script_of(panel))};
    state->is_measuring = TRUE;
    /* Its thread must not outlast the window. */
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    rv_follow(panel->widget, "unrealize", g_cancellable_cancel, cancellable);
    rv_job_start(&job, panel->widget, remedy, cancellable);
}

static void fit_budget(const Remedy *remedy, RvSettings *settings, gboolean is_own)
{
    rv_fit_budget(settings, remedy->readings, remedy->shot, is_own);
}

static void float_window(const Remedy *remedy, RvSettings *settings, gboolean is_own)
{
    if (!rv_float_window(settings, remedy->readings, remedy->shot, is_own))
        rv_toast(remedy->panel->widget, _("Nothing in front of the screen is cut by its edges"));
}

static void start_fitting(RvPanel *panel)
{
    start_remedy(panel, fit_budget);
}

static void start_floating(RvPanel *panel)
{
    start_remedy(panel, float_window);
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
    rv_follow(script_of(panel), "changed", gtk_widget_queue_draw, panel->plot);
    rv_panel_add_parameter(panel, rv_parameters()->comfort.screen);
    rv_panel_add_button(panel, "fit", _("Fit the Budget"),
                        _("Choose the strength and convergence that just keep within the limits"),
                        start_fitting);
    rv_panel_add_button(panel, "float", _("Float the Window"),
                        _("Mask the edges where they cut something in front of the screen"), start_floating);
    state->overlay = rv_panel_add(panel, gtk_check_button_new_with_label(_("Show trouble spots")), "trouble",
                                  _(rv_layers()->comfort.stage->class->summary), "toggled", toggle_overlay);
}

const RvPanelKind rv_comfort_panel = {
    .id = "comfort",
    .title = N_("Comfort"),
    .hint = N_("In a video, the bars are one frame. The figures and the buttons are for its whole shot."),
    .state_size = sizeof(State),
    .build = build,
    .plan = plan,
    .update = update,
    .draw = draw};
