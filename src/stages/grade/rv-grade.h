/* The automatic grade: what it knows of the depth, the curve that it makes of that, and its advice to the
 * stereo stage. */
#pragma once

#include "rv-output-details.h"
#include "rv-shots.h"

enum { RV_GRADE_BINS = 64 };

/* The details of "subject". Those of several frames can be averaged. */
typedef struct {
    float subject[RV_GRADE_BINS], picture[RV_GRADE_BINS]; /* Histograms of nearness, each with a sum of 1. */
    float scenery;                                        /* 1 for a landscape with no subject. */
    float edges[2];                                       /* By eye: as rv_edge_nearness() gives them. */
} RvDepthSummary;

const RvDepthSummary *rv_depth_summary_of(const RvResult *subject);
void rv_depth_summary_add(RvDepthSummary *sum, const RvDepthSummary *part, float weight);
/* Lets an artist's object take the subject's place, as far as it pulls. */
void rv_depth_summary_pull(RvDepthSummary *summary, const RvPull *pull);

/* The nearness of what that side of @place cuts. Less than a sixth of the side does not count, which spares
 * most of the ground. */
float rv_edge_nearness(const RvImage *nearness, RvRect place, RvEye side);

/* A rising curve from 0 to 1, at even steps. */
typedef struct {
    float values[RV_GRADE_BINS + 1];
} RvGradeCurve;

/* Returns the subject's nearness before the curve. At a @roundness of 0, the curve is straight. */
float rv_grade_curve_make(RvGradeCurve *curve, const RvDepthSummary *summary, float roundness);
float rv_grade_curve_at(const RvGradeCurve *curve, float nearness);
/* The nearness that the curve takes to @graded. */
float rv_grade_curve_undo(const RvGradeCurve *curve, float graded);
RvImage *rv_grade_curve_apply(const RvGradeCurve *curve, const RvImage *nearness);

/* What decides the automatic strength, convergence and window. All nearness here is that which is rendered.
 */
typedef struct {
    gboolean is_graded; /* If not, only the pull counts. */
    float range;        /* The share of the usual strength. */
    float subject, edges[2];
    RvPull pull;
    RvSpan dissolve; /* As in RvStretch. */
} RvAdvice;

/* The details of "grade". */
typedef struct {
    RvGradeCurve curve;
    RvAdvice advice;
    RvRect place;
} RvAutoGrade;

/* NULL if @grade is. */
const RvAutoGrade *rv_grade_of(const RvResult *grade);
/* The part between the bars, from whichever of the two is not NULL. NULL stands for the whole. */
const RvRect *rv_rendered_place(const RvResult *grade, const RvResult *depth);
/* From the results of "grade" and "convergence", either of which may be NULL. */
RvAdvice rv_advice_of(const RvResult *grade, const RvResult *convergence);

/* Whether the stage "grade" runs. */
gboolean rv_is_graded(const RvSettings *settings, const RvSource *source);
/* The layer from which the eyes are made: the graded depth, or else the depth. */
RvLayerId rv_rendered_depth(const RvPlan *plan);
