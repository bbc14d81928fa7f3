/* What trials on this machine have found. A verdict is a short text, under a key that stands for all that it
 * depends on. Any thread may call these. */
#pragma once

#include "rv-key.h"

/* NULL if there is none. It lasts as long as the program. */
const char *rv_verdict_find(RvKey key);

/* For later runs too. */
void rv_verdict_keep(RvKey key, const char *verdict);
/* For this run alone, because the fault may pass. */
void rv_verdict_keep_for_now(RvKey key, const char *verdict);
