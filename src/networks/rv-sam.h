/* The four parts of SAM 2.1 (Ravi et al., 2024). Each is loaded on first use. Any thread may call these. */
#pragma once

#include "rv-error.h"
#include "rv-image.h"

/* What the encoder makes of a picture: maps at a sixteenth, an eighth and a quarter of its size. */
enum { RV_SAM_FEATURES, RV_SAM_EIGHTH, RV_SAM_QUARTER, RV_SAM_MAPS };
enum { RV_SAM_POINTER_LENGTH = 256 };

/* @colour is squeezed to that size, whose sides are multiples of 32. The caller frees @maps, even after a
 * failure. */
gboolean rv_sam_encode(const RvImage *colour, int width, int height, RvImage *maps[RV_SAM_MAPS],
                       GError **error);

/* Starts loading the parts that only following needs. The caller joins the thread. */
GThread *rv_sam_preload_memory(void);

/* The network's own numbers. */
typedef enum { RV_SAM_OUTSIDE, RV_SAM_INSIDE, RV_SAM_TOP_LEFT, RV_SAM_BOTTOM_RIGHT } RvSamLabel;

typedef struct {
    float x, y; /* In fractions of the picture. */
    RvSamLabel label;
} RvSamPoint;

/* All of it is optional. */
typedef struct {
    const RvSamPoint *points; /* The corners of a box come first. */
    int n_points;
    const RvImage *reminded; /* From rv_sam_remind(). */
    const RvImage *hint;     /* The logits of a mask to be corrected, at any size. */
} RvSamPrompt;

/* The first mask answers a clear prompt. The others are for one that could mean a whole or its parts. */
enum { RV_SAM_MASKS = 4 };

typedef struct {
    RvImage *logits; /* A channel for each mask, at a quarter of the size. Above 0 on the object. */
    float scores[RV_SAM_MASKS]; /* The overlaps with the true mask that the network expects. */
    float presence;             /* A logit. Below 0 the object is hidden or gone, whatever the masks say. */
    float pointers[RV_SAM_MASKS][RV_SAM_POINTER_LENGTH];
} RvSamAnswer;

gboolean rv_sam_decode(RvImage *const maps[RV_SAM_MAPS], const RvSamPrompt *prompt, RvSamAnswer *answer,
                       GError **error);

/* What later frames are told of this one. A mask that the user has prompted is taken as certain. */
RvImage *rv_sam_memorise(const RvImage *features, const RvImage *logits, gboolean is_prompted,
                         gboolean is_present, GError **error);

typedef struct {
    const RvImage *memory;
    const float *pointer;
    int age; /* 0 for a prompted frame, and 1 for the latest of the others. */
} RvSamMemory;

/* @features, changed by what the @count memories say of the object. */
RvImage *rv_sam_remind(const RvImage *features, const RvSamMemory *memories, int count, GError **error);
