/* What lies in front of an object and hides part of it, such as a branch. All maps are on one small grid. */
#pragma once

#include "rv-image.h"

/* In nearness: a cover stays at least this far in front, or as far as it was. */
#define RV_COVER_GAP 0.05f

/* Beside the outline, by how much a cover is nearer than the object, and elsewhere 0. NULL if nothing covers
 * it. @distance is that to the outline, positive inside, and @front the object's depth, continued from up to
 * @reach inside. */
RvImage *rv_find_covers(const RvImage *depth, const RvImage *distance, const RvImage *front, float reach);

/* @alpha, with the gaps closed that covers of up to twice @reach cut into it. */
RvImage *rv_complete_silhouette(const RvImage *alpha, const RvImage *depth, const RvImage *front,
                                const RvImage *covers, float reach);

/* A network blurs a thin cover into the object. So what lies in those gaps is a cover too, unless it has the
 * background's depth, @back. */
void rv_add_blurred_covers(const RvImage *alpha, const RvImage *whole, const RvImage *depth,
                           const RvImage *back, RvImage *covers);

/* A cover's pixels are those that are nearer than its level. */
enum { RV_COVER_LIFT, RV_COVER_LEVEL };

/* @covers has those two channels where the object has come too close to a cover. This carries them on through
 * each cover, with the lift fading slowly, and a little past it. @inside is above a half on the object. */
void rv_spread_lifts(const RvImage *depth, const RvImage *inside, RvImage *covers);
