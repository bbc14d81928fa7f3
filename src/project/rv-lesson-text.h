/* A step as the lines of a lesson's file. */
#pragma once

#include "rv-lesson.h"

void rv_lesson_add_line(GString *text, const char *key, const char *value);
/* Its title, its question and its text. */
void rv_lesson_add_words(GString *text, const RvLessonStep *step);
/* All of it but its group's name. Files from outside @folder are copied into that. */
gboolean rv_lesson_add_step(GString *text, const RvLessonStep *step, const char *folder, GError **error);
