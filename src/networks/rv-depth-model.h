/* Running any model that maps a picture to one map: Depth Anything, DPT-Large, or a user's ONNX file. */
#pragma once

#include "rv-graphs.h"
#include "rv-model-input.h"

typedef struct {
    RvGraph graph;
    RvModelInput input;
    int cell;                  /* Its sides are multiples of this many pixels. */
    int width, height;         /* Each is 0 unless the graph fixes it. */
    int own_side;              /* The shorter side of the pictures that it was made for. */
    const char *second_output; /* Interned: the name of the one most like an uncertainty, or NULL. */
    gboolean stays_on_processor;
} RvDepthModel;

/* As far as that is known without running it: in floats, and with a transformer's cells. @name is a listed
 * model's id, or else a path, and only then does @input count. */
RvDepthModel rv_depth_model_describe(const char *name, RvModelInput input);

/* Loads it, and fills in the sides that it fixes and its second output. Fails if it does not take a picture.
 */
gboolean rv_depth_model_read_sides(RvDepthModel *model, GError **error);

/* Whether an output of that name seems to be an uncertainty. */
gboolean rv_names_uncertainty(const char *name);

/* Frees the memory that it takes on the processor. */
void rv_depth_model_unload(const RvDepthModel *model);

/* Changes @width and @height, a picture's, to those of its input: about as many pixels as DINOv2 sees in
 * @patches, or with 0 of those the model's own size. */
void rv_depth_model_fit(const RvDepthModel *model, int patches, int *width, int *height);

/* @colour has a size that rv_depth_model_fit() gave. The map comes at the model's own size and scale. With
 * @uncertainty, that receives the second output, which must be a map too. */
RvImage *rv_depth_model_run(const RvDepthModel *model, const RvImage *colour, RvImage **uncertainty,
                            GError **error);
