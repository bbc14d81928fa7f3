/* ICC profiles, through Little CMS. */
#pragma once

#include "rv-sample-format.h"

/* Whether @profile is one of RGB that colours can be read through. */
gboolean rv_profile_is_usable_rgb(GBytes *profile);

/* With sRGB's curve, or a straight one. NULL if the points make no colour space. */
GBytes *rv_profile_new(const RvChromaticities *chromaticities, gboolean is_linear);

/* The format's own, or one that says what its primaries and its transfer do. NULL if none can. */
GBytes *rv_profile_for(const RvSampleFormat *format);

extern const RvChromaticities rv_bt709_chromaticities;
