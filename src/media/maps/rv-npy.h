/* NumPy's file of one array: a line of text, and then the numbers. */
#pragma once

#include "rv-error.h"
#include "rv-image.h"

#include <stdio.h>

/* An array with two axes that are longer than 1. Unsigned bytes and shorts are brought to 0…1, and @white
 * receives what they were divided by. */
RvImage *rv_npy_decode(GBytes *file, float *white, GError **error);
/* An RvWriteFunc for an RvImage: height × width, with a third axis if there are several channels. */
gboolean rv_npy_write(FILE *stream, const void *data, GError **error);
