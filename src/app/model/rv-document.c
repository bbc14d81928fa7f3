#include "rv-document.h"

#include "rv-output-file.h"
#include "rv-picture-file.h"
#include "rv-shot-stereo.h"
#include "rv-signals.h"

enum { OPENED, CHANGED, FAILED, N_SIGNALS };
enum { MOST_UNDONE = 500, DRAG_PAUSE_MS = 200, SERIES_PAUSE_US = 800000 };

static guint signals[N_SIGNALS];

typedef struct {
    const RvMethod *method;
    RvSettings *settings;
} State;

struct _RvDocument {
    GObject parent;
    RvSource *source;
    GCancellable *opening;
    int frame, first, last;
    gboolean is_scene;
    GArray *history; /* Of State. */
    guint present;
    RvSettings *method_values;
    char *project_path;
    State saved;               /* Its settings are NULL for recovered work. */
    const RvParameter *series; /* The number that was changed last, and when. */
    gint64 series_time;
    guint drag_timer;
};

G_DEFINE_FINAL_TYPE(RvDocument, rv_document, G_TYPE_OBJECT)

static State *current(RvDocument *self)
{
    return &g_array_index(self->history, State, self->present);
}

void rv_document_refresh(RvDocument *self)
{
    g_clear_pointer(&self->method_values, rv_settings_free);
    self->method_values = rv_method_settings(current(self)->method);
    g_signal_emit(self, signals[CHANGED], 0);
}

static void end_drag(gpointer data)
{
    RvDocument *self = data;
    self->drag_timer = 0;
    g_signal_emit(self, signals[CHANGED], 0);
}

void rv_document_end_drag(RvDocument *self)
{
    if (self->drag_timer) {
        g_source_remove(self->drag_timer);
        end_drag(self);
    }
}

static void announce_drag(RvDocument *self)
{
    g_clear_handle_id(&self->drag_timer, g_source_remove);
    self->drag_timer = g_timeout_add_once(DRAG_PAUSE_MS, end_drag, self);
    g_signal_emit(self, signals[CHANGED], 0);
}

/* Makes @settings, which it takes, the present, unless that would change nothing. */
static gboolean record(RvDocument *self, const RvMethod *method, RvSettings *settings, gboolean replaces_last)
{
    if (method == current(self)->method && rv_settings_equal(settings, current(self)->settings)) {
        rv_settings_free(settings);
        return FALSE;
    }
    const State state = {method, settings};
    g_array_set_size(self->history, replaces_last ? self->present : self->present + 1);
    g_array_append_val(self->history, state);
    if (self->history->len > MOST_UNDONE)
        g_array_remove_index(self->history, 0);
    self->present = self->history->len - 1;
    self->series = NULL;
    return TRUE;
}

void rv_document_take_settings(RvDocument *self, const RvMethod *method, RvSettings *settings)
{
    if (record(self, method ? method : current(self)->method, settings, FALSE))
        rv_document_refresh(self);
}

static void start_history(RvDocument *self, const RvMethod *method, RvSettings *settings)
{
    const State state = {method, settings};
    g_array_set_size(self->history, 0);
    g_array_append_val(self->history, state);
    self->present = 0;
    self->series = NULL;
}

static void mark_saved(RvDocument *self, const char *project_path)
{
    char *path = g_strdup(project_path);
    g_free(self->project_path);
    g_clear_pointer(&self->saved.settings, rv_settings_free);
    self->project_path = path;
    self->saved = (State){current(self)->method, rv_settings_copy(current(self)->settings)};
}

typedef struct {
    char *path;
    gboolean recovers;
    RvProject *project;
    RvSource *source;
} Loading;

static void free_loading(gpointer data)
{
    Loading *loading = data;
    g_free(loading->path);
    g_clear_pointer(&loading->project, rv_project_free);
    rv_source_unref(loading->source);
    g_free(loading);
}

