#include "rv-document.h"

#include "rv-audience.h"
#include "rv-grade-edits.h"
#include "rv-history.h"
#include "rv-preferences.h"
#include "rv-properties.h"
#include "rv-signals.h"

enum { OPENED, CHANGED, RESOLVED, FAILED, N_SIGNALS };
enum { HAS_SOURCE = 1, IS_VIDEO, OPENING, MODIFIED, CAN_UNDO, CAN_REDO, FRAME, N_PROPERTIES };
enum { DRAG_PAUSE_MS = 200, SERIES_PAUSE_US = 800000 };

static guint signals[N_SIGNALS];

static GParamSpec *properties[N_PROPERTIES];

struct _RvDocument {
    GObject parent;
    RvSource *source;
    GCancellable *opening;
    char *fingerprint, *sequence;
    int frame;
    guint revision;
    gboolean is_scene;
    RvHistory *history;
    RvSettings *method_values;
    RvState preset; /* What a new file starts from. Its settings are NULL unless the user has chosen one. */
    char *project_path;
    RvKey project_key;
    RvState saved;             /* Its settings are NULL for recovered work. */
    const RvParameter *series; /* The number that was changed last, and when. */
    gint64 series_time;
    guint drag_timer;
    RvFraming framing;
    RvExportChoices last_export, saved_export;
    GValue announced[N_PROPERTIES];
};

G_DEFINE_FINAL_TYPE(RvDocument, rv_document, G_TYPE_OBJECT)

static const RvState *current(RvDocument *self)
{
    return rv_history_present(self->history);
}

static void announce(RvDocument *self)
{
    rv_notify_changes(G_OBJECT(self), properties, self->announced, N_PROPERTIES);
    g_signal_emit(self, signals[CHANGED], 0);
}

void rv_document_refresh(RvDocument *self)
{
    g_clear_pointer(&self->method_values, rv_settings_free);
    self->method_values = rv_method_settings(current(self)->method);
    announce(self);
}

static void end_drag(gpointer data)
{
    RvDocument *self = data;
    self->drag_timer = 0;
    announce(self);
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
    announce(self);
}

/* Makes @state, whose settings it takes, the present, unless that would change nothing. */
static gboolean record_state(RvDocument *self, RvState state, gboolean replaces_last)
{
    state.frame = self->frame;
    if (!rv_history_record(self->history, state, replaces_last))
        return FALSE;
    self->series = NULL;
    self->revision++;
    return TRUE;
}

static gboolean record(RvDocument *self, const RvMethod *method, RvSettings *settings, gboolean replaces_last)
{
    return record_state(self,
                        (RvState){.method = method,
                                  .settings = settings,
                                  .first = current(self)->first,
                                  .last = current(self)->last},
                        replaces_last);
}

void rv_document_take_settings(RvDocument *self, const RvMethod *method, RvSettings *settings)
{
    if (record(self, method ? method : current(self)->method, settings, FALSE))
        rv_document_refresh(self);
}

static void start_history(RvDocument *self, RvState state)
{
    g_clear_pointer(&self->history, rv_history_free);
    self->history = rv_history_new(state);
    self->series = NULL;
    self->revision++;
}

static void mark_saved(RvDocument *self, const char *project_path, RvKey project_key)
{
    char *path = g_strdup(project_path);
    g_free(self->project_path);
    g_clear_pointer(&self->saved.settings, rv_settings_free);
    self->project_path = path;
    self->project_key = project_key;
    self->saved_export = self->last_export;
    self->saved = *current(self);
    self->saved.settings = rv_settings_copy(current(self)->settings);
}

void rv_document_take_preset(RvDocument *self, const RvProject *preset)
{
    g_clear_pointer(&self->preset.settings, rv_settings_free);
    self->preset = (RvState){.method = preset->method, .settings = rv_settings_copy(preset->settings)};
    RvSettings *settings = rv_settings_copy(preset->settings);
    for (RvSetting setting = {0}; rv_setting_next(rv_pipeline(), &setting);)
        if (setting.parameter->of_source)
            rv_settings_take(settings, current(self)->settings, setting);
    rv_document_take_settings(self, preset->method, settings);
}

