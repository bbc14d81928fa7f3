/* Finding pictures and their depth in the layouts that data sets come in. */
#pragma once

#include "rv-map-file.h"

typedef struct {
    char *name;
    char *picture;
    char *depth; /* NULL for a photo without a map. */
    int frame;   /* -1 unless the picture is a video. */
} RvPair;

/* Takes NULL too. */
void rv_pair_free(gpointer data);

/* RvPairs, by name, for the pictures in @folder: beside NAME_depth maps or Make3D's files, in a colour folder
 * beside a depth folder, or alone. With @depth_folder, the maps are there instead. MPO, JPS and PNS files
 * count only with @takes_stereo. */
GPtrArray *rv_pairs_find(const char *folder, const char *depth_folder, gboolean takes_stereo, GError **error);

/* RvPairs for a video NAME.ext, or all in a folder, whose frames' maps are NAME_depth/00000.png onwards.
 * Those of a single video may be in @depth_folder instead. */
GPtrArray *rv_pairs_find_frames(const char *path, const char *depth_folder, GError **error);

/* Whether the pair's depth file leaves open if white is near or far. */
gboolean rv_pair_is_ambiguous(const RvPair *pair);
/* Fails unless @map, read from the pair's depth file, has the shape of its picture. */
gboolean rv_pair_check_shape(const RvPair *pair, const RvImage *map, int width, int height, double stretch,
                             GError **error);

/* Fails with RV_ERROR_USAGE, asking which it is. */
gboolean rv_fail_ambiguous(const char *path, GError **error);

/* Nearness in any unit. A distance of 0 is unknown and becomes NaN; a nearness of 0 is the farthest. @white
 * is optional, and as in RvStoredMap. */
RvImage *rv_depth_file_read(const char *path, RvDepthIs depth_is, float *white, GError **error);
