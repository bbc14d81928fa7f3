/* Opening lessons: the user's own, and those that the program holds. */
#pragma once

#include "rv-lesson.h"

#include <gio/gio.h>

/* @file may be a resource. Any thread may call it. */
RvLesson *rv_lesson_load(GFile *file, GError **error);
/* Adds the product's own lessons to @menu. */
void rv_lessons_list(GMenu *menu);
