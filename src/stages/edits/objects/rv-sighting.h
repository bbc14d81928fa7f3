/* Asking the network where an object is in one frame. A sighting is a result with these details. */
#pragma once

#include "rv-object-list.h"
#include "rv-packed-mask.h"
#include "rv-run.h"
#include "rv-sam.h"

typedef struct {
    int frame;
    gboolean is_prompted;
    float uncertainty; /* From 0 to 1. */
    RvRect view; /* The part of the mask's picture that the network is shown when it follows the object. */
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
/* A result with the encoder's maps of the whole of @frame, which all prompts on it share. */
RvResult *rv_encode_frame(const RvRun *run, int frame, GError **error);

/* By the last of @count prompts on one frame, of which only the first may be a box. @before is the mask until
 * then, or NULL. A click that adds never takes anything from that, and one that takes away adds nothing. */
RvResult *rv_sight_by_prompts(const RvRun *run, const RvPrompt *prompts, int count, const RvImage *before,
                              GError **error);
/* By what it looked like in the NULL-terminated sightings @earlier. @picture is @frame at medium size. The
 * search starts around the mask @expected, and takes in the whole picture if that is empty or wrong. */
RvResult *rv_sight_by_memory(const RvRun *run, int frame, const RvPicture *picture, const RvImage *expected,
                             const RvResult *const *earlier, GError **error);

enum { RV_MOST_MEMORIES = 3 };
