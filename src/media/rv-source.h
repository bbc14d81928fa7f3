/* What is being converted: a photo or a video. Any thread may use one. */
#pragma once

#include "rv-key.h"
#include "rv-video.h"

typedef struct {
    char *path; /* Absolute; NULL for a picture made in memory. */
    RvExtent extent;
    gboolean is_video;
    RvKey key;

    /*< private >*/
    RvPicture *still;
    RvVideo *video;
    GMutex video_lock;
} RvSource;

/* Goes by the file's content, not its name. Errors name @path. */
RvSource *rv_source_open(const char *path, GError **error);
RvSource *rv_source_new_for_picture(const RvPicture *picture);
RvSource *rv_source_ref(const RvSource *source);
void rv_source_unref(RvSource *source);

RvPicture *rv_source_frame(RvSource *source, int number, GError **error);
double rv_source_time(const RvSource *source, int number);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvSource, rv_source_unref)
