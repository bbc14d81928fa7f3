/* An artist's repairs to an object's matte. */
#pragma once

#include "rv-instances.h"

/* Paints the strokes among @marks, which may be NULL, that are the instance's. Then it grows and feathers the
 * matte as @shape says. If there is anything to do, the matte becomes plain alpha. @picture is the whole
 * frame, and @small that on the small grid. */
void rv_retouch_matte(RvInstance *instance, const RvShape *shape, const GArray *marks,
                      const RvPicture *picture, const RvPicture *small);
