/* The grades that single shots have been given by hand, as the text of stereo.shots. docs/formats.md gives
 * its grammar. */
#pragma once

#include "rv-curve.h"
#include "rv-pipeline.h"
#include "rv-shapes.h"

typedef enum {
    RV_STRENGTH,
    RV_CONVERGENCE,
    RV_ROUNDNESS,
    RV_WINDOW_LEFT,
    RV_WINDOW_RIGHT,
    RV_N_GRADE_NUMBERS
} RvGradeNumber;

/* The parameter that holds it for the whole video. */
RvSetting rv_grade_setting(RvGradeNumber number);

/* In place of a number: the whole video's counts. NaN is automatic. */
#define RV_INHERITED (-1.0f)

/* A shot has one of these with RV_EVERY_FRAME, or else one for each of its keys. */
typedef struct {
    int first, last, frame;
    float numbers[RV_N_GRADE_NUMBERS];
    RvCurve curve; /* The first key's holds for the shot. Without points, the video's does. */
} RvShotKey;

/* It inherits everything. */
RvShotKey rv_shot_key_new(int first, int last);

/* An array of RvShotKey, in order: those of the shots that reach into the frames from @first to @last. Fails
 * with RV_ERROR_USAGE. */
GArray *rv_shot_keys_parse(const char *text, int first, int last, GError **error);
/* Sorts them first. */
char *rv_shot_keys_format(GArray *keys);
/* Also refuses overlaps. */
gboolean rv_shot_keys_check(const char *text, GError **error);

/* The keys of the shot that holds @frame. Returns how many there are, and the place of the first. */
guint rv_shot_keys_find(const GArray *keys, int frame, guint *start);
