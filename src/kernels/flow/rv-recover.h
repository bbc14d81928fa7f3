/* Finding again by their colour the thin things that the flow has lost. */
#pragma once

#include "rv-trusted-flow.h"

/* A key frame, as a frame near it sees it. */
typedef struct {
    const RvImage *colour, *nearness; /* The key frame's own, of one size. */
    RvImage *trusted_flow;            /* From the frame to it. */
} RvKeyView;

/* Lowers the trust of the trusted flow where it leads to another colour than the frame's own. */
void rv_uncertainty_by_colour(const RvImage *colour, const RvKeyView *key);

/* Where neither flow is trusted, or the two lead to different depths, @nearness becomes that of the pixels
 * nearby in the key frames whose colour is most alike. */
void rv_recover_by_colour(const RvImage *colour, const RvKeyView keys[2], float progress, RvImage *nearness);
