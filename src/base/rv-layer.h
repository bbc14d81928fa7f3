/* A layer: pixels together with what they mean, ready to be shown. */
#pragma once

#include "rv-colour-map.h"
#include "rv-resample.h"

typedef enum {
    RV_KIND_COLOUR,
    RV_KIND_NEARNESS, /* 0 is far and 1 is near. */
    RV_KIND_VARIANCE,
    RV_KIND_WEIGHT, /* 0 to 1. */
    RV_KIND_MASK,   /* 0 to 1. */
    RV_KIND_VECTOR, /* Two channels. */
    RV_KIND_AMOUNT, /* Any other quantity from 0 up. */
    RV_KIND_SIGNED,
    RV_KIND_LABEL,    /* Small whole numbers that name something. */
    RV_KIND_FEATURES, /* Many channels; a layer shows their three principal components as colour. */
} RvKind;

typedef struct {
    RvKind kind;
    RvImage *image; /* Either this or the picture. Colour is always a picture, in sRGB. */
    RvPicture *picture;
    int width, height;
    RvRegion region;      /* The part of the source that it covers. */
    float low, high;      /* The values at the two ends of the colour map. */
    gboolean logarithmic; /* The map then spans three decades. */
} RvLayer;

/* What a value that is not a number is painted in. No colour map holds it. */
#define RV_NAN_COLOUR ((const guint8[]){255, 0, 255, 255})

/* References whichever of @image and @picture is given. */
RvLayer *rv_layer_new(RvKind kind, const RvImage *image, const RvPicture *picture, RvRegion region);
RvLayer *rv_layer_ref(const RvLayer *layer);
void rv_layer_unref(RvLayer *layer);

/* Drops the layer in @slot and references @layer, which may be NULL, there. */
void rv_layer_replace(RvLayer **slot, const RvLayer *layer);

/* At a place in fractions of the whole picture; NaN outside the layer. A picture's values are 0 to 255. */
float rv_layer_value_at(const RvLayer *layer, int channel, float x, float y);

/* The same pixels under another range. */
RvLayer *rv_layer_restyle(const RvLayer *layer, float low, float high, gboolean logarithmic);
/* Where @value lies along the colour map, from 0 to 1, and the way back. layer.frag has the first one's twin.
 */
float rv_layer_level_of(const RvLayer *layer, float value);
float rv_layer_value_of(const RvLayer *layer, float level);
/* One channel over the whole picture: a picture's luma, a vector's length, and NaN outside the layer. */
RvImage *rv_layer_flatten(const RvLayer *layer, int width, int height);
/* @layer minus @other, as a signed layer. */
RvLayer *rv_layer_difference(const RvLayer *layer, const RvLayer *other);

/* The colours that suit its kind. */
RvColourMap rv_layer_default_map(const RvLayer *layer);

/* The layer as it looks, in its place in a picture of that size. */
RvPicture *rv_layer_paint(const RvLayer *layer, RvColourMap map, int width, int height);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvLayer, rv_layer_unref)
