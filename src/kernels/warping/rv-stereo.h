/* Two views from a picture and its nearness, packed into one picture. Rows are made as they are needed,
 * so no whole view is ever held. */
#pragma once

#include "rv-anaglyph.h"
#include "rv-eye.h"

typedef enum {
    RV_PACK_ANAGLYPH,
    RV_PACK_BESIDE,
    RV_PACK_ABOVE,
    RV_PACK_ROWS,
    RV_PACK_ALONE,
} RvPacking;

typedef struct {
    RvPacking packing;
    RvEye first;     /* The view on the left, on top, in the even rows, behind the left glass, or alone. */
    gboolean halved; /* Each view is squeezed to half its width or height, rounded up. */
    RvGlasses glasses;
} RvLayout;

/* From the size of the source to that of each view as it is packed, and to that of the packed picture. */
void rv_layout_view_size(const RvLayout *layout, int *width, int *height);
void rv_layout_pack_size(const RvLayout *layout, int *width, int *height);

typedef enum {
    RV_STEREO_SRGB, /* rv_srgb8, which an anaglyph always has. */
    RV_STEREO_RGB,  /* The colours of the pair's picture, interleaved. */
    RV_STEREO_OWN,  /* The same as planes, if it has those. */
} RvStereoSamples;

/* Warps both views, straight into their places. */
RvPicture *rv_stereo_pack(const RvStereoPair *pair, const RvLayout *layout, RvStereoSamples samples);

/* @columns × @rows views of @width × @height pixels, from the left eye's at the bottom left to the right
 * eye's at the top right. */
RvPicture *rv_stereo_quilt(const RvStereoPair *pair, int columns, int rows, int width, int height,
                           gboolean in_srgb);
/* 1 where either view had to be filled. */
RvImage *rv_stereo_holes(const RvStereoPair *pair);
