/* A video's frames by number. A frame is the same whether it was sought or reached in order. */
#pragma once

#include "rv-error.h"
#include "rv-image.h"

typedef struct RvVideo RvVideo;

typedef struct {
    int width, height; /* As displayed. */
    int frames;
} RvExtent;

RvVideo *rv_video_open(const char *path, RvExtent *extent, GError **error);
void rv_video_free(RvVideo *video);

/* One thread at a time. */
RvPicture *rv_video_frame(RvVideo *video, int number, GError **error);

/* Seconds since the first frame. Any thread may ask. */
double rv_video_time(const RvVideo *video, int number);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvVideo, rv_video_free)
