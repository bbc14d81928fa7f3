#include "rv-cut-search.h"

#include "rv-job.h"

enum { PAUSE_US = 50000 };

struct RvCutSearch {
    RvPlan *plan;
    RvMeasuredScript *script; /* NULL once it is stopped. */
    GtkWidget *widget;
    GCancellable *cancellable;
    int paused; /* Atomic. */

    GMutex lock; /* Guards the rest. */
    GByteArray *marks;
};

static gboolean wait_for_turn(RvCutSearch *scan, GError **error)
{
    while (g_atomic_int_get(&scan->paused) && rv_check_not_cancelled(NULL))
        g_usleep(PAUSE_US);
    return rv_check_not_cancelled(error);
}

/* With a source of its own, so that the preview's decoders keep their places. */
static gboolean run(gpointer data, const RvProgress *progress, GError **error)
{
    RvCutSearch *scan = data;
    const RvSource *model = scan->plan->source;
    g_autoptr(RvSource) source =
        wait_for_turn(scan, error) ? rv_source_open_as(model->path, model->options, error) : NULL;
    if (!source || !rv_source_check_unchanged(model, error))
        return FALSE;
    g_autoptr(RvSettings) uncorrected = rv_settings_copy(scan->plan->settings);
    rv_settings_set(uncorrected, rv_parameters()->shots.cuts, "");
    g_autoptr(RvCache) cache = rv_cache_new(1 << 26);
    rv_pipeline_use_disk(cache);
    for (int frame = 0; frame < model->extent.frames; frame = (int)scan->marks->len) {
        RvStretch stretch;
        if (!wait_for_turn(scan, error) ||
            !rv_find_cuts_at(&(RvEvaluator){cache}, uncorrected, source, frame, &stretch, error))
            return FALSE;
        g_mutex_lock(&scan->lock);
        g_byte_array_append(scan->marks, stretch.marks + frame - stretch.first, stretch.last - frame + 1);
        g_mutex_unlock(&scan->lock);
        rv_progress_report(progress, "", (double)frame / model->extent.frames);
    }
    return TRUE;
}

static void hand_over(RvCutSearch *scan)
{
    if (!scan || !scan->script)
        return;
    g_mutex_lock(&scan->lock);
    g_autoptr(GBytes) marks = g_bytes_new(scan->marks->data, scan->marks->len);
    g_mutex_unlock(&scan->lock);
    rv_measured_script_set_marks(scan->script, marks);
}

static void progressed(gpointer widget, const char *activity G_GNUC_UNUSED, double fraction G_GNUC_UNUSED)
{
    hand_over(g_object_get_data(widget, "scan"));
}

/* The preview reports a frame that cannot be read, once it is asked for. */
static void finished(gpointer widget G_GNUC_UNUSED, gpointer scan, const GError *error G_GNUC_UNUSED)
{
    hand_over(scan);
}

static void clear_scan(gpointer data)
{
    RvCutSearch *scan = data;
    rv_plan_unref(scan->plan);
    g_object_unref(scan->cancellable);
    g_mutex_clear(&scan->lock);
    g_byte_array_unref(scan->marks);
}

static void release(gpointer scan)
{
    g_atomic_rc_box_release_full(scan, clear_scan);
}

RvCutSearch *rv_cut_search_start(const RvPlan *plan, RvMeasuredScript *script, GtkWidget *widget)
{
    static const RvJob job = {
        .run = run, .progressed = progressed, .finished = finished, .free_data = release};
    RvCutSearch *scan = g_atomic_rc_box_new(RvCutSearch);
    *scan = (RvCutSearch){.plan = rv_plan_ref(plan),
                          .script = script,
                          .widget = widget,
                          .cancellable = g_cancellable_new(),
                          .marks = g_byte_array_new()};
    g_mutex_init(&scan->lock);
    g_object_set_data(G_OBJECT(widget), "scan", scan);
    rv_job_start(&job, widget, g_atomic_rc_box_acquire(scan), scan->cancellable);
    return scan;
}

void rv_cut_search_stop(RvCutSearch *scan)
{
    g_object_set_data(G_OBJECT(scan->widget), "scan", NULL);
    scan->script = NULL;
    g_cancellable_cancel(scan->cancellable);
    release(scan);
}

void rv_cut_search_set_paused(RvCutSearch *scan, gboolean paused)
{
    g_atomic_int_set(&scan->paused, paused);
}