/* Nothing of one file goes on to the next. What was chosen before the first was meant for it. */
static RvState first_state(RvDocument *self, const RvWork *work)
{
    const RvProject *project = work->project;
    const int frames = work->source->extent.frames;
    if (project)
        return (RvState){.method = project->method,
                         .settings = rv_settings_copy(project->settings),
                         .first = rv_clamp_index(project->in, frames),
                         .last = rv_clamp_index(project->out, frames)};
    const RvState *start = self->source ? &self->preset : current(self);
    const RvState state = {.method = start->settings ? start->method : rv_methods,
                           .settings = start->settings ? rv_settings_copy(start->settings)
                                                       : rv_method_settings(rv_methods),
                           .first = 0,
                           .last = frames - 1};
    rv_settings_forget_source(state.settings);
    g_autofree char *format = rv_recall("stereo-format");
    if (*format && !self->preset.settings)
        rv_settings_parse(state.settings, rv_parameters()->stereo.format, format, NULL);
    if (rv_source_has(work->source, RV_TRAIT_SPHERE))
        rv_settings_set(state.settings, rv_parameters()->stereo.format, RV_SPHERE_FORMAT);
    return state;
}

void rv_document_stop_opening(RvDocument *self)
{
    g_cancellable_cancel(self->opening);
    g_clear_object(&self->opening);
}

void rv_document_take_work(RvDocument *self, const RvWork *work)
{
    rv_document_stop_opening(self);
    start_history(self, first_state(self, work));
    self->last_export = work->project ? work->project->last_export : (RvExportChoices){0};
    self->is_scene = work->kind == RV_WORK_SCENE;
    rv_source_unref(self->source);
    self->source = rv_source_ref(work->source);
    g_free(self->fingerprint);
    self->fingerprint = g_strdup(work->fingerprint);
    g_free(self->sequence);
    self->sequence = g_strdup(work->sequence);
    self->frame = work->project ? rv_clamp_index(work->project->frame, self->source->extent.frames) : 0;
    mark_saved(self, work->kind == RV_WORK_FILE ? work->project_path : NULL, work->project_key);
    if (work->is_changed || work->kind == RV_WORK_RECOVERED)
        g_clear_pointer(&self->saved.settings, rv_settings_free);
    g_signal_emit(self, signals[OPENED], 0);
    rv_document_refresh(self);
}

typedef struct {
    char *path, *source;
    RvSourceOptions options;
} Request;

static void free_request(gpointer data)
{
    Request *request = data;
    g_free(request->path);
    g_free(request->source);
    g_free(request);
}

static void read_in_thread(GTask *task, gpointer self G_GNUC_UNUSED, gpointer data, GCancellable *cancellable)
{
    const Request *request = data;
    GError *error = NULL;
    g_cancellable_push_current(cancellable);
    RvWork *work = request->path ? rv_work_read(request->path, request->source, request->options, &error)
                                 : rv_work_new_sample();
    g_cancellable_pop_current(cancellable);
    if (work)
        g_task_return_pointer(task, work, (GDestroyNotify)rv_work_unref);
    else
        g_task_return_error(task, error);
}

void rv_document_read(RvDocument *self, const char *path, const char *source, RvSourceOptions options,
                      GAsyncReadyCallback callback, gpointer data)
{
    rv_document_stop_opening(self);
    self->opening = g_cancellable_new();
    g_autoptr(GTask) task = g_task_new(self, self->opening, callback, data);
    const Request request = {g_strdup(path), g_strdup(source), options};
    g_task_set_task_data(task, g_memdup2(&request, sizeof request), free_request);
    g_task_run_in_thread(task, read_in_thread);
    rv_document_refresh(self);
}

RvWork *rv_document_read_finish(RvDocument *self, GAsyncResult *result, GError **error)
{
    if (g_task_get_cancellable(G_TASK(result)) == self->opening) {
        g_clear_object(&self->opening);
        rv_document_refresh(self);
    }
    return g_task_propagate_pointer(G_TASK(result), error);
}

gboolean rv_document_write_copy(RvDocument *self, const char *path, GError **error)
{
    g_autofree char *source =
        self->source->path ? g_strdup(self->source->path) : rv_sample_ensure_file(error);
    const RvState *state = current(self);
    const RvProject project = {.source = source,
                               .fingerprint = self->fingerprint,
                               .options = self->source->options,
                               .frame = self->frame,
                               .in = state->first,
                               .out = state->last + 1 < self->source->extent.frames ? state->last : G_MAXINT,
                               .last_export = self->last_export,
                               .method = state->method,
                               .settings = state->settings};
    return source && rv_project_write(&project, path, TRUE, error);
}

