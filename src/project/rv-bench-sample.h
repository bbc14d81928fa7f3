/* One picture of a test set, its truth, and what a model says of it. */
#pragma once

#include "rv-evaluate.h"
#include "rv-pairs.h"
#include "rv-score.h"

/* Where a set is, and how to read it. */
typedef struct {
    char *path;         /* A folder or a video. */
    char *depth_folder; /* NULL if the truth lies with the pictures. */
    RvDepthIs depth_is;
    gboolean is_side_by_side; /* Pictures without a map hold both eyes, whatever their names. */
    double metric_scale;      /* As rv_compare() takes it. It is for other programs' maps alone. */
    int every;                /* Only one in this many pictures is taken. */
} RvTestSet;

/* What is scored: one of Relievo's methods, or another program's maps. */
typedef struct {
    char *name;
    RvSettings *settings;     /* NULL for maps. */
    char *maps, *uncertainty; /* Their folders. The second may be NULL. */
    RvDepthIs holds;
    RvUncertaintyIs uncertainty_is;
} RvPredictor;

/* Fails unless its folders are folders. */
gboolean rv_predictor_check(const RvPredictor *predictor, GError **error);

typedef struct {
    const RvTestSet *set;
    const RvPair *pair; /* Without a depth map, it is a stereo photo. */
    RvSource *source;
    int frame;
    RvTruth truth;
} RvSample;

/* The set's RvPairs that have a truth. @n_without receives how many pictures have none. */
GPtrArray *rv_test_set_list(const RvTestSet *set, guint *n_without, GError **error);

/* How to open the picture of one of those. */
RvSourceOptions rv_pair_source_options(const RvPair *pair);

/* @sample has its set. It may hold an earlier pair, whose video then stays open. */
gboolean rv_sample_open(RvSample *sample, const RvPair *pair, GError **error);
void rv_sample_clear(RvSample *sample);

/* The settings of a method for this sample. */
RvPlan *rv_sample_plan(const RvSample *sample, const RvSettings *settings);

/* The file of this sample among a model's maps in @folder. The truth itself comes last. */
char *rv_sample_find_map(const RvSample *sample, const char *folder, GError **error);

/* @evaluator is for a method. @seconds receives the time that it took, and NaN for maps. */
gboolean rv_sample_predict(const RvSample *sample, const RvPredictor *predictor, const RvEvaluator *evaluator,
                           RvPrediction *prediction, double *seconds, GError **error);
RvComparison rv_sample_compare(const RvSample *sample, const RvPredictor *predictor,
                               const RvPrediction *prediction);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RvSample, rv_sample_clear)
