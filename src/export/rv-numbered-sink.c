/* Numbered pictures. Until all are there, a hidden tally holds a key for each file that has been
 * written, so that one that anything else has replaced since is not taken for finished. */
#include "rv-frame-sink.h"

#include "rv-output-file.h"
#include "rv-parallel.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define TALLY_PREFIX ".unfinished-"

/* In the tally, for the frame whose file may or may not have appeared. */
static const RvKey begun = 1;

typedef enum { UNWRITTEN, BEING_WRITTEN, WRITTEN } State;

typedef struct {
    RvFrameSink sink;
    const RvFrameRun *run;
    const RvSource *source;
    char *folder, *tally_path;
    char *kind;      /* What tells its files from others in the folder. */
    GBytes *earlier; /* The tally as an interrupted run left it. */

    GMutex lock; /* Guards the rest. */
    GCond changed;
    int tally;      /* Open once a frame has been begun. */
    guint8 *states; /* By frame, from the first. */
} NumberedSink;

static char *path_of(const NumberedSink *self, int frame)
{
    return rv_frame_run_path(self->sink.export->path, self->run, self->source, frame);
}

static RvKey earlier_entry(const NumberedSink *self, int frame)
{
    const RvKey *entry =
        g_bytes_get_region(self->earlier, sizeof(RvKey), (frame - self->run->first) * sizeof(RvKey), 1);
    return entry ? *entry : 0;
}

static RvKey key_of_file(const char *path)
{
    RvKey key = 0;
    rv_key_add_file(&key, path, NULL);
    return key;
}

static gboolean has(const RvFrameSink *sink, int frame)
{
    const NumberedSink *self = (const NumberedSink *)sink;
    const RvKey entry = earlier_entry(self, frame);
    g_autofree char *path = entry ? path_of(self, frame) : NULL;
    return entry && entry == key_of_file(path);
}

static gboolean note(NumberedSink *self, int frame, RvKey entry, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    if (self->tally < 0 && g_mkdir_with_parents(self->folder, 0777) == 0)
        self->tally = g_open(self->tally_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    const off_t place = (off_t)sizeof entry * (frame - self->run->first);
    if (self->tally >= 0 && pwrite(self->tally, &entry, sizeof entry, place) == sizeof entry)
        return TRUE;
    rv_fail_errno(error);
    return rv_blame(error, self->sink.export->path);
}

static gboolean may_replace(const NumberedSink *self, int frame)
{
    return self->sink.export->overwrite || earlier_entry(self, frame) == begun;
}

static gboolean write_frame(NumberedSink *self, const RvEvaluator *evaluator, RvPlan *plan, GError **error)
{
    g_autofree char *path = path_of(self, plan->frame);
    RvExport export = *self->sink.export;
    export.path = path;
    export.overwrite = may_replace(self, plan->frame);
    g_autoptr(RvPicture) decoded = rv_source_stored_frame(plan->source, plan->frame, error);
    return decoded && rv_frame_run_check_source(self->run, plan->source, error) &&
           note(self, plan->frame, begun, error) && rv_export(evaluator, plan, &export, error) &&
           note(self, plan->frame, key_of_file(path), error);
}

/* Called with the lock held, which it releases while it works. */
static gboolean claim_and_write(NumberedSink *self, const RvEvaluator *evaluator, RvPlan *plan,
                                GError **error)
{
    guint8 *state = &self->states[plan->frame - self->run->first];
    *state = BEING_WRITTEN;
    g_mutex_unlock(&self->lock);
    rv_parallel_count_busy(1);
    const gboolean done = write_frame(self, evaluator, plan, error);
    rv_parallel_count_busy(-1);
    g_mutex_lock(&self->lock);
    *state = done ? WRITTEN : UNWRITTEN;
    g_cond_broadcast(&self->changed);
    return done;
}

static gboolean put(RvFrameSink *sink, const RvEvaluator *evaluator, RvPlan *plan, GError **error)
{
    NumberedSink *self = (NumberedSink *)sink;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    const guint8 *state = &self->states[plan->frame - self->run->first];
    while (*state == BEING_WRITTEN)
        if (!rv_wait_unless_cancelled(&self->changed, &self->lock, error))
            return FALSE;
    return *state == WRITTEN || claim_and_write(self, evaluator, plan, error);
}

/* Compressing a picture takes longer than making it, and uses one processor. */
static void put_ahead(RvFrameSink *sink, const RvEvaluator *evaluator, RvPlan *plan)
{
    NumberedSink *self = (NumberedSink *)sink;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    if (self->states[plan->frame - self->run->first] == UNWRITTEN)
        claim_and_write(self, evaluator, plan, NULL);
}

/* A tally of frames that this export has all replaced, whatever its settings, has nothing left to tell. */
static gboolean is_superseded(const NumberedSink *self, const char *name)
{
    g_auto(GStrv) parts = g_str_has_prefix(name, TALLY_PREFIX) ? g_strsplit(name, "-", 5) : NULL;
    return parts && g_strv_length(parts) == 5 && g_ascii_strtoll(parts[2], NULL, 10) >= self->run->first &&
           g_ascii_strtoll(parts[3], NULL, 10) <= self->run->last && g_str_equal(parts[4], self->kind);
}

static gboolean finish(RvFrameSink *sink, const RvProgress *progress G_GNUC_UNUSED,
                       GError **error G_GNUC_UNUSED)
{
    const NumberedSink *self = (NumberedSink *)sink;
    g_autoptr(GDir) dir = g_dir_open(self->folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(self->folder, name, NULL);
        if (is_superseded(self, name))
            g_unlink(path);
    }
    return TRUE;
}

static void free_sink(RvFrameSink *sink)
{
    NumberedSink *self = (NumberedSink *)sink;
    if (self->tally >= 0)
        g_close(self->tally, NULL);
    g_bytes_unref(self->earlier);
    g_free(self->tally_path);
    g_free(self->folder);
    g_free(self->kind);
    g_free(self->states);
    g_mutex_clear(&self->lock);
    g_cond_clear(&self->changed);
    g_free(self);
}

RvFrameSink *rv_numbered_sink_new(const RvExport *export, const RvFrameRun *run, const RvPlan *plan,
                                  RvKey key, GError **error)
{
    NumberedSink *self = g_new(NumberedSink, 1);
    *self = (NumberedSink){.sink = {has, put, finish, free_sink, export, put_ahead},
                           .run = run,
                           .source = plan->source,
                           .folder = g_path_get_dirname(export->path),
                           .kind = g_str_has_suffix(export->path, "/") ? g_strdup(run->picture_ending)
                                                                       : g_path_get_basename(export->path),
                           .tally = -1,
                           .states = g_new0(guint8, run->last - run->first + 1)};
    g_mutex_init(&self->lock);
    g_cond_init(&self->changed);
    self->tally_path = g_strdup_printf("%s/" TALLY_PREFIX "%016" G_GINT64_MODIFIER "x-%d-%d-%.180s",
                                       self->folder, key, run->first, run->last, self->kind);
    char *entries = NULL;
    gsize size = 0;
    g_file_get_contents(self->tally_path, &entries, &size, NULL);
    self->earlier = g_bytes_new_take(entries, size);
    /* Every name is checked before any is written, so that a refusal leaves no half of a video. */
    for (int frame = run->first; frame <= run->last; frame++) {
        g_autofree char *path = path_of(self, frame);
        const RvExport one = {.path = path, .overwrite = may_replace(self, frame)};
        if (!has(&self->sink, frame) && !rv_export_check_path(&one, plan, error)) {
            free_sink(&self->sink);
            return NULL;
        }
    }
    return &self->sink;
}
