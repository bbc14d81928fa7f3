#include "rv-sway.h"

#include "rv-signals.h"

/* Software rendering takes about 30 ms a frame, and must leave the processors to the pipeline. */
enum { GPU_TICK_MS = 16, SOFTWARE_TICK_MS = 60 };

/* In seconds. The motion ends in a window that has been left alone, to spare the battery. */
static const double pointer_hold = 1.5, easing_time = 0.12, rest_after = 30;

typedef struct {
    RvCanvas *canvas;
    RvPreview *preview;
    guint timer;
    double viewpoint, pointer_viewpoint;
    double ticked, pointed, woken; /* When each last happened. */
} Sway;

static double now(void)
{
    return (double)g_get_monotonic_time() / G_TIME_SPAN_SECOND;
}

static gboolean wants_animations(const Sway *sway)
{
    gboolean is_enabled;
    g_object_get(gtk_widget_get_settings(GTK_WIDGET(sway->canvas)), "gtk-enable-animations", &is_enabled,
                 NULL);
    return is_enabled;
}

static gboolean tick(gpointer data)
{
    Sway *sway = data;
    const double time = now();
    if (!rv_canvas_has_gpu(sway->canvas) && !rv_preview_is_settled(sway->preview)) {
        sway->ticked = time;
        return G_SOURCE_CONTINUE;
    }
    const gboolean moves_by_itself = wants_animations(sway) && time < sway->woken + rest_after;
    const gboolean follows_pointer = !moves_by_itself || time < sway->pointed + pointer_hold;
    const double goal = follows_pointer ? sway->pointer_viewpoint : rv_sway_at(time);
    const gboolean has_arrived = !moves_by_itself && fabs(goal - sway->viewpoint) < 0.01;
    sway->viewpoint += (goal - sway->viewpoint) * (1 - exp((sway->ticked - time) / easing_time));
    sway->ticked = time;
    rv_canvas_set_viewpoint(sway->canvas, (float)sway->viewpoint);
    if (!has_arrived && rv_canvas_get_arrangement(sway->canvas)->wiggle)
        return G_SOURCE_CONTINUE;
    sway->timer = 0;
    return G_SOURCE_REMOVE;
}

static void wake(Sway *sway)
{
    sway->woken = now();
    if (sway->timer || !rv_canvas_get_arrangement(sway->canvas)->wiggle ||
        !gtk_widget_get_realized(GTK_WIDGET(sway->canvas)))
        return;
    const guint interval = rv_canvas_has_gpu(sway->canvas) ? GPU_TICK_MS : SOFTWARE_TICK_MS;
    sway->ticked = now();
    sway->timer = g_timeout_add_full(G_PRIORITY_LOW, interval, tick, sway, NULL);
}

static void follow_pointer(Sway *sway)
{
    graphene_point_t place;
    const gboolean is_over_canvas = rv_canvas_get_pointer(sway->canvas, &place);
    sway->pointer_viewpoint = is_over_canvas ? rv_clamp(2 * place.x - 1, -1, 1) : 0;
    if (is_over_canvas)
        sway->pointed = now();
    wake(sway);
}

static void stop(Sway *sway)
{
    g_clear_handle_id(&sway->timer, g_source_remove);
}

void rv_sway_attach(RvViewer *viewer)
{
    Sway *sway = g_new0(Sway, 1);
    sway->canvas = rv_viewer_get_canvas(viewer);
    sway->preview = rv_viewer_get_preview(viewer);
    g_object_set_data_full(G_OBJECT(viewer), "sway", sway, g_free);
    g_signal_connect_swapped(viewer, "shown", G_CALLBACK(wake), sway);
    g_signal_connect_swapped(sway->canvas, "pointed", G_CALLBACK(follow_pointer), sway);
    g_signal_connect_swapped(sway->canvas, "unrealize", G_CALLBACK(stop), sway);
}
