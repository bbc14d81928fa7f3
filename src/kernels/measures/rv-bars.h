/* Finding the bars around one picture: black, or of any one colour. */
#pragma once

#include "rv-picture.h"

typedef enum { RV_PILLARS, RV_LETTERBOX, RV_N_BAR_PAIRS } RvBarPair;

/* For each pair, the thickness of the first and the second bar, as fractions of the picture. 0 for none. */
typedef struct {
    float thickness[RV_N_BAR_PAIRS][2];
} RvBars;

typedef struct {
    RvBars seen;                      /* Those whose inner edges show. */
    gboolean is_dark[RV_N_BAR_PAIRS]; /* Whether both sides have that colour, so that there may be bars all
                                         the same. */
} RvBarSighting;

/* @picture is in sRGB, or has planes. @black is how many levels a bar may differ from its colour. Subtitles
 * and logos in a bar do not count. */
RvBarSighting rv_bars_look(const RvPicture *picture, float black);
/* Whether nothing but writing lies where @bars has that pair. */
gboolean rv_bars_could_be(const RvPicture *picture, float black, const RvBars *bars, RvBarPair pair);
