/* The window's actions that write lessons and handouts. */
#pragma once

#include "rv-job-bar.h"
#include "rv-lesson-bar.h"

typedef struct {
    GtkWindow *window;
    RvViewer *viewer;
    RvCompareBar *compare_bar;
    RvLessonBar *lesson_bar;
    RvJobBar *job_bar;
} RvLessonActions;

/* @actions must live as long as its window. */
void rv_lesson_actions_add(RvLessonActions *actions);
