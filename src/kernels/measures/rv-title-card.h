/* Recognising titles and credits that have no picture behind them. */
#pragma once

#include "rv-image.h"

/* Whether @colour is lines of thin marks, light or dark, on one plain colour. */
gboolean rv_looks_like_title_card(const RvImage *colour);