static RvKey key_of_file(const char *path)
{
    RvKey key = 0;
    rv_key_add_file(&key, path, NULL);
    return key;
}

gboolean rv_document_save(RvDocument *self, const char *path, GError **error)
{
    if (!rv_document_write_copy(self, path, error))
        return FALSE;
    self->is_scene = FALSE;
    mark_saved(self, path, key_of_file(path));
    rv_document_refresh(self);
    return TRUE;
}

const char *rv_document_get_project_path(RvDocument *self)
{
    return self->project_path;
}

RvKey rv_document_get_project_key(RvDocument *self)
{
    return self->project_key;
}

void rv_document_recover_project(RvDocument *self, const char *path, RvKey key)
{
    g_free(self->project_path);
    self->project_path = g_strdup(path);
    self->project_key = key;
    announce(self);
}

gboolean rv_document_is_project_replaced(RvDocument *self)
{
    const RvKey key = self->project_path ? key_of_file(self->project_path) : 0;
    return key != 0 && key != self->project_key;
}

static gboolean has_own_edits(RvDocument *self)
{
    for (RvSetting setting = {0}; rv_setting_next(rv_pipeline(), &setting);)
        if ((setting.parameter->of_source || setting.parameter->hidden) &&
            !rv_settings_agree(self->saved.settings, current(self)->settings, setting))
            return TRUE;
    return FALSE;
}

void rv_document_count_as_scene(RvDocument *self)
{
    mark_saved(self, NULL, 0);
    rv_document_refresh(self);
}

gboolean rv_document_is_modified(RvDocument *self)
{
    if (!self->source || !self->saved.settings)
        return self->source != NULL;
    /* Exporting a photo, or a file that has no project, leaves nothing to save. */
    if (self->project_path && self->source->is_video &&
        memcmp(&self->saved_export, &self->last_export, sizeof self->last_export) != 0)
        return TRUE;
    return self->is_scene ? has_own_edits(self) : !rv_states_equal(&self->saved, current(self));
}

guint rv_document_get_revision(RvDocument *self)
{
    return self->revision;
}

gboolean rv_document_is_opening(RvDocument *self)
{
    return self->opening != NULL;
}

const RvSource *rv_document_get_source(RvDocument *self)
{
    return self->source;
}

const char *rv_document_get_sequence(RvDocument *self)
{
    return self->sequence;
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
    *first = current(self)->first;
    *last = current(self)->last;
}

