/* Writing OpenEXR files. */
#pragma once

#include "rv-sample-format.h"

typedef struct RvPicture RvPicture;

typedef struct {
    char *name;
    const float *values;
    int step; /* From one pixel's value to the next. */
    gboolean is_half;
} RvExrPlane;

/* An array of RvExrPlane that owns their names. */
GArray *rv_exr_planes_new(void);
/* Adds the channels of @picture, which must hold linear floats, with @prefix before their names. */
void rv_exr_planes_add_picture(GArray *planes, const RvPicture *picture, const char *prefix,
                               gboolean with_alpha);

/* The place of a frame in its film. Zeroes are left out. */
typedef struct {
    int frames, seconds; /* The rate. */
    char timecode[24];
} RvExrTiming;

typedef struct {
    int left, top, right, bottom;
} RvExrMargins;

typedef struct {
    int width, height;     /* Of the display window. */
    RvExrMargins overscan; /* How far the planes reach past it. */
    const GArray *planes;
    /* The last but one part of a channel's name is its view. A name of one part is the left eye's. */
    gboolean has_views;
    RvChromaticities chromaticities;
    RvExrTiming timing;
} RvExrContents;

gboolean rv_exr_write(const RvExrContents *contents, const char *path, gboolean overwrite, GError **error);
