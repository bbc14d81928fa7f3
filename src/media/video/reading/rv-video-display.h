/* From stored frames to what a player shows: square pixels, upright, in ordinary colours, and all of one
 * size. */
#pragma once

#include "rv-crop.h"

typedef struct {
    int width, height; /* As displayed. */
    const char *turn;  /* The filters that bring it upright. */
    gboolean sideways;
    double stretch;      /* How much wider than it is stored it is displayed. */
    double fixed_aspect; /* The shape of a pixel if the container says it for all frames, or 0. */
    double shape;        /* Width over height of the first frame, before it is turned. */
    gboolean keeps_alpha;
    RvMastering mastering;
    GAsyncQueue *idle_filters; /* Each thread that converts a frame takes its own. */
} RvVideoDisplay;

/* @first is the first frame after @crop, or NULL if that cannot be decoded. */
void rv_video_display_init(RvVideoDisplay *display, const AVFormatContext *container, const AVStream *video,
                           const RvCrop *crop, const AVFrame *first);
void rv_video_display_clear(RvVideoDisplay *display);

/* As a reader gives it. A frame of another shape than the first is fitted between black bars. Any thread may
 * call these. */
RvPicture *rv_video_display_apply(const RvVideoDisplay *display, const AVFrame *frame, GError **error);
/* The same as one channel at 16 bits, with its values as they are. */
RvImage *rv_video_display_map(const RvVideoDisplay *display, const AVFrame *frame, gboolean prefers_alpha,
                              GError **error);

/* Whether any of its pixels is transparent. */
gboolean rv_video_display_has_alpha(const RvVideoDisplay *display, const AVFrame *frame);
/* That of the own samples that such a picture carries. */
const RvSampleFormat *rv_video_display_format(const RvVideoDisplay *display, const AVFrame *frame);
