/* Numbered pictures as a video. */
#pragma once

#include "rv-reader.h"

/* @path is a folder or a pattern. If the rate is 0, it is the first frame's own, or else 24. @key receives
 * one for all its files. */
RvReader *rv_sequence_open(const char *path, RvSourceOptions options, RvKey *key, GError **error);

/* The pattern of the sequence that the picture at @path seems to be a frame of, or NULL. */
char *rv_sequence_around(const char *path);

/* Whether the file at @path is a frame, or a map, of the folder or pattern @series. */
gboolean rv_series_holds(const char *series, const char *path);
