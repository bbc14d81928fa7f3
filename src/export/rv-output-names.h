/* Names for what is written. */
#pragma once

#include "rv-formats.h"

/* A name for each of the NULL-terminated @inputs, without an ending: its stem; where stems clash, its whole
 * name; where those clash too, numbered. */
GStrv rv_choose_output_names(const char *const *inputs);

/* What follows the stem of a file in @format. A quilt's tells its display how it is laid out. */
char *rv_output_suffix(const RvFormat *format, const RvSettings *settings, const RvSource *source);

/* Where one output of a batch goes. */
typedef struct {
    const char *folder;
    const char *ending;
    const RvFormat *format;
    gboolean is_terse; /* It has a suffix only where a player needs that: a stereo video, or a quilt. */
} RvDestination;

/* The path there for the input that has been given @name. */
char *rv_output_path(const RvDestination *destination, const char *name, const RvSettings *settings,
                     const RvSource *source);