static void take_preset(RvDocument *self, RvProject *preset)
{
    for (RvSetting setting = {0}; rv_setting_next(rv_pipeline(), &setting);)
        if (setting.parameter->of_source)
            rv_settings_take(preset->settings, current(self)->settings, setting);
    rv_document_take_settings(self, preset->method, g_steal_pointer(&preset->settings));
}

static void take_source(RvDocument *self, Loading *loading)
{
    const RvProject *project = loading->project;
    if (self->is_scene)
        start_history(self, rv_methods, rv_method_settings(rv_methods));
    self->is_scene = FALSE;
    self->first = 0;
    self->last = loading->source->extent.frames - 1;
    /* Settings carry over to the next picture, except those that describe this one. */
    RvSettings *settings = rv_settings_copy(project ? project->settings : current(self)->settings);
    if (!project)
        rv_settings_forget_source(settings);
    start_history(self, project ? project->method : current(self)->method, settings);
    rv_source_unref(self->source);
    self->source = g_steal_pointer(&loading->source);
    self->frame = project ? rv_clamp_index(project->frame, self->source->extent.frames) : 0;
    mark_saved(self, project && !loading->recovers ? loading->path : NULL);
    if (loading->recovers)
        g_clear_pointer(&self->saved.settings, rv_settings_free);
}

static void load(GTask *task, gpointer self G_GNUC_UNUSED, gpointer data, GCancellable *cancellable)
{
    Loading *loading = data;
    GError *error = NULL;
    g_cancellable_push_current(cancellable);
    if (!rv_is_project_name(loading->path))
        loading->source = rv_source_open(loading->path, &error);
    else if ((loading->project = rv_project_read(loading->path, &error)) && loading->project->source)
        loading->source = rv_source_open(loading->project->source, &error);
    g_cancellable_pop_current(cancellable);
    if (error)
        g_task_return_error(task, error);
    else
        g_task_return_boolean(task, TRUE);
}

static void finish_opening(GObject *object, GAsyncResult *result, gpointer unused G_GNUC_UNUSED)
{
    RvDocument *self = RV_DOCUMENT(object);
    g_autoptr(GError) error = NULL;
    Loading *loading = g_task_get_task_data(G_TASK(result));
    g_task_propagate_boolean(G_TASK(result), &error);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return;
    g_clear_object(&self->opening);
    if (error)
        g_signal_emit(self, signals[FAILED], 0, error->message);
    else if (loading->source)
        take_source(self, loading);
    else
        take_preset(self, loading->project);
    g_signal_emit(self, signals[OPENED], 0);
    rv_document_refresh(self);
}

static void stop_opening(RvDocument *self)
{
    g_cancellable_cancel(self->opening);
    g_clear_object(&self->opening);
}

static void start_opening(RvDocument *self, const char *path, gboolean recovers)
{
    stop_opening(self);
    self->opening = g_cancellable_new();
    g_autoptr(GTask) task = g_task_new(self, self->opening, finish_opening, NULL);
    g_task_set_task_data(task, g_memdup2(&(Loading){g_strdup(path), recovers}, sizeof(Loading)),
                         free_loading);
    g_task_run_in_thread(task, load);
    rv_document_refresh(self);
}

void rv_document_open(RvDocument *self, GFile *file)
{
    if (g_file_peek_path(file))
        start_opening(self, g_file_peek_path(file), FALSE);
    else
        g_signal_emit(self, signals[FAILED], 0, _("Only local files can be used"));
}

void rv_document_recover(RvDocument *self, const char *path)
{
    start_opening(self, path, TRUE);
}

static GBytes *sample_bytes(void)
{
    return g_resources_lookup_data("/org/relievo/Relievo/sample.jpg", 0, NULL);
}

void rv_document_open_sample(RvDocument *self)
{
    g_autoptr(GBytes) bytes = sample_bytes();
    g_autoptr(RvPicture) picture = rv_picture_decode(bytes, NULL);
    stop_opening(self);
    take_source(self, &(Loading){.source = rv_source_new_for_picture(picture)});
    g_signal_emit(self, signals[OPENED], 0);
    rv_document_refresh(self);
}

