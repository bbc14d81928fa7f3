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
    const RvPicture *rgb; /* With a plate: the picture, interleaved. */
    /* Optional: writing to lay before everything, and its place. */
    const RvPicture *caption;
    int caption_x, caption_y;
} RvStereoPair;

/* The share of the parallax that row @y of @height gets. */
float rv_rig_share(const RvRig *rig, int y, int height);

/* One thread's memory for a row of the pair, which is read once for both eyes. */
typedef struct RvEyeRows RvEyeRows;

/* One serves this many rows, so that making it costs little. */
enum { RV_EYE_BAND = 32 };

/* @pair must outlive it. */
RvEyeRows *rv_eye_rows_new(const RvStereoPair *pair);
void rv_eye_rows_free(RvEyeRows *rows);
/* Row @y as that eye sees it, unpacked. */
void rv_eye_rows_view(RvEyeRows *rows, RvEye eye, int y, const RvViewRow *view);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvEyeRows, rv_eye_rows_free)

enum { RV_EYE_ORIGIN, RV_EYE_HOLES };

/* Two channels: the column of the source that each pixel of the view shows, and 1 where it was filled. */
RvImage *rv_eye_trace(const RvStereoPair *pair, RvEye eye);
