/* What the canvas shows: layers in a grid of cells that share one zoom and one pointer. */
#pragma once

#include "rv-gl-warp.h"
#include "rv-live-frame.h"

/* More would be too small to see. */
enum { RV_MOST_PANES = 96 };

typedef struct {
    RvLayer *layer; /* May be NULL. */
    const RvOutput *output;
    RvColourMap map;
    const char *title;      /* Interned, or NULL. */
    gboolean has_own_range; /* Its title gives it, and the legend no numbers. */
} RvPane;

typedef struct {
    RvPane panes[RV_MOST_PANES]; /* Row by row. The legend under the canvas describes the first. */
    int count, columns;
    double width, height; /* Of the whole picture at 100 %. */
    gboolean lies_over_photo;
    gboolean wipes;    /* Two panes share one cell, the first on the left. */
    float wipe;        /* Where they meet, from 0 to 1. */
    float relief;      /* If above 0, the first pane raises the photo by this much of its width. */
    RvWarping warping; /* If it has a nearness, the GPU makes the first pane's picture stereo. */
    RvLayer *wiggle;   /* If there is one, the canvas draws its views in place of the first pane's layer. */
} RvArrangement;

/* The layer to draw for the stereo picture of @live. Fills in @warping, whose nearness stays NULL unless the
 * GPU is to make the eyes. */
const RvLayer *rv_live_frame_stereo(const RvLiveFrame *live, const RvSettings *settings, RvWarping *warping);

/* References @layer, and paints it with its default map. */
void rv_arrangement_set(RvArrangement *arrangement, int index, const RvLayer *layer, const RvOutput *output,
                        const char *title);
void rv_arrangement_clear(RvArrangement *arrangement);
int rv_arrangement_count_rows(const RvArrangement *arrangement);
/* Whether this pane's colours stand for values in a way that no earlier pane's do. */
gboolean rv_arrangement_starts_scale(const RvArrangement *arrangement, int index);