void rv_document_show_scene(RvDocument *self, const RvProject *project, const RvSource *source)
{
    stop_opening(self);
    take_source(self, &(Loading){.project = (RvProject *)project, .source = rv_source_ref(source)});
    self->is_scene = TRUE;
    g_signal_emit(self, signals[OPENED], 0);
    rv_document_refresh(self);
}

gboolean rv_document_is_scene(RvDocument *self)
{
    return self->is_scene;
}

static gboolean write_project(RvDocument *self, const char *path, gboolean overwrite, GError **error)
{
    /* A project needs a file to name, so the sample is given one. */
    g_autofree char *source = self->source->path
                                  ? g_strdup(self->source->path)
                                  : g_build_filename(g_get_user_data_dir(), "relievo", "sample.jpg", NULL);
    g_autoptr(GBytes) sample = sample_bytes();
    if (!self->source->path && !g_file_test(source, G_FILE_TEST_EXISTS) &&
        !rv_write_bytes(source, TRUE, g_bytes_get_data(sample, NULL), g_bytes_get_size(sample), error))
        return FALSE;
    return rv_project_write(&(RvProject){source, self->frame, current(self)->method, current(self)->settings},
                            path, overwrite, error);
}

gboolean rv_document_write_copy(RvDocument *self, const char *path, GError **error)
{
    return write_project(self, path, TRUE, error);
}

gboolean rv_document_save(RvDocument *self, const char *path, gboolean overwrite, GError **error)
{
    if (!write_project(self, path, overwrite, error))
        return FALSE;
    mark_saved(self, path);
    rv_document_refresh(self);
    return TRUE;
}

const char *rv_document_get_project_path(RvDocument *self)
{
    return self->project_path;
}

gboolean rv_document_is_modified(RvDocument *self)
{
    return self->source && !self->is_scene &&
           !(self->saved.settings && self->saved.method == current(self)->method &&
             rv_settings_equal(self->saved.settings, current(self)->settings));
}

gboolean rv_document_is_opening(RvDocument *self)
{
    return self->opening != NULL;
}

const RvSource *rv_document_get_source(RvDocument *self)
{
    return self->source;
}

const RvSettings *rv_document_get_settings(RvDocument *self)
{
    return current(self)->settings;
}

const RvMethod *rv_document_get_method(RvDocument *self)
{
    return current(self)->method;
}

int rv_document_get_frame(RvDocument *self)
{
    return self->frame;
}

gboolean rv_document_is_dragging(RvDocument *self)
{
    return self->drag_timer != 0;
}

void rv_document_set_frame(RvDocument *self, int frame)
{
    frame = self->source ? rv_clamp_index(frame, self->source->extent.frames) : 0;
    if (frame == self->frame)
        return;
    self->frame = frame;
    announce_drag(self);
}

void rv_document_get_range(RvDocument *self, int *first, int *last)
{
    *first = self->first;
    *last = self->last;
}

void rv_document_set_range(RvDocument *self, int first, int last)
{
    self->first = rv_clamp_index(first, self->source->extent.frames);
    self->last = CLAMP(last, self->first, self->source->extent.frames - 1);
    rv_document_refresh(self);
}

void rv_document_set_method(RvDocument *self, const RvMethod *method)
{
    if (method == current(self)->method)
        return;
    RvSettings *settings = rv_settings_copy(current(self)->settings);
    rv_method_apply(method, settings);
    rv_document_take_settings(self, method, settings);
}

double rv_document_get_number(RvDocument *self, RvSetting setting)
{
    return rv_number_at(current(self)->settings, setting, self->frame);
}

static void record_in_series(RvDocument *self, RvSetting setting, RvSettings *settings, gboolean goes_on)
{
    if (!record(self, current(self)->method, settings, goes_on && self->series == setting.parameter))
        return;
    self->series = setting.parameter;
    self->series_time = g_get_monotonic_time();
    announce_drag(self);
}

