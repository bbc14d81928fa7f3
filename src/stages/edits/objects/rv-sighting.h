/* Asking the network where an object is in one frame. A sighting is a result with these details. */
#pragma once

#include "rv-object-list.h"
#include "rv-packed-mask.h"
#include "rv-run.h"
#include "rv-sam.h"

typedef struct {
    int frame;
    gboolean is_prompted;
    float doubt; /* From 0 to 1. */
    float pointer[RV_SAM_POINTER_LENGTH];
    RvPackedMask mask;
} RvSighting;

extern const RvDetailsType rv_sighting_type;

static inline const RvSighting *rv_sighting_of(const RvResult *sighting)
{
    return rv_result_details(sighting, &rv_sighting_type);
}

static inline gboolean rv_sighting_is_empty(const RvResult *sighting)
{
    return rv_sighting_of(sighting)->mask.box.width == 0;
}

/* The plan() of a stage that uses the network. A missing model is never done without. */
gboolean rv_plan_using_sam(RvPlanning *planning, GError **error);
/* A result with the encoder's maps of @frame, which all objects share. @picture is that frame at medium size,
 * or NULL if the caller does not have it. */
RvResult *rv_encode_frame(const RvRun *run, int frame, const RvPicture *picture, GError **error);

/* By those of @prompts that lie on @frame. @hint, unless it is NULL, is the mask that they correct. */
RvResult *rv_sight_by_prompts(const RvRun *run, int frame, const GArray *prompts, const RvImage *hint,
                              GError **error);
/* By what it looked like in the NULL-terminated sightings @earlier. */
RvResult *rv_sight_by_memory(const RvRun *run, int frame, const RvPicture *picture,
                             const RvResult *const *earlier, GError **error);

enum { RV_MOST_MEMORIES = 3 };
