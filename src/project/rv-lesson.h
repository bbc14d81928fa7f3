/* Lessons: steps that each set up a rendered scene and say what to notice. docs/formats.md describes them. */
#pragma once

#include "rv-project.h"
#include "rv-scene.h"

#define RV_LESSON_ENDING "lesson"

typedef struct {
    char *text;
    RvSceneKind kind;
    guint32 seed;
    float travel, turn, blur; /* With travel or turn the scene is a video. */
    gboolean upside_down;
    const RvMethod *method;
    RvSettings *settings;
    RvLayerId layer, beside; /* The second's stage may be NULL. */
    char *panel;             /* May be NULL. */
} RvLessonStep;

typedef struct {
    char *title;
    GArray *steps;
} RvLesson;

/* @panels are the names that a step's panel may have. Errors name @path. */
RvLesson *rv_lesson_read(const char *path, const char *const *panels, GError **error);
/* The same from a file's contents. */
RvLesson *rv_lesson_parse(GBytes *bytes, const char *const *panels, GError **error);
void rv_lesson_free(RvLesson *lesson);

/* Renders the step's scene among the user's data, where a saved project finds it again, unless it is there,
 * and returns a project for it. */
RvProject *rv_lesson_step_prepare(const RvLessonStep *step, const RvProgress *progress, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvLesson, rv_lesson_free)
