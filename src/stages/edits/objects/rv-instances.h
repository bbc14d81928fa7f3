/* The objects in one frame. They are the details of "objects", "matting" and "shaping", each of which fills
 * in more. Their stacked layers have a channel for each instance. */
#pragma once

#include "rv-patch.h"
#include "rv-result.h"
#include "rv-shapes.h"

/* The uncertainty above which a frame is marked on the timeline. */
#define RV_UNSURE 0.35f

typedef struct {
    int id;
    float uncertainty; /* From 0 to 1. */
    RvShape shape;     /* From "shaping" on. */
    /* From "matting" on, or at once if it comes from a file. It has no image while the object is out of
     * sight. */
    RvPatch matte;
    RvImage *found; /* If the matte has been retouched: its alpha before that, on the small grid. */
} RvInstance;

/* How much of a pixel with that @alpha takes the object's depth. A pixel has only one, and halfway between
 * the two sides it would float on its own, unless the edge has been given a @feather. */
static inline float rv_share_of_depth(float alpha, float feather)
{
    return rv_mix(rv_smoothstep(0.35f, 0.65f, alpha), alpha, rv_smoothstep(0, 0.1f, feather));
}

/* Gives @result an array of RvInstance as its details, and returns that. It starts as a copy of those of
 * @earlier, unless that is NULL. */
GArray *rv_instances_add_to(RvResult *result, const RvResult *earlier);
/* NULL if @result is. */
const GArray *rv_instances_of(const RvResult *result);
/* The place among them of the object @id, or -1. */
int rv_instances_find(const RvResult *result, int id);
/* For a stacked layer of them, which has one empty channel if there are none. */
RvImage *rv_instances_new_stack(const GArray *instances, const RvImage *size);
