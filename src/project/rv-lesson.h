/* Lessons: steps that each set up a scene and say what to notice. docs/formats.md describes them. */
#pragma once

#include "rv-project.h"
#include "rv-scene.h"

#define RV_LESSON_ENDING "lesson"

enum { RV_MOST_STEPS = 200 };

/* What a step renders. With travel or turn it is a video. */
typedef struct {
    RvSceneKind kind;
    guint32 seed;
    float travel, turn, blur;
    RvStaging staging;
    gboolean upside_down;
} RvLessonScene;

/* The numbers of an RvLessonScene, by their keys. The last entry is empty. Their defaults are the steps by
 * which a slider moves. */
extern const RvParameter rv_scene_numbers[];
/* NULL if there is none. */
const RvParameter *rv_scene_number_find(const char *key);

static inline float *rv_scene_number(RvLessonScene *scene, const RvParameter *number)
{
    return &G_STRUCT_MEMBER(float, scene, number->offset);
}

/* How the canvas looks at a step's layers. */
typedef struct {
    const char *mode; /* Interned. NULL shows the layer alone, or beside the second. */
    float wipe;       /* From 0 to 1. */
    float zoom;       /* Screen pixels for each of the picture's. 0 fits it. */
    float centre[2];  /* In fractions of the picture. */
    float angles[2];  /* The relief's yaw and pitch, in degrees. */
} RvLessonView;

#define RV_PLAIN_LESSON_VIEW ((RvLessonView){.wipe = 0.5f, .centre = {0.5f, 0.5f}, .angles = {23, 7}})

typedef struct {
    char *title;    /* May be NULL. */
    char *question; /* If it is not NULL, the step first asks this over the plain picture. */
    char *text;
    RvLessonScene scene;
    char *picture; /* The teacher's own picture or video, in place of the scene, or NULL. */
    RvHolds holds; /* What that holds. */
    int frame;
    const RvMethod *method;
    RvSettings *settings;
    RvLayerId layer, beside; /* The second's stage may be NULL. */
    char *panel;             /* May be NULL. */
    gboolean shows_score;    /* C against the truth, under the text. */
    gboolean scores_order;   /* In place of C, the share of the outlines with the right side in front. */
    RvLessonView view;
    char **sliders; /* Keys of the scene and names of parameters. NULL asks for the whole inspector. */
} RvLessonStep;

typedef struct {
    char *title;
    GArray *steps;
    RvKey revision; /* Of the text that it was read from. */
} RvLesson;

/* @panels are the names that a step's panel may have. Errors name @path. */
RvLesson *rv_lesson_read(const char *path, const char *const *panels, GError **error);
/* The same from a file's contents. It can name only files within @folder, which may be NULL. */
RvLesson *rv_lesson_parse(GBytes *bytes, const char *folder, const char *const *panels, GError **error);
void rv_lesson_free(RvLesson *lesson);
/* Whether the file @path lies in or below @folder, once links are followed. */
gboolean rv_lesson_can_reach(const char *folder, const char *path);

void rv_lesson_step_copy(RvLessonStep *copy, const RvLessonStep *step);
void rv_lesson_step_clear(gpointer data);

/* Renders the step's scene, if it has one, among the user's data, where a saved project finds it again,
 * unless it is there, and returns a project for it. */
RvProject *rv_lesson_step_prepare(const RvLessonStep *step, const RvProgress *progress, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvLesson, rv_lesson_free)

/* What a step starts from: the method's settings, but with every cue at work beside the network. */
RvSettings *rv_lesson_settings(const RvMethod *method);
