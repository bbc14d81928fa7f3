/* What the user has set of the grade, for the video and for its shots, and the values that a frame gets from
 * that and from the automatic grade. */
#pragma once

#include "rv-comfort.h"
#include "rv-grade.h"
#include "rv-shot-keys.h"

typedef struct {
    RvShotKey video;
    GArray *keys; /* RvShotKey. */
    RvComfort limits;
    gboolean may_float; /* Whether the views may get a floating window unasked. */
} RvHandGrades;

/* For the frames from @first to @last. */
RvHandGrades *rv_hand_grades_new(const RvSettings *settings, int first, int last);
void rv_hand_grades_free(RvHandGrades *grades);
/* The numbers that rv_choose_framing() reads at @frame, which that @dissolve mixes. */
void rv_framing_add_to_key(const RvSettings *settings, int frame, RvSpan dissolve, RvKey *key);

typedef struct {
    float value;
    float share; /* Against the automatic value. It is 0 or 1, except between keys. */
} RvHandNumber;

RvHandNumber rv_hand_number_at(const RvHandGrades *grades, RvGradeNumber number, int frame);
/* FALSE, with the diagonal, if there is none. */
gboolean rv_hand_curve_at(const RvHandGrades *grades, int frame, RvCurve *curve);
/* The same for one frame alone. */
gboolean rv_find_hand_curve(const RvSettings *settings, int frame, RvCurve *curve);

/* The strength, the convergence and the floating window, in the units of their parameters. */
typedef struct {
    float strength, convergence, window[2];
} RvFraming;

/* The strength where nothing speaks for another. */
#define RV_USUAL_STRENGTH 2.0f

RvFraming rv_choose_framing(const RvHandGrades *grades, int frame, const RvAdvice *advice);
/* The same for one frame alone. */
RvFraming rv_framing_at(const RvSettings *settings, int frame, const RvAdvice *advice);

/* The rig that "stereo" has for that @framing of a flat source. @place is optional. */
RvRig rv_stereo_rig_for(const RvSettings *settings, RvFraming framing, const RvImage *nearness,
                        const RvRect *place);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvHandGrades, rv_hand_grades_free)
