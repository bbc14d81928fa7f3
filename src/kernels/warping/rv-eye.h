/* One eye's view of a picture and its nearness, a row at a time. */
#pragma once

#include "rv-plate.h"
#include "rv-resample.h"
#include "rv-warp.h"

typedef enum { RV_LEFT, RV_RIGHT } RvEye;

/* All that decides where pixels go. */
typedef struct {
    RvRect place;    /* Only this part is warped. */
    RvWarp warps[2]; /* By eye. */
    int window[2];   /* By eye: how many pixels are black at that eye's own side, which floats the window. */
    gboolean is_sphere; /* Rows are rings, and their parallax shrinks with them towards the poles. */
} RvRig;

typedef struct {
    const RvPicture *picture; /* In any format. */
    const RvImage *nearness;
    RvRig rig;
    const RvPlate *plate; /* Optional. It covers the rig's place. */
    /* Optional: writing to lay before everything, and its place. */
    const RvPicture *caption;
    int caption_x, caption_y;
} RvStereoPair;

/* The share of the parallax that row @y of @height gets. */
float rv_rig_share(const RvRig *rig, int y, int height);

/* Row @y, unpacked. */
void rv_eye_row(const RvStereoPair *pair, RvEye eye, int y, const RvViewRow *view);

enum { RV_EYE_ORIGIN, RV_EYE_HOLES };

/* Two channels: the column of the source that each pixel of the view shows, and 1 where it was filled. */
RvImage *rv_eye_trace(const RvStereoPair *pair, RvEye eye);
