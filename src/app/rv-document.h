/* What one window works on: a source, its settings with their history, and a frame. It needs no display.
 *
 * Signals: "opened" after a source has loaded or failed to, "changed" after any change, and
 * "failed" (const char *message). */
#pragma once

#include "rv-pipeline.h"

#define RV_TYPE_DOCUMENT (rv_document_get_type())
G_DECLARE_FINAL_TYPE(RvDocument, rv_document, RV, DOCUMENT, GObject)

RvDocument *rv_document_new(void);

/* Loads in the background. Until that succeeds, the old source stays. */
void rv_document_open(RvDocument *self, GFile *file);
void rv_document_open_sample(RvDocument *self);
gboolean rv_document_is_opening(RvDocument *self);

/* NULL until something has been opened. */
const RvSource *rv_document_get_source(RvDocument *self);
const RvSettings *rv_document_get_settings(RvDocument *self);
const RvMethod *rv_document_get_method(RvDocument *self);
int rv_document_get_frame(RvDocument *self);

/* Whether the last change is one of a quick series, such as a drag. */
gboolean rv_document_is_dragging(RvDocument *self);

void rv_document_set_frame(RvDocument *self, int frame);
void rv_document_set_method(RvDocument *self, const RvMethod *method);

/* A quick series of changes to one number is undone as one. */
void rv_document_set_number(RvDocument *self, RvSetting setting, double value);
void rv_document_set_text(RvDocument *self, RvSetting setting, const char *text);

/* To the method's value. */
void rv_document_reset(RvDocument *self, RvSetting setting);
gboolean rv_document_is_reset(RvDocument *self, RvSetting setting);

gboolean rv_document_can_undo(RvDocument *self);
gboolean rv_document_can_redo(RvDocument *self);
void rv_document_undo(RvDocument *self);
void rv_document_redo(RvDocument *self);

/* Says that something outside has changed, such as a library or an installed model. */
void rv_document_refresh(RvDocument *self);