void rv_document_set_range(RvDocument *self, int first, int last)
{
    const int frames = self->source->extent.frames;
    first = rv_clamp_index(first, frames);
    const RvState state = {.method = current(self)->method,
                           .settings = rv_settings_copy(current(self)->settings),
                           .first = first,
                           .last = CLAMP(last, first, frames - 1)};
    if (record_state(self, state, FALSE))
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

gboolean rv_document_is_automatic(RvDocument *self, RvSetting setting)
{
    return setting.parameter->may_be_automatic &&
           isnan(rv_number_at(current(self)->settings, setting, self->frame));
}

/* Without the grade there is no roundness, and asking for some turns the grade on. */
static gboolean is_idle_roundness(RvDocument *self, RvSetting setting)
{
    return setting.parameter == rv_parameters()->grade.roundness.parameter && self->source &&
           !rv_is_graded(current(self)->settings, self->source);
}

double rv_document_get_number(RvDocument *self, RvSetting setting)
{
    const RvParameters *p = rv_parameters();
    if (is_idle_roundness(self, setting))
        return 0;
    if (!rv_document_is_automatic(self, setting))
        return rv_number_at(current(self)->settings, setting, self->frame);
    if (setting.parameter == p->stereo.parallax.parameter)
        return self->framing.strength;
    if (setting.parameter == p->stereo.convergence.parameter)
        return self->framing.convergence;
    return self->framing.window[setting.parameter == p->stereo.window_left.parameter ? RV_LEFT : RV_RIGHT];
}

void rv_document_set_framing(RvDocument *self, RvFraming framing)
{
    self->framing = framing;
    g_signal_emit(self, signals[RESOLVED], 0);
}

const RvExportChoices *rv_document_get_last_export(RvDocument *self)
{
    return &self->last_export;
}

void rv_document_set_last_export(RvDocument *self, const RvExportChoices *choices)
{
    self->last_export = *choices;
    self->revision++;
    announce(self);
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
    if (is_idle_roundness(self, setting))
        rv_settings_set(settings, rv_parameters()->grade.when, "always");
    rv_set_number_at(settings, setting, self->frame, value);
    record_in_series(self, setting, settings, g_get_monotonic_time() - self->series_time < SERIES_PAUSE_US);
}

void rv_document_drag_text(RvDocument *self, RvSetting setting, const char *text, gboolean goes_on)
{
    RvSettings *settings = rv_settings_copy(current(self)->settings);
    rv_settings_parse(settings, setting, text, NULL);
    rv_document_drag_settings(self, setting, settings, goes_on);
}

void rv_document_drag_settings(RvDocument *self, RvSetting setting, RvSettings *settings, gboolean goes_on)
{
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
               : rv_is_same_number(rv_number_at(current(self)->settings, setting, self->frame),
                                   rv_settings_number(self->method_values, setting));
}

gboolean rv_document_can_undo(RvDocument *self)
{
    return rv_history_can_travel(self->history, -1);
}

gboolean rv_document_can_redo(RvDocument *self)
{
    return rv_history_can_travel(self->history, 1);
}

/* The lists hold all that belongs to some frames only. */
static gboolean lists_differ(const RvSettings *a, const RvSettings *b)
{
    for (RvSetting setting = {0}; rv_setting_next(rv_pipeline(), &setting);)
        if (setting.parameter->is_list && !rv_settings_agree(a, b, setting))
            return TRUE;
    return FALSE;
}

static void travel(RvDocument *self, int steps)
{
    const RvState *left = current(self);
    rv_history_travel(self->history, steps);
    if (lists_differ(left->settings, current(self)->settings))
        self->frame = steps < 0 ? left->frame : current(self)->frame;
    self->revision++;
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

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    RvDocument *self = RV_DOCUMENT(object);
    switch (id) {
    case HAS_SOURCE:
        g_value_set_boolean(value, self->source != NULL);
        break;
    case IS_VIDEO:
        g_value_set_boolean(value, self->source && rv_source_has_motion(self->source));
        break;
    case OPENING:
        g_value_set_boolean(value, rv_document_is_opening(self));
        break;
    case MODIFIED:
        g_value_set_boolean(value, rv_document_is_modified(self));
        break;
    case CAN_UNDO:
        g_value_set_boolean(value, rv_document_can_undo(self));
        break;
    case CAN_REDO:
        g_value_set_boolean(value, rv_document_can_redo(self));
        break;
    case FRAME:
        g_value_set_uint(value, self->frame);
        break;
    default:
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
    }
}

static void finalize(GObject *object)
{
    RvDocument *self = RV_DOCUMENT(object);
    g_clear_handle_id(&self->drag_timer, g_source_remove);
    rv_source_unref(self->source);
    rv_history_free(self->history);
    g_clear_pointer(&self->saved.settings, rv_settings_free);
    g_free(self->fingerprint);
    g_free(self->sequence);
    g_free(self->project_path);
    g_clear_pointer(&self->preset.settings, rv_settings_free);
    rv_settings_free(self->method_values);
    G_OBJECT_CLASS(rv_document_parent_class)->finalize(object);
}

static void rv_document_class_init(RvDocumentClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    G_OBJECT_CLASS(class)->get_property = get_property;
    properties[HAS_SOURCE] = rv_flag_spec("has-source");
    properties[IS_VIDEO] = rv_flag_spec("is-video");
    properties[OPENING] = rv_flag_spec("opening");
    properties[MODIFIED] = rv_flag_spec("modified");
    properties[CAN_UNDO] = rv_flag_spec("can-undo");
    properties[CAN_REDO] = rv_flag_spec("can-redo");
    properties[FRAME] = rv_number_spec("frame");
    g_object_class_install_properties(G_OBJECT_CLASS(class), N_PROPERTIES, properties);
    signals[OPENED] = rv_signal_new(class, "opened", FALSE);
    signals[CHANGED] = rv_signal_new(class, "changed", FALSE);
    signals[RESOLVED] = rv_signal_new(class, "resolved", FALSE);
    signals[FAILED] = g_signal_new("failed", RV_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                   G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void rv_document_init(RvDocument *self)
{
    self->framing = (RvFraming){.strength = RV_USUAL_STRENGTH, .convergence = 0.5f};
    start_history(self, (RvState){rv_methods, rv_method_settings(rv_methods)});
    self->method_values = rv_method_settings(rv_methods);
}

RvDocument *rv_document_new(void)
{
    return g_object_new(RV_TYPE_DOCUMENT, NULL);
}
