/* Running the built-in network on a picture. Its parts are loaded on first use and kept. Any thread may call
 * these. */
#pragma once

#include "rv-model-input.h"
#include "rv-models.h"

enum {
    RV_FEATURE_LAYERS = 4, /* DINOv2's layers 3, 6, 9 and 12, each after the final norm. */
    RV_FEATURE_WIDTH = 384,
    RV_PATCH_PIXELS = 14, /* Each way, as DINOv2 sees the picture, */
    RV_HEAD_PIXELS = 16,  /* and as the head does. */
    RV_FEWEST_PATCHES = 48,
    RV_DEFAULT_PATCHES = 588,
};

/* A pixel for each of about @patches patches, whatever the shape of @colour, and all the layers' channels. If
 * they are for the head, that is loaded meanwhile. */
RvImage *rv_features(const RvImage *colour, int patches, gboolean is_for_head, GError **error);
/* The last RV_FEATURE_WIDTH channels of those. */
RvImage *rv_features_last_layer(const RvImage *features);
/* From those too: how much each patch draws the eye, from 0 to 1. */
RvImage *rv_features_gaze(const RvImage *features);

/* Loads DINOv2, for a thread that has nothing else to do until the first picture is decoded. */
void rv_networks_preload(void);
/* Whether DINOv2 is known to run on a graphics card. */
gboolean rv_networks_are_on_card(void);

typedef struct {
    RvImage *nearness;  /* At 16 pixels a patch, with a mean near 0 and a deviation near 1. */
    RvImage *log_error; /* At 4 pixels a patch: the logarithm of its expected absolute error. */
    float roll;         /* The angle in radians by which the scene seems turned anticlockwise. */
} RvHeadAnswer;

/* The project's head. */
gboolean rv_head(const RvImage *features, const RvImage *colour, RvHeadAnswer *answer, GError **error);
void rv_head_answer_clear(RvHeadAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RvHeadAnswer, rv_head_answer_clear)