void rv_document_set_number(RvDocument *self, RvSetting setting, double value)
{
    RvSettings *settings = rv_settings_copy(current(self)->settings);
    rv_set_number_at(settings, setting, self->frame, value);
    record_in_series(self, setting, settings, g_get_monotonic_time() - self->series_time < SERIES_PAUSE_US);
}

void rv_document_drag_text(RvDocument *self, RvSetting setting, const char *text, gboolean goes_on)
{
    RvSettings *settings = rv_settings_copy(current(self)->settings);
    rv_settings_parse(settings, setting, text, NULL);
    self->series = goes_on ? self->series : NULL;
    record_in_series(self, setting, settings, TRUE);
}

void rv_document_set_text(RvDocument *self, RvSetting setting, const char *text)
{
    g_autoptr(RvSettings) settings = rv_settings_copy(current(self)->settings);
    g_autoptr(GError) error = NULL;
    if (rv_settings_parse(settings, setting, text, &error))
        rv_document_take_settings(self, current(self)->method, g_steal_pointer(&settings));
    else
        g_signal_emit(self, signals[FAILED], 0, error->message);
}

void rv_document_set(RvDocument *self, const char *name, const char *text)
{
    rv_document_set_text(self, rv_setting_named(name), text);
}

void rv_document_reset(RvDocument *self, RvSetting setting)
{
    RvSettings *settings = rv_settings_copy(current(self)->settings);
    if (rv_parameter_is_text(setting.parameter))
        rv_settings_take(settings, self->method_values, setting);
    else
        rv_set_number_at(settings, setting, self->frame, rv_settings_number(self->method_values, setting));
    rv_document_take_settings(self, NULL, settings);
}

gboolean rv_document_is_reset(RvDocument *self, RvSetting setting)
{
    return rv_parameter_is_text(setting.parameter)
               ? rv_settings_agree(current(self)->settings, self->method_values, setting)
               : rv_document_get_number(self, setting) == rv_settings_number(self->method_values, setting);
}

gboolean rv_document_can_undo(RvDocument *self)
{
    return self->present > 0;
}

gboolean rv_document_can_redo(RvDocument *self)
{
    return self->present + 1 < self->history->len;
}

static void travel(RvDocument *self, int steps)
{
    self->present = rv_clamp_index((int)self->present + steps, (int)self->history->len);
    self->series = NULL;
    rv_document_refresh(self);
}

void rv_document_undo(RvDocument *self)
{
    travel(self, -1);
}

void rv_document_redo(RvDocument *self)
{
    travel(self, 1);
}

static void clear_state(gpointer state)
{
    rv_settings_free(((State *)state)->settings);
}

static void finalize(GObject *object)
{
    RvDocument *self = RV_DOCUMENT(object);
    g_clear_handle_id(&self->drag_timer, g_source_remove);
    rv_source_unref(self->source);
    g_array_unref(self->history);
    g_clear_pointer(&self->saved.settings, rv_settings_free);
    g_free(self->project_path);
    rv_settings_free(self->method_values);
    G_OBJECT_CLASS(rv_document_parent_class)->finalize(object);
}

static void rv_document_class_init(RvDocumentClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    signals[OPENED] = rv_signal_new(class, "opened", FALSE);
    signals[CHANGED] = rv_signal_new(class, "changed", FALSE);
    signals[FAILED] = g_signal_new("failed", RV_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                   G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void rv_document_init(RvDocument *self)
{
    self->history = g_array_new(FALSE, FALSE, sizeof(State));
    g_array_set_clear_func(self->history, clear_state);
    start_history(self, rv_methods, rv_method_settings(rv_methods));
    self->method_values = rv_method_settings(rv_methods);
}

RvDocument *rv_document_new(void)
{
    return g_object_new(RV_TYPE_DOCUMENT, NULL);
}
