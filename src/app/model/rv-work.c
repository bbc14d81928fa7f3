#include "rv-work.h"

#include "rv-camera-roll.h"
#include "rv-fingerprint.h"
#include "rv-model-trial.h"
#include "rv-numbering.h"
#include "rv-output-file.h"
#include "rv-sequence.h"
#include "rv-still.h"

static void clear_work(gpointer data)
{
    RvWork *work = data;
    g_free(work->project_path);
    g_clear_pointer(&work->project, rv_project_free);
    rv_source_unref(work->source);
    g_free(work->fingerprint);
    g_free(work->sequence);
}

RvWork *rv_work_ref(RvWork *work)
{
    return g_atomic_rc_box_acquire(work);
}

void rv_work_unref(RvWork *work)
{
    g_atomic_rc_box_release_full(work, clear_work);
}

gboolean rv_work_is_source_missing(const RvWork *work)
{
    return !work->source && work->project->source;
}

static gboolean open_source(RvWork *work, const char *path, RvSourceOptions options, GError **error)
{
    work->source = work->project ? rv_project_open_source(work->project, path, work->project->options, error)
                                 : rv_source_open_as(path, options, error);
    if (!work->source)
        return FALSE;
    if (!work->project && !work->source->is_video &&
        !rv_is_camera_photo(path, work->source->reader->inventory))
        work->sequence = rv_sequence_around(work->source->path);
    work->fingerprint = rv_fingerprint_take(work->source, NULL);
    work->is_other_picture = work->project && !rv_project_check_source(work->project, work->source, NULL);
    rv_models_try_new();
    return rv_check_not_cancelled(error);
}

RvWork *rv_work_read(const char *path, const char *source, RvSourceOptions options, GError **error)
{
    g_autoptr(RvWork) work = g_atomic_rc_box_new0(RvWork);
    if (!rv_is_project_name(path))
        return open_source(work, path, options, error) ? g_steal_pointer(&work) : NULL;
    work->project_path = g_strdup(path);
    work->is_changed = source != NULL;
    rv_key_add_file(&work->project_key, path, NULL);
    if (!(work->project = rv_project_read(path, error)))
        return NULL;
    if (!source && work->project->source && rv_source_exists(work->project->source))
        source = work->project->source;
    /* A sequence is located by any of its frames. */
    g_autofree char *sequence = source && work->project->source && rv_path_names_series(work->project->source)
                                    ? rv_sequence_around(source)
                                    : NULL;
    source = sequence ? sequence : source;
    return !source || open_source(work, source, options, error) ? g_steal_pointer(&work) : NULL;
}

RvWork *rv_work_read_scene(RvProject *project, GError **error)
{
    g_autoptr(RvWork) work = g_atomic_rc_box_new0(RvWork);
    work->kind = RV_WORK_SCENE;
    work->project = project;
    return open_source(work, project->source, project->options, error) ? g_steal_pointer(&work) : NULL;
}

static GBytes *sample_bytes(void)
{
    return g_resources_lookup_data("/org/relievo/Relievo/sample.jpg", 0, NULL);
}

RvWork *rv_work_new_sample(void)
{
    g_autoptr(GBytes) bytes = sample_bytes();
    g_autoptr(RvPicture) picture = rv_picture_decode(bytes, NULL);
    RvWork *work = g_atomic_rc_box_new0(RvWork);
    work->source = rv_source_new_for_picture(picture);
    work->fingerprint = rv_fingerprint_take(work->source, NULL);
    rv_models_try_new();
    return work;
}

char *rv_sample_ensure_file(GError **error)
{
    /* Projects point at this file, so another sample needs another name. */
    g_autofree char *path = g_build_filename(g_get_user_data_dir(), "relievo", "raccoon.jpg", NULL);
    g_autoptr(GBytes) sample = sample_bytes();
    const gboolean is_there =
        g_file_test(path, G_FILE_TEST_EXISTS) ||
        rv_write_bytes(path, TRUE, g_bytes_get_data(sample, NULL), g_bytes_get_size(sample), error);
    return is_there ? g_steal_pointer(&path) : NULL;
}
