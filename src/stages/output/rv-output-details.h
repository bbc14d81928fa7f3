/* What the last stages pass on beside their pixels. */
#pragma once

#include "rv-eye.h"
#include "rv-plan.h"
#include "rv-settings.h"

/* The layer that a step of "depth" enlarges. It has no stage if a finished map is given. */
RvLayerId rv_depth_find_estimate(const RvStep *depth);

/* The output "stereo.wiggle" holds this many views, one above the other, each of at most about this size. */
enum { RV_WIGGLE_VIEWS = 11, RV_WIGGLE_PIXELS = 1200000 };

/* One such view, in sRGB. @viewpoint runs from -1, the leftmost, to 1. */
RvPicture *rv_stereo_wiggle_view(RvStereoPair pair, float viewpoint);

/* The part between the bars, which is all that the stereo stage may move. NULL stands for the whole. */
const RvRect *rv_depth_place_of(const RvResult *depth);
/* Whether it is a title card, which lies on the screen. */
gboolean rv_depth_is_flat(const RvResult *depth);
/* Whether a finished map takes the place of the estimate. */
gboolean rv_depth_is_given(const RvSettings *settings, const RvSource *source);

/* The size at which the plate is made, and other frames are looked at, for views of that @size. */
void rv_choose_plate_size(const RvSource *source, RvExtent *size);

/* The details of "fill". NULL if @fill is. */
const RvPlate *rv_plate_of(const RvResult *fill);

/* The outputs of "glimpse". */
enum { RV_GLIMPSE_COVER, RV_GLIMPSE_PICTURE };

/* The interleaved own samples of @picture, and @map, as far as they lie in @place. */
RvPicture *rv_picture_between_bars(const RvPicture *picture, const RvRect *place);
RvImage *rv_map_between_bars(const RvImage *map, const RvRect *place);

/* The details of "stereo". */
const RvRig *rv_stereo_rig_of(const RvResult *stereo);

/* The details of "convergence". */
typedef struct {
    float nearness; /* That the objects would have on the screen. */
    float strength; /* From 0 to 1, against stereo.convergence. */
    float spread;   /* The deviation of their nearness. */
} RvPull;

/* NULL if @convergence is. */
const RvPull *rv_convergence_pull_of(const RvResult *convergence);

typedef struct {
    float x, y; /* In fractions of the source. */
    float risk;
} RvRiskyPlace;

/* The details of "risk": the places most worth a look, the worst first. NULL if @risk is. */
const GArray *rv_risky_places_of(const RvResult *risk);
