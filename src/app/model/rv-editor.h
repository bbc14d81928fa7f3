/* A document's objects and strokes as a list, of which one may be selected. Every change is a step that the
 * document can undo. It needs no display.
 *
 * Signal: "changed", after the document or the selection has. */
#pragma once

#include "rv-document.h"
#include "rv-object-list.h"
#include "rv-shapes.h"
#include "rv-strokes.h"

#define RV_TYPE_EDITOR (rv_editor_get_type())
G_DECLARE_FINAL_TYPE(RvEditor, rv_editor, RV, EDITOR, GObject)

RvEditor *rv_editor_new(RvDocument *document);
RvDocument *rv_editor_get_document(RvEditor *self);

/* Of RvObject, RvShapeKey and RvStroke. They last until the document next changes. */
const GArray *rv_editor_get_objects(RvEditor *self);
const GArray *rv_editor_get_keys(RvEditor *self);
const GArray *rv_editor_get_strokes(RvEditor *self);

/* Places in the list count the objects first, and then the strokes. -1 is none. */
int rv_editor_get_selected(RvEditor *self);
void rv_editor_select(RvEditor *self, int place);
/* These three describe the selection, and are NULL if it is not of their kind. */
const RvObject *rv_editor_get_object(RvEditor *self);
const RvStroke *rv_editor_get_stroke(RvEditor *self);
const RvScope *rv_editor_get_scope(RvEditor *self);

/* Each of these selects what it adds. */
void rv_editor_add_object(RvEditor *self, RvPrompt prompt);
void rv_editor_add_matte(RvEditor *self, const char *path);
void rv_editor_add_stroke(RvEditor *self, const RvStroke *stroke);

/* The rest act on the selection, and do nothing if it is not of their kind. */
void rv_editor_delete(RvEditor *self);
void rv_editor_set_scope(RvEditor *self, const RvScope *scope);
/* All but its scope and its points. Quick changes with one @series, unless that is NULL, are undone as one.
 */
void rv_editor_change_stroke(RvEditor *self, const RvStroke *changed, gconstpointer series);

/* A box replaces all other prompts on its frame. */
void rv_editor_add_prompt(RvEditor *self, RvPrompt prompt);
/* Those on the present frame, unless they are all that the object has. */
gboolean rv_editor_can_forget_prompts(RvEditor *self);
void rv_editor_forget_prompts(RvEditor *self);

/* At the present frame. If the object has keys on frames, this makes one there. @value is of rv_shape_values.
 */
void rv_editor_set_shape(RvEditor *self, const RvParameter *value, float number);
/* The key on the present frame, or NULL. */
const RvShapeKey *rv_editor_get_key(RvEditor *self);
/* Adds that key or removes it. The values of the last one stay, for all frames. */
void rv_editor_toggle_key(RvEditor *self);
/* Of any object. It stops before the next key either way, and returns where it has come to. */
int rv_editor_move_key(RvEditor *self, int object, int from, int to);
void rv_editor_set_easing(RvEditor *self, RvEasing easing);
