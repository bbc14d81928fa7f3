/* Makes one video from pieces of encoded video, with the timing and all other tracks of their source. */
#pragma once

#include "rv-video-parts.h"

typedef struct {
    const RvSource *source;
    const GArray *pieces; /* In order, with no gaps. */
    RvPartKind kind;
    const RvProgress *progress;
    GPtrArray *notes; /* Receives a sentence on whatever is changed. */
} RvJoin;

/* Nothing is encoded again but tracks that the container cannot hold. The file is made under a hidden name in
 * the folder @scratch, which must be on the same disk, and appears whole or not at all. */
gboolean rv_video_join(const RvJoin *join, const char *scratch, const char *path, gboolean overwrite,
                       GError **error);
/* Marks the items of a source that a video in that container has too. */
void rv_video_join_mark(RvInventory *inventory, const RvContainer *container, gboolean tags_sphere);
