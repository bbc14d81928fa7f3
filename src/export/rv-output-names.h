/* Names for what is written. */
#pragma once

#include "rv-pipeline.h"

/* A name for each of the NULL-terminated @inputs, without an ending: its stem; where stems clash, its whole
 * name; where those clash too, numbered. */
GStrv rv_choose_output_names(const char *const *inputs);

/* What follows the stem of a stereo file, so that players know its layout. A picture needs that only if it
 * is a quilt, and otherwise gets "" unless @always. */
char *rv_stereo_name_ending(const RvSettings *settings, const RvSource *source, gboolean always);
