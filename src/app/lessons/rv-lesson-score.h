/* The line under a lesson's text that says how well the result matches the truth. */
#pragma once

#include "rv-preview.h"

#include <gtk/gtk.h>

/* By C, or with @by_order by the outlines. @errors may be NULL, while it is on its way. */
char *rv_lesson_score_describe(const RvResult *errors, gboolean by_order);
/* Keeps @label up to date while it is visible. */
void rv_lesson_score_bind(GtkLabel *label, RvPreview *preview);
void rv_lesson_score_set_by_order(GtkLabel *label, gboolean by_order);
