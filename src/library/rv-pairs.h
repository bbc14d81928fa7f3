/* Finding pictures and their depth in the layouts that data sets come in. */
#pragma once

#include "rv-error.h"
#include "rv-image.h"

/* What the values of a depth map mean. An image file does not say. */
typedef enum { RV_DEPTH_UNSAID, RV_DEPTH_DISTANCE, RV_DEPTH_NEARNESS } RvDepthIs;

typedef struct {
    char *name;
    char *picture;
    char *depth; /* NULL for a photo without a map. */
    int frame;   /* -1 unless the picture is a video. */
} RvPair;

/* RvPairs, by name, for the pictures in @folder: beside NAME_depth maps or Make3D's files, in a colour folder
 * beside a depth folder, or alone. With @depth_folder, the maps are there instead. */
GPtrArray *rv_pairs_find(const char *folder, const char *depth_folder, GError **error);

/* RvPairs for a video NAME.ext, or all in a folder, whose frames' maps are NAME_depth/00000.png onwards. */
GPtrArray *rv_pairs_find_frames(const char *path, GError **error);

/* Whether the pair's depth file leaves open if white is near or far. */
gboolean rv_pair_is_ambiguous(const RvPair *pair);

/* Fails with RV_ERROR_USAGE, asking which it is. */
gboolean rv_fail_ambiguous(const char *path, GError **error);

/* Nearness in any unit. A distance of 0 is unknown and becomes NaN; a nearness of 0 is the farthest. */
RvImage *rv_depth_file_read(const char *path, RvDepthIs depth_is, GError **error);

/* In place, likewise. */
void rv_distance_to_nearness(RvImage *map);
