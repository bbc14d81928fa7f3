/* What one window works on: a source, its settings with their history, and a frame. It needs no display.
 *
 * Signals: "opened" after a source has loaded or failed to, "changed" after any change, and
 * "failed" (const char *message). */
#pragma once

#include "rv-project.h"

#define RV_TYPE_DOCUMENT (rv_document_get_type())
G_DECLARE_FINAL_TYPE(RvDocument, rv_document, RV, DOCUMENT, GObject)

RvDocument *rv_document_new(void);

/* Loads a source or a project in the background. Until that succeeds, the old source stays. A preset only
 * changes the settings. */
void rv_document_open(RvDocument *self, GFile *file);
void rv_document_open_sample(RvDocument *self);
gboolean rv_document_is_opening(RvDocument *self);

/* Shows a lesson's scene, in which changes are not work to be saved. */
void rv_document_show_scene(RvDocument *self, const RvProject *project, const RvSource *source);
gboolean rv_document_is_scene(RvDocument *self);
/* Opens a copy made by rv_document_write_copy() as unsaved work. */
void rv_document_recover(RvDocument *self, const char *path);

/* NULL until a project has been opened or saved. */
const char *rv_document_get_project_path(RvDocument *self);
gboolean rv_document_is_modified(RvDocument *self);
gboolean rv_document_save(RvDocument *self, const char *path, gboolean overwrite, GError **error);
gboolean rv_document_write_copy(RvDocument *self, const char *path, GError **error);

/* NULL until something has been opened. */
const RvSource *rv_document_get_source(RvDocument *self);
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

/* These two are at the present frame, whose shot may have its own stereo settings. A quick series of changes
 * to one number is undone as one. */
double rv_document_get_number(RvDocument *self, RvSetting setting);
void rv_document_set_number(RvDocument *self, RvSetting setting, double value);
void rv_document_set_text(RvDocument *self, RvSetting setting, const char *text);

/* One step of a drag, which @goes_on after its first. The text must be valid. */
void rv_document_drag_text(RvDocument *self, RvSetting setting, const char *text, gboolean goes_on);
/* By a name that the program itself supplies. */
void rv_document_set(RvDocument *self, const char *name, const char *text);

/* Several changes as one. Takes @settings. A NULL @method keeps the present one. */
void rv_document_take_settings(RvDocument *self, const RvMethod *method, RvSettings *settings);

/* To the method's value. */
void rv_document_reset(RvDocument *self, RvSetting setting);
gboolean rv_document_is_reset(RvDocument *self, RvSetting setting);

gboolean rv_document_can_undo(RvDocument *self);
gboolean rv_document_can_redo(RvDocument *self);
void rv_document_undo(RvDocument *self);
void rv_document_redo(RvDocument *self);

/* Says that something outside has changed, such as a library or an installed model. */
void rv_document_refresh(RvDocument *self);
