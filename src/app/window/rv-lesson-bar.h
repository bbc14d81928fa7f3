/* Leads through a lesson. Hidden while there is none. */
#pragma once

#include "rv-view-state.h"

#include <gtk/gtk.h>

#define RV_TYPE_LESSON_BAR (rv_lesson_bar_get_type())
G_DECLARE_FINAL_TYPE(RvLessonBar, rv_lesson_bar, RV, LESSON_BAR, GtkBox)

/* Scenes go into the document of @view, and are shown there. */
void rv_lesson_bar_bind(RvLessonBar *self, RvViewState *view);

/* @file may be a resource. */
void rv_lesson_bar_open(RvLessonBar *self, GFile *file);
void rv_lesson_bar_step(RvLessonBar *self, int steps);
/* Whether a scene is on its way. */
gboolean rv_lesson_bar_is_busy(RvLessonBar *self);

/* Adds the product's own lessons to @menu. */
void rv_lessons_list(GMenu *menu);
