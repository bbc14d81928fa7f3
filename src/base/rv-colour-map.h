/* Colours for numbers. The screen, thumbnails and exported layers all use these tables. */
#pragma once

#include <glib.h>

typedef enum {
    RV_MAP_GREY,
    RV_MAP_MAGMA,
    RV_MAP_VIRIDIS,
    RV_MAP_CIVIDIS,
    RV_MAP_DIVERGING,
    RV_MAP_LABELS, /* Entry n is the colour of label n. */
    RV_N_MAPS
} RvColourMap;

enum { RV_MAP_SIZE = 256 };

/* RV_MAP_SIZE sRGB colours of four bytes each. */
const guint8 *rv_colour_map(RvColourMap map);

/* Direction as hue and length as saturation; a length of 1 is fully saturated. layer.frag has its twin. */
void rv_vector_colour(float x, float y, guint8 *rgb);
