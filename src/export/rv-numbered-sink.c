/* A folder of numbered pictures. Until all are there, a hidden tally gains a byte as each is begun. */
#include "rv-film-sink.h"

#include "rv-output-file.h"

#include <glib/gstdio.h>
#include <unistd.h>

typedef struct {
    RvFilmSink sink;
    const RvExport *export;
    const RvFilm *film;
    char *tally;
    int begun; /* The frames before this one were begun by an earlier run. */
} NumberedSink;

static char *path_of(const NumberedSink *self, int frame)
{
    return g_strdup_printf("%s%05d.%s", self->export->path, frame, self->film->picture_ending);
}

static gboolean has(const RvFilmSink *sink, int frame)
{
    const NumberedSink *self = (const NumberedSink *)sink;
    g_autofree char *path = path_of(self, frame);
    return frame < self->begun - 1 && g_file_test(path, G_FILE_TEST_EXISTS);
}

static gboolean note_begun(const NumberedSink *self, int frame, GError **error)
{
    const gboolean is_there =
        g_file_test(self->tally, G_FILE_TEST_EXISTS) || rv_write_bytes(self->tally, TRUE, "", 0, error);
    return is_there && (frame < self->begun || truncate(self->tally, frame + 1 - self->film->first) == 0 ||
                        rv_fail_errno(error) || rv_blame(error, self->export->path));
}

static gboolean put(RvFilmSink *sink, const RvEvaluator *evaluator, RvPlan *plan, GError **error)
{
    const NumberedSink *self = (NumberedSink *)sink;
    g_autofree char *path = path_of(self, plan->frame);
    RvExport export = *self->export;
    export.path = path;
    export.overwrite |= plan->frame < self->begun;
    g_autoptr(RvPicture) decoded = rv_source_frame(plan->source, plan->frame, error);
    return decoded && rv_film_check_source(self->film, plan->source, error) &&
           note_begun(self, plan->frame, error) && rv_export(evaluator, plan, &export, error);
}

static gboolean finish(RvFilmSink *sink, const RvProgress *progress G_GNUC_UNUSED,
                       GError **error G_GNUC_UNUSED)
{
    g_unlink(((NumberedSink *)sink)->tally);
    return TRUE;
}

static void free_sink(RvFilmSink *sink)
{
    g_free(((NumberedSink *)sink)->tally);
    g_free(sink);
}

RvFilmSink *rv_numbered_sink_new(const RvExport *export, const RvFilm *film, const RvPlan *plan, RvKey key,
                                 GError **error)
{
    NumberedSink *self = g_new(NumberedSink, 1);
    *self = (NumberedSink){{has, put, finish, free_sink},
                           export,
                           film,
                           g_strdup_printf("%s.unfinished-%016" G_GINT64_MODIFIER "x-%d-%d-%s", export->path,
                                           key, film->first, film->last, film->picture_ending),
                           film->first};
    GStatBuf status;
    if (g_stat(self->tally, &status) == 0)
        self->begun += (int)MIN(status.st_size, film->last + 1 - film->first);
    /* Every name is checked before any is written, so that a refusal leaves no half of a film. */
    for (int frame = self->begun; frame <= film->last; frame++) {
        g_autofree char *path = path_of(self, frame);
        if (!rv_export_check_path(&(RvExport){.path = path, .overwrite = export->overwrite}, plan, error)) {
            free_sink(&self->sink);
            return NULL;
        }
    }
    return &self->sink;
}
