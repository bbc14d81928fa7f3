#include "rv-video-job.h"

#include "rv-long-work.h"
#include "rv-questions.h"
#include "rv-widgets.h"

typedef struct {
    const RvExporter *exporter;
    RvPlan *plan;
    RvExport export;
    RvFrameRun video;
    RvLongWork long_work;
} Work;

static void clear_work(gpointer data)
{
    Work *work = data;
    rv_long_work_end(&work->long_work);
    rv_plan_unref(work->plan);
    g_free((char *)work->export.path);
    g_ptr_array_unref(work->video.notes);
}

static void release(gpointer work)
{
    g_rc_box_release_full(work, clear_work);
}

/* With a source and a cache of its own, so that work in the window can go on. */
static gboolean run(gpointer data, const RvProgress *progress, GError **error)
{
    const Work *work = data;
    g_autoptr(RvSource) source =
        rv_source_check_unchanged(work->plan->source, error)
            ? rv_source_open_as(work->plan->source->path, work->plan->source->options, error)
            : NULL;
    if (!source)
        return FALSE;
    g_autoptr(RvPlan) plan = rv_plan_new(work->plan->settings, source, 0);
    g_autoptr(RvCache) cache = rv_cache_new(rv_video_cache_budget(plan->settings));
    rv_pipeline_use_disk(cache);
    g_autofree char *name = g_filename_display_basename(work->export.path);
    return rv_export_video(&(RvEvaluator){cache, *progress}, plan, &work->export, 1, &work->video, name,
                           error);
}

static void launch(Work *work);

static void force(gpointer data, const char *answer G_GNUC_UNUSED)
{
    Work *work = data;
    work->video.force = TRUE;
    launch(g_rc_box_acquire(work));
}

static void finished(gpointer window, gpointer data, const GError *error)
{
    Work *work = data;
    g_autofree char *name = g_filename_display_basename(work->export.path);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, _("Exported %s"), name);
    for (guint i = 0; i < work->video.notes->len; i++)
        g_string_append_printf(text, "\n%s", (const char *)work->video.notes->pdata[i]);
    rv_long_work_end(&work->long_work);
    if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        rv_long_work_notify(&work->long_work, window,
                            error ? _("The Export Has Failed") : _("The Export Is Finished"),
                            error ? error->message : name);
    if (!error) {
        rv_job_bar_say(work->exporter->job_bar, text->str, FALSE);
    } else if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
        rv_job_bar_say(work->exporter->job_bar, _("Stopped. The same export will go on from there."), FALSE);
    } else if (g_error_matches(error, RV_ERROR, RV_ERROR_DOUBTFUL)) {
        rv_ask(window, _("Export All the Same?"), error->message,
               (RvReply){force, g_rc_box_acquire(work), release}, "export", _("_Export"), NULL);
    }
}

static void launch(Work *work)
{
    static const RvJob job = {.run = run, .finished = finished, .free_data = release};
    work->long_work = rv_long_work_begin();
    rv_job_bar_start(work->exporter->job_bar, &job, work->exporter->window, work);
}

void rv_video_job_start(const RvExporter *exporter, const RvSettings *settings, const RvExport *export,
                        const RvFrameRun *video)
{
    RvDocument *document = exporter->document;
    Work *work = g_rc_box_new(Work);
    *work = (Work){.exporter = exporter,
                   .plan = rv_plan_new(settings, rv_document_get_source(document), 0),
                   .export = *export,
                   .video = *video};
    work->export.path = g_strdup(export->path);
    work->video.notes = g_ptr_array_new_with_free_func(g_free);
    launch(work);
}
