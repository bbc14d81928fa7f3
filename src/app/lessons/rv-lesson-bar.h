/* Leads through a lesson. Hidden while there is none. */
#pragma once

#include "rv-lesson.h"
#include "rv-view-state.h"

#include <gtk/gtk.h>

#define RV_TYPE_LESSON_BAR (rv_lesson_bar_get_type())
G_DECLARE_FINAL_TYPE(RvLessonBar, rv_lesson_bar, RV, LESSON_BAR, GtkBox)

/* Scenes go into the document of @view, and are shown there. */
void rv_lesson_bar_bind(RvLessonBar *self, RvViewState *view);

/* A shipped lesson, or a local file. Any thread may call it. */
RvLesson *rv_lesson_load(GFile *file, GError **error);
/* NULL unless a lesson is open. */
GFile *rv_lesson_bar_get_file(RvLessonBar *self);
/* The open lesson's path, or for a shipped one its title as a file's name. */
char *rv_lesson_bar_suggest_name(RvLessonBar *self);
/* The step whose scene the document holds, as its sliders have set it, or NULL. It outlasts the lesson. */
const RvLessonStep *rv_lesson_bar_get_step(RvLessonBar *self);
/* Beside the pictures it is a column, and below them a strip. */
void rv_lesson_bar_set_wide(RvLessonBar *self, gboolean is_wide);
/* @file may be a resource. */
void rv_lesson_bar_open(RvLessonBar *self, GFile *file);
void rv_lesson_bar_step(RvLessonBar *self, int steps);
/* Whether a scene is on its way. */
gboolean rv_lesson_bar_is_busy(RvLessonBar *self);

/* Adds the product's own lessons to @menu. */
void rv_lessons_list(GMenu *menu);
