/* The dialog in which a step's title, question and text are typed. */
#pragma once

#include "rv-lesson.h"

#include <adwaita.h>

/* It starts with the words of @step, which may be NULL, and has only Cancel for a response. */
AdwMessageDialog *rv_step_words_new(GtkWindow *parent, const char *heading, const char *body,
                                    const RvLessonStep *step);
/* Replaces those of @step. Without a text, it takes the layer's title. */
void rv_step_words_read(AdwMessageDialog *dialog, RvLessonStep *step);
