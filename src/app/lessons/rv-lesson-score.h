/* The result's correlation with the truth, in one line beside a lesson's text. */
#pragma once

#include "rv-preview.h"

#include <gtk/gtk.h>

/* @errors is that stage's result, or NULL while there is none. */
char *rv_lesson_score_describe(const RvResult *errors);
/* Keeps @label up to date while it is visible. */
void rv_lesson_score_bind(GtkLabel *label, RvPreview *preview);
