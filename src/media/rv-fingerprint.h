/* A short text by which a source is known again. Copying, retagging, resizing or encoding it anew keeps it;
 * another picture, a crop or another cut does not. */
#pragma once

#include "rv-source.h"

char *rv_fingerprint_take(RvSource *source, GError **error);
/* FALSE also for a text that is no fingerprint, or a frame that cannot be read. */
gboolean rv_fingerprint_matches(const char *fingerprint, RvSource *source);
