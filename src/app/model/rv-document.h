/* What one window works on: a source, its settings with their history, and a frame. It needs no display.
 *
 * Properties: "has-source", "is-video", "opening", "modified", "can-undo", "can-redo" and "frame", which are
 * read-only.
 *
 * Signals: "opened" after it has taken a source, "changed" after any change, "resolved" when the automatic
 * values have changed, and "failed" (const char *message). */
#pragma once

#include "rv-hand-grades.h"
#include "rv-work.h"

#define RV_TYPE_DOCUMENT (rv_document_get_type())
G_DECLARE_FINAL_TYPE(RvDocument, rv_document, RV, DOCUMENT, GObject)

/* Without a source, and with the default method. */
RvDocument *rv_document_new(void);

/* Reads work in the background, as rv_work_read() does, or with a NULL @path the sample. The document does
 * not change. A later call, or taking other work, cancels it. */
void rv_document_read(RvDocument *self, const char *path, const char *source, RvSourceOptions options,
                      GAsyncReadyCallback callback, gpointer data);
RvWork *rv_document_read_finish(RvDocument *self, GAsyncResult *result, GError **error);
gboolean rv_document_is_opening(RvDocument *self);
void rv_document_stop_opening(RvDocument *self);

/* Drops the present work, without asking, for @work, which must have a source. */
void rv_document_take_work(RvDocument *self, const RvWork *work);
/* As one step that can be undone. What describes the present source stays. */
void rv_document_take_preset(RvDocument *self, const RvProject *preset);

/* NULL until a project has been opened or saved. */
const char *rv_document_get_project_path(RvDocument *self);
/* Of that file when it was last read or saved. */
RvKey rv_document_get_project_key(RvDocument *self);
/* Gives recovered work the project that it belonged to, which may be NULL. It stays unsaved. */
void rv_document_recover_project(RvDocument *self, const char *path, RvKey key);
/* Whether something else has written that file since. */
gboolean rv_document_is_project_replaced(RvDocument *self);
gboolean rv_document_is_modified(RvDocument *self);
/* Makes the present settings part of the scene that is open, and so nothing to save. */
void rv_document_count_as_scene(RvDocument *self);
/* Both replace what is at @path. */
gboolean rv_document_save(RvDocument *self, const char *path, GError **error);
gboolean rv_document_write_copy(RvDocument *self, const char *path, GError **error);
/* Grows with every change of what a project stores, but for the frame. */
guint rv_document_get_revision(RvDocument *self);

/* NULL until something has been opened. */
const RvSource *rv_document_get_source(RvDocument *self);
/* The pattern of the sequence that it seems to be a frame of, or NULL. */
const char *rv_document_get_sequence(RvDocument *self);
const RvSettings *rv_document_get_settings(RvDocument *self);
const RvMethod *rv_document_get_method(RvDocument *self);
int rv_document_get_frame(RvDocument *self);

/* Whether the last change is one of a quick series, such as a drag. */
gboolean rv_document_is_dragging(RvDocument *self);

/* Does not wait for the pause that would end it. */
void rv_document_end_drag(RvDocument *self);

void rv_document_set_frame(RvDocument *self, int frame);
/* The in and out points, which are kept within the source. */
void rv_document_get_range(RvDocument *self, int *first, int *last);
void rv_document_set_range(RvDocument *self, int first, int last);
void rv_document_set_method(RvDocument *self, const RvMethod *method);

/* These three are at the present frame, whose shot may have a grade of its own. A number that is automatic is
 * given as it was last worked out. A quick series of changes to one number is undone as one. */
gboolean rv_document_is_automatic(RvDocument *self, RvSetting setting);
double rv_document_get_number(RvDocument *self, RvSetting setting);
void rv_document_set_number(RvDocument *self, RvSetting setting, double value);
void rv_document_set_text(RvDocument *self, RvSetting setting, const char *text);

/* One step of a drag, which @goes_on after its first. The text must be valid. */
void rv_document_drag_text(RvDocument *self, RvSetting setting, const char *text, gboolean goes_on);

/* The same for any changes, which @setting stands for. Takes @settings. */
void rv_document_drag_settings(RvDocument *self, RvSetting setting, RvSettings *settings, gboolean goes_on);
/* Says what the present frame's automatic values are. */
void rv_document_set_framing(RvDocument *self, RvFraming framing);

/* They are saved with the project, and are not undone. */
const RvExportChoices *rv_document_get_last_export(RvDocument *self);
void rv_document_set_last_export(RvDocument *self, const RvExportChoices *choices);

/* Several changes as one. Takes @settings. A NULL @method keeps the present one. */
void rv_document_take_settings(RvDocument *self, const RvMethod *method, RvSettings *settings);

/* To the method's value. */
void rv_document_reset(RvDocument *self, RvSetting setting);
gboolean rv_document_is_reset(RvDocument *self, RvSetting setting);

/* The history holds the settings, the method and the in and out points. Undoing or redoing an edit of some
 * frames goes to the frame at which it was made. */
gboolean rv_document_can_undo(RvDocument *self);
gboolean rv_document_can_redo(RvDocument *self);
void rv_document_undo(RvDocument *self);
void rv_document_redo(RvDocument *self);

/* Says that something outside has changed, such as a library or an installed model. */
void rv_document_refresh(RvDocument *self);
