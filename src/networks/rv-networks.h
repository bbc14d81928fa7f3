/* Running the networks on a picture. Each is loaded on first use and kept. Any thread may call these. */
#pragma once

#include "rv-model-input.h"
#include "rv-models.h"

enum {
    RV_FEATURE_LAYERS = 4, /* DINOv2's layers 3, 6, 9 and 12, each after the final norm. */
    RV_FEATURE_WIDTH = 384,
    RV_FEWEST_PATCHES = 48,
    RV_DEFAULT_PATCHES = 588,
};

/* A pixel for each of about @patches patches, whatever the shape of @colour, and all the layers' channels. */
RvImage *rv_features(const RvImage *colour, int patches, GError **error);

/* Loads DINOv2 and the head, for a thread that has nothing else to do until the first picture is decoded. */
void rv_networks_preload(void);
/* The last RV_FEATURE_WIDTH channels of those. */
RvImage *rv_features_last_layer(const RvImage *features);

enum { RV_HEAD_LOG_ERROR, RV_HEAD_WAVERING, RV_HEAD_DISCORD };

typedef struct {
    RvImage *nearness; /* At 16 pixels a patch, with a mean near 0 and a deviation near 1. */
    /* At 4 pixels a patch: the logarithm of its expected absolute error, how far it wavers when features are
     * withheld, and how far its two opinions differ. */
    RvImage *doubts;
    float roll; /* The angle in radians by which the scene seems turned anticlockwise. */
} RvHeadAnswer;

/* The project's head. */
gboolean rv_head(const RvImage *features, const RvImage *colour, RvHeadAnswer *answer, GError **error);
void rv_head_answer_clear(RvHeadAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RvHeadAnswer, rv_head_answer_clear)

/* The nearness that one of the listed depth models gives, at its own size and scale. */
RvImage *rv_listed_model_depth(const RvModel *model, const RvImage *colour, GError **error);

/* Any ONNX model that maps a picture to one map, which comes at the model's own size and scale. Errors name
 * @path. */
RvImage *rv_depth_model(const char *path, RvModelInput input, const RvImage *colour, GError **error);
