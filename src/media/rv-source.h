/* What is being converted: a photo or a video. Any thread may use one. */
#pragma once

#include "rv-key.h"
#include "rv-video.h"

enum { RV_GLIMPSES = 96 };

typedef struct {
    char *path; /* Absolute; NULL for a picture made in memory. */
    RvExtent extent;
    gboolean is_video;
    RvKey key;

    /*< private >*/
    RvPicture *still;
    GMutex video_lock; /* Guards the rest. */
    /* Steady depth reads far ahead of the frame being made, so two readers keep their places. */
    RvVideo *video, *second, *last_used;
    RvVideo *glimpser;
    struct {
        int number;
        RvPicture *picture;
    } glimpses[RV_GLIMPSES];
} RvSource;

/* Goes by the file's content, not its name. Errors name @path. */
RvSource *rv_source_open(const char *path, GError **error);
RvSource *rv_source_new_for_picture(const RvPicture *picture);
RvSource *rv_source_ref(const RvSource *source);
void rv_source_unref(RvSource *source);

RvPicture *rv_source_frame(RvSource *source, int number, GError **error);
/* A small copy of a video's frame, which is quick to get. */
RvPicture *rv_source_glimpse(RvSource *source, int number, GError **error);
/* Seconds since the first frame; one past the last gives the length. */
double rv_source_time(const RvSource *source, int number);
/* Fails if the file has gone or been changed since it was opened. */
gboolean rv_source_check_unchanged(const RvSource *source, GError **error);
/* Fails with RV_ERROR_DOUBTFUL if the frames read so far are damaged, or tagged as stereo. */
gboolean rv_source_check_plain(RvSource *source, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvSource, rv_source_unref)
