/* Leads through a lesson. Hidden while there is none.
 *
 * Signal: "moved" when another step is shown, or the lesson has closed. */
#pragma once

#include "rv-compare-bar.h"
#include "rv-lesson-file.h"

#include <gtk/gtk.h>

#define RV_TYPE_LESSON_BAR (rv_lesson_bar_get_type())
G_DECLARE_FINAL_TYPE(RvLessonBar, rv_lesson_bar, RV, LESSON_BAR, GtkBox)

/* Scenes go into the document of @viewer, and are shown there. */
void rv_lesson_bar_bind(RvLessonBar *self, RvViewer *viewer, RvCompareBar *compare_bar);

/* NULL unless a lesson is open. */
GFile *rv_lesson_bar_get_file(RvLessonBar *self);
/* NULL likewise. @index receives the place of the step that it is at. */
const RvLesson *rv_lesson_bar_get_lesson(RvLessonBar *self, guint *index);
/* The open lesson's path, or for a shipped one its title as a file's name. */
char *rv_lesson_bar_suggest_name(RvLessonBar *self);
/* The step whose scene the document holds, as its sliders have set it, or NULL. It outlasts the lesson. */
const RvLessonStep *rv_lesson_bar_get_step(RvLessonBar *self);
/* Whether the step shows two pictures side by side, and nothing else. */
gboolean rv_lesson_bar_shows_pair(RvLessonBar *self);
/* Beside the pictures it is a column, and below them a strip. */
void rv_lesson_bar_set_wide(RvLessonBar *self, gboolean is_wide);
/* At that step, or its last. @file may be a resource. */
void rv_lesson_bar_open(RvLessonBar *self, GFile *file, guint index);
/* Forwards, a step that asks a question first gives its answer. */
void rv_lesson_bar_step(RvLessonBar *self, int steps);
/* Whether the step shows its answer, or asks nothing. */
gboolean rv_lesson_bar_is_revealed(RvLessonBar *self);
/* Whether a scene is on its way. */
gboolean rv_lesson_bar_is_busy(RvLessonBar *self);
