#include "rv-batch-job.h"

typedef struct {
    guint index;
    char *text;
    gboolean is_error;
} News;

/* In the job's thread. */
typedef struct {
    const RvBatchJob *job;
    guint unfinished; /* The index of the item that has begun, or G_MAXUINT. */
} Running;

static void free_news(gpointer news)
{
    g_free(((News *)news)->text);
    g_free(news);
}

/* Takes @text. */
static void tell(const RvBatchJob *job, guint index, char *text, gboolean is_error)
{
    g_async_queue_push(job->news, g_memdup2(&(News){index, text, is_error}, sizeof(News)));
}

RvBatchJob *rv_batch_job_new(RvBatchState *state, const RvListing *listing)
{
    const RvBatchJob job = {.state = rv_batch_state_ref(state),
                            .listing = rv_listing_ref(listing),
                            .long_work = rv_long_work_begin(),
                            .news = g_async_queue_new_full(free_news)};
    return g_memdup2(&job, sizeof job);
}

void rv_batch_job_free(gpointer data)
{
    RvBatchJob *job = data;
    rv_long_work_end(&job->long_work);
    rv_batch_state_unref(job->state);
    rv_listing_unref(job->listing);
    g_async_queue_unref(job->news);
    g_free(job);
}

static RvSource *open_item(guint index, gpointer data, GError **error)
{
    Running *running = data;
    running->unfinished = index;
    tell(running->job, index, g_strdup(_("Converting…")), FALSE);
    return rv_source_open(rv_listing_item(running->job->listing, index)->path, error);
}

/* The row names the source already. */
static const char *without_path(const char *message, const char *path)
{
    g_autofree char *shown = g_filename_display_name(path);
    g_autofree char *prefix = g_strconcat(shown, ": ", NULL);
    return g_str_has_prefix(message, prefix) ? message + strlen(prefix) : message;
}

static void tell_outcome(guint index, const RvOutcome *outcome, gpointer data)
{
    Running *running = data;
    const RvBatchJob *job = running->job;
    running->unfinished = G_MAXUINT;
    if (outcome->error) {
        tell(job, index,
             g_strdup(without_path(outcome->error->message, rv_listing_item(job->listing, index)->path)),
             TRUE);
        return;
    }
    g_autofree char *name = g_filename_display_basename(outcome->path);
    GString *text = g_string_new(NULL);
    g_string_printf(text, outcome->was_there ? _("Already there as %s.") : _("Converted to %s."), name);
    for (guint i = 0; i < outcome->notes->len; i++)
        g_string_append_printf(text, " %s", (const char *)outcome->notes->pdata[i]);
    tell(job, index, g_string_free(text, FALSE), FALSE);
}

gboolean rv_batch_job_run(gpointer data, const RvProgress *progress, GError **error)
{
    RvBatchJob *job = data;
    Running running = {job, G_MAXUINT};
    rv_progress_report(progress, _("Starting"), 0);
    const gboolean done =
        rv_batch_state_run(job->state, job->listing, progress,
                           &(RvBatchHooks){open_item, tell_outcome, &running}, &job->counts, error);
    if (running.unfinished != G_MAXUINT)
        tell(job, running.unfinished, g_strdup(_("Paused")), FALSE);
    return done;
}

void rv_batch_job_show(const RvBatchJob *job, RvBatchList *list)
{
    for (News *news; (news = g_async_queue_try_pop(job->news)); free_news(news))
        rv_batch_list_set_status(list, news->index, news->text, news->is_error);
}
