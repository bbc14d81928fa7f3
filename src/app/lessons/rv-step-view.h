/* Between a step of a lesson and what a window shows. */
#pragma once

#include "rv-compare-bar.h"
#include "rv-lesson.h"

/* The step's layers, its way of looking and its panel. Unless @is_revealed, the plain picture alone. */
void rv_step_show(const RvLessonStep *step, gboolean is_revealed, RvViewer *viewer,
                  RvCompareBar *compare_bar);
/* The way back: fills in those parts of @step. */
void rv_step_take_view(RvLessonStep *step, RvViewer *viewer, RvCompareBar *compare_bar);
