/* Colour profiles, through Little CMS. A profile that is damaged or does not suit the pixels is ignored. */
#pragma once

#include "rv-image.h"

/* Converts a picture with an RGB or a grey @profile to sRGB, in place. */
void rv_profile_apply(GBytes *profile, RvPicture *picture);
/* The same for a picture that holds Adobe's inverted CMYK. Returns whether it did. */
gboolean rv_profile_apply_to_inks(GBytes *profile, RvPicture *picture);
