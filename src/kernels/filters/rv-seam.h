/* Making a map's left and right edges meet, as they do on a sphere. */
#pragma once

#include "rv-image.h"

/* In place. Each side takes half of the step between them, which spreads and fades on its way inwards. */
void rv_close_seam(RvImage *map);
