/* Changing a lesson's file. Its comments, and the steps that are not concerned, stay as they were typed. */
#pragma once

#include "rv-lesson.h"

typedef enum {
    RV_STEP_APPEND, /* The lesson is made if it is not there. */
    RV_STEP_REWORD,
    RV_STEP_REPLACE,
    RV_STEP_MOVE_EARLIER,
    RV_STEP_MOVE_LATER,
    RV_STEP_DELETE,
} RvStepAction;

typedef struct {
    RvStepAction action;
    guint index;              /* Of the step that is changed. */
    const RvLessonStep *step; /* For the first three: what is written. */
    RvKey revision;           /* Of the lesson that the index counts in. A new step needs none. */
} RvStepEdit;

/* Files from outside the lesson's folder are copied into it. @panels are as for rv_lesson_read(). */
gboolean rv_lesson_edit(const char *path, const RvStepEdit *edit, const char *const *panels, GError **error);
/* A whole new file, in the user's language, with copies of the pictures. */
gboolean rv_lesson_write(const RvLesson *lesson, const char *path, GError **error);
