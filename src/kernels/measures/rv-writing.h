/* Finding subtitles and titles in one picture: level lines of evenly bright letters. */
#pragma once

#include "rv-resample.h"

/* Sets @mask to 1 on them and on their outlines or boxes, and appends an RvRect for each block of lines to
 * @places. @green is that channel of the picture, which is full in white, yellow, green and cyan alike. */
void rv_find_writing(const RvImage *green, RvImage *mask, GArray *places);
