#include "rv-film-scan.h"

#include "rv-evaluate.h"
#include "rv-job.h"
#include "rv-shots.h"

enum { THUMBNAIL_PIXELS = 8000, PAUSE_US = 50000 };

struct RvFilmScan {
    char *path;
    RvSourceOptions options;
    int frames;
    RvSettings *settings;
    GCancellable *cancellable;
    int paused; /* Atomic. */

    GMutex lock; /* Guards the rest. */
    RvPicture *thumbnails[RV_SCAN_THUMBNAILS];
    GArray *cuts, *fades;
    int reached;
};

static gboolean wait_for_turn(RvFilmScan *scan, GError **error)
{
    while (g_atomic_int_get(&scan->paused) && rv_check_not_cancelled(NULL))
        g_usleep(PAUSE_US);
    return rv_check_not_cancelled(error);
}

static gboolean take_thumbnail(RvFilmScan *scan, RvSource *source, int index, GError **error)
{
    g_autoptr(RvPicture) frame = rv_source_frame(
        source, (int)((gint64)scan->frames * (2 * index + 1) / (2 * RV_SCAN_THUMBNAILS)), error);
    if (!frame)
        return FALSE;
    int width = frame->width, height = frame->height;
    rv_fit_area(&width, &height, THUMBNAIL_PIXELS);
    RvPicture *thumbnail = rv_picture_resize(frame, width, height);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&scan->lock);
    scan->thumbnails[index] = thumbnail;
    return TRUE;
}

static gboolean take_stretch(RvFilmScan *scan, const RvEvaluator *evaluator, const RvSource *source,
                             GError **error)
{
    RvStretch found;
    if (!rv_find_cuts_at(evaluator, scan->settings, source, scan->reached, &found, error))
        return FALSE;
    const RvStretch *stretch = &found;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&scan->lock);
    for (; scan->reached <= stretch->last; scan->reached++) {
        if (rv_stretch_has(stretch, scan->reached, RV_FRAME_STARTS_SHOT))
            g_array_append_val(scan->cuts, scan->reached);
        if (rv_stretch_has(stretch, scan->reached, RV_FRAME_FADES))
            g_array_append_val(scan->fades, scan->reached);
    }
    return TRUE;
}

/* With a source of its own, so that the preview's decoders keep their places. */
static gboolean run(gpointer data, const RvProgress *progress, GError **error)
{
    RvFilmScan *scan = data;
    g_autoptr(RvSource) source = rv_source_open_as(scan->path, scan->options, error);
    g_autoptr(RvCache) cache = rv_cache_new(1 << 24);
    rv_pipeline_use_disk(cache);
    gboolean going =
        source && (source->extent.frames == scan->frames ||
                   rv_fail(error, RV_ERROR_FAILED, _("The file has changed since it was opened")));
    for (int index = 0; going && (index < RV_SCAN_THUMBNAILS || scan->reached < scan->frames); index++) {
        going = wait_for_turn(scan, error) &&
                (index < RV_SCAN_THUMBNAILS ? take_thumbnail(scan, source, index, error)
                                            : take_stretch(scan, &(RvEvaluator){cache}, source, error));
        rv_progress_report(progress, "", (double)scan->reached / scan->frames);
    }
    return going;
}

static void progressed(gpointer widget, const char *activity G_GNUC_UNUSED, double fraction G_GNUC_UNUSED)
{
    gtk_widget_queue_draw(widget);
}

/* The preview reports a frame that cannot be read, once it is asked for. */
static void finished(gpointer widget, gpointer data G_GNUC_UNUSED, const GError *error G_GNUC_UNUSED)
{
    gtk_widget_queue_draw(widget);
}

static void clear_scan(gpointer data)
{
    RvFilmScan *scan = data;
    g_free(scan->path);
    rv_settings_free(scan->settings);
    g_object_unref(scan->cancellable);
    g_mutex_clear(&scan->lock);
    for (int i = 0; i < RV_SCAN_THUMBNAILS; i++)
        rv_picture_unref(scan->thumbnails[i]);
    g_array_unref(scan->cuts);
    g_array_unref(scan->fades);
}

static void release(gpointer scan)
{
    g_atomic_rc_box_release_full(scan, clear_scan);
}

RvFilmScan *rv_film_scan_start(const RvSource *source, const RvSettings *settings, gpointer widget)
{
    static const RvJob job = {
        .run = run, .progressed = progressed, .finished = finished, .free_data = release};
    RvFilmScan *scan = g_atomic_rc_box_new(RvFilmScan);
    *scan = (RvFilmScan){.path = g_strdup(source->path),
                         .options = source->options,
                         .frames = source->extent.frames,
                         .settings = rv_settings_copy(settings),
                         .cancellable = g_cancellable_new(),
                         .cuts = g_array_new(FALSE, FALSE, sizeof(int)),
                         .fades = g_array_new(FALSE, FALSE, sizeof(int))};
    g_mutex_init(&scan->lock);

    rv_job_start(&job, widget, g_atomic_rc_box_acquire(scan), scan->cancellable);
    return scan;
}

void rv_film_scan_stop(RvFilmScan *scan)
{
    g_cancellable_cancel(scan->cancellable);
    release(scan);
}

void rv_film_scan_set_paused(RvFilmScan *scan, gboolean paused)
{
    g_atomic_int_set(&scan->paused, paused);
}

RvPicture *rv_film_scan_ref_thumbnail(RvFilmScan *scan, int index)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&scan->lock);
    return scan->thumbnails[index] ? rv_picture_ref(scan->thumbnails[index]) : NULL;
}

GArray *rv_film_scan_copy_cuts(RvFilmScan *scan)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&scan->lock);
    return g_array_append_vals(g_array_copy(scan->cuts), &scan->reached, 1);
}

GArray *rv_film_scan_copy_fades(RvFilmScan *scan)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&scan->lock);
    return g_array_copy(scan->fades);
}

gboolean rv_film_scan_find_shot(RvFilmScan *scan, int frame, int *first, int *last)
{
    g_autoptr(GArray) cuts = rv_film_scan_copy_cuts(scan);
    for (guint i = 1; i < cuts->len; i++) {
        *first = g_array_index(cuts, int, i - 1);
        *last = g_array_index(cuts, int, i) - 1;
        if (frame <= *last)
            return i + 1 < cuts->len || *last + 1 == scan->frames;
    }
    return FALSE;
}
