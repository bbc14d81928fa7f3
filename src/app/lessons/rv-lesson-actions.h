/* A window's commands that write: a step from the present view, and the open lesson as a handout. */
#pragma once

#include "rv-job-bar.h"
#include "rv-lesson-bar.h"

typedef struct {
    GtkWindow *window; /* It is the action map too, and keeps the name of the lesson that is being written. */
    RvViewState *view;
    RvLessonBar *lesson_bar;
    RvJobBar *job_bar;
} RvLessonActions;

/* @actions must live as long as the window. */
void rv_lesson_actions_add(RvLessonActions *actions);
