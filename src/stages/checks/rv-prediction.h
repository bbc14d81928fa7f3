/* A model's depth and uncertainty in its own terms, and what they come to as nearness. */
#pragma once

#include "rv-map-frames.h"
#include "rv-parameter.h"

typedef enum {
    RV_TWICE_DEVIATION, /* As Relievo writes its own. */
    RV_DEVIATION,
    RV_VARIANCE,
    RV_LOG_VARIANCE, /* The natural logarithm. */
    RV_CONFIDENCE,   /* Larger is surer. It orders the pixels, and says nothing of an error's size. */
} RvUncertaintyIs;

#define RV_UNCERTAINTY_CHOICES                                                                               \
    {"twice-deviation", N_("Twice the deviation")}, {"deviation", N_("Standard deviation")},                 \
        {"variance", N_("Variance")}, {"log-variance", N_("Logarithm of the variance")},                     \
    {                                                                                                        \
        "confidence", N_("Confidence")                                                                       \
    }

/* By RvUncertaintyIs. */
extern const RvChoice rv_uncertainty_meanings[];

typedef struct {
    RvImage *values; /* In the model's own unit. */
    gboolean is_distance;
    gboolean zero_is_sky;
    RvImage *uncertainty; /* In the same unit and at any size, or NULL. */
    RvUncertaintyIs uncertainty_is;
} RvPrediction;

void rv_prediction_clear(RvPrediction *prediction);

/* Files or folders, as rv_map_find() takes them. */
typedef struct {
    const char *maps;
    RvDepthIs holds;
    const char *uncertainty; /* NULL or empty if there is none. */
    RvUncertaintyIs uncertainty_is;
} RvPredictionFiles;

/* Whole numbers come as they are stored. Errors name the file. */
gboolean rv_prediction_read(const RvPredictionFiles *files, const RvSource *source, int frame,
                            RvPrediction *prediction, GError **error);

/* With NaN where it holds no usable number. */
RvImage *rv_prediction_nearness(const RvPrediction *prediction);
/* The standard deviation of that @nearness, at its size, with NaN where it is not known. A confidence gives
 * only something that grows as the deviation does. NULL without an uncertainty. */
RvImage *rv_prediction_deviation(const RvPrediction *prediction, const RvImage *nearness);

/* Gives the largest deviation to those that are not known. */
void rv_distrust_unknown(RvImage *deviation);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RvPrediction, rv_prediction_clear)
