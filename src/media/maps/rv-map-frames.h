/* Depth made elsewhere, for a photo or for every frame of a video. */
#pragma once

#include "rv-map-file.h"
#include "rv-source.h"

/* What is called like @source in @folder, other than the file @taken, which may be NULL. NULL if nothing is.
 */
char *rv_map_find_namesake(const char *folder, const RvSource *source, const char *taken);
/* What @path, which the user has named, holds for @source. A file is itself. In a folder it is the map, the
 * video or the subfolder that is called like the source; or for a source with many frames, the folder. NULL
 * if there is none. */
char *rv_map_find(const char *path, const RvSource *source, GError **error);
/* The same for one frame: in a video's folder or pattern, that is one of the numbered files. The file need
 * not exist. */
char *rv_map_find_frame(const char *path, const RvSource *source, int frame, GError **error);

/* That frame's map as its file has it. Errors name the file. */
gboolean rv_map_read_stored_frame(const char *path, const RvSource *source, int frame, RvStoredMap *map,
                                  GError **error);

typedef struct {
    const char *path;
    RvDepthIs holds;    /* If unsaid, it is nearness unless the file says otherwise. */
    gboolean flips;     /* Swaps near and far in a map of nearness. */
    gboolean stretches; /* Takes a map of any shape. */
} RvMapRequest;

/* Nearness from 0 to 1, with NaN in a sensor's holes. Distances, and other values outside 0 to 1, are
 * stretched to that range, which is one for a whole video. Errors name the file. */
RvImage *rv_map_read_frame(const RvMapRequest *request, const RvSource *source, int frame, GError **error);
/* Adds to @key every file that this would read, without reading any. Fails if the frame's own is not there.
 */
gboolean rv_map_add_to_key(const RvMapRequest *request, const RvSource *source, int frame, RvKey *key,
                           GError **error);
