/* Taking what is hidden from other frames, which show it. */
#pragma once

#include "rv-plate.h"
#include "rv-resample.h"

/* In frames, and how many of those are looked at. */
enum { RV_FARTHEST_BORROWING = 8, RV_MOST_GLIMPSES = 6 };
enum { RV_COVER_STEPS = 64 };

/* A frame, as far as others need it for that. */
typedef struct {
    RvPicture *picture; /* Interleaved, at the plate's size. */
    RvImage *cover;     /* From rv_find_cover(). */
    int frames_later;   /* Than the plate's own frame. */
} RvGlimpse;

/* The frames around the plate's own. It holds a reference to each image and picture. */
typedef struct {
    RvGlimpse glimpses[RV_MOST_GLIMPSES]; /* In the order in which they are asked. */
    int count;
    /* From each frame to the next on the way to those, as rv_relative_flow() gives them. */
    RvImage *back[RV_FARTHEST_BORROWING], *ahead[RV_FARTHEST_BORROWING];
    RvRegion region, flow_region; /* The parts of the source that the plate and the flows cover. */
    float to_cover[RV_COVER_STEPS +
                   1]; /* What the plate's nearness, at even steps, is in the covers. They are not graded. */
} RvLenders;

void rv_lenders_clear(RvLenders *lenders);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RvLenders, rv_lenders_clear)

/* A coarse map of the nearest thing within a few pixels, past which its soft outline does not reach. */
RvImage *rv_find_cover(const RvImage *nearness);

/* Each tile of the plate follows its own background into the other frames, so parallax does no harm. The
 * first that shows a cell clear of the foreground gives its colour, with the exposure matched. */
void rv_plate_borrow(RvPlateWork *work, const RvLenders *lenders);
