/* From stored frames to what a player shows: progressive, square pixels, upright, sRGB. */
#pragma once

#include "rv-image.h"
#include "rv-video-index.h"

#include <libavfilter/avfilter.h>

typedef struct {
    AVFilterGraph *graph;
    AVFilterContext *in, *out;
} RvFilterChain;

/* @description is the product's own text, never a user's. Frames must be shaped like @model. */
int rv_filter_chain_open(RvFilterChain *chain, const AVFrame *model, const char *description);
/* The same with its own ends, which are called "in" and "out". */
int rv_filter_graph_open(RvFilterChain *chain, const char *text);
void rv_filter_chain_close(RvFilterChain *chain);

typedef struct {
    int width, height; /* As displayed. */
    const char *turn;  /* The filters that bring it upright. */
    gboolean sideways;
    gboolean rough; /* Small pictures that are only measured need no careful scaling. */
    RvFilterChain chain;
    int chain_fits[6]; /* The kind of frame that the chain was built for. */
} RvVideoLook;

void rv_video_look_init(RvVideoLook *look, AVFormatContext *container, AVStream *video);
void rv_video_look_clear(RvVideoLook *look);

/* Fills in the colour tags that @frame lacks. */
RvPicture *rv_video_look_apply(RvVideoLook *look, AVFrame *frame, GError **error);
/* The same as one channel at 16 bits. A look makes either pictures or maps. */
RvImage *rv_video_look_map(RvVideoLook *look, AVFrame *frame, GError **error);

gboolean rv_is_hdr(enum AVColorTransferCharacteristic transfer);
gboolean rv_stream_is_stereo(const AVStream *video);
/* Left view first: side by side, or else on top. */
void rv_stream_tag_stereo(AVStream *video, gboolean beside);
/* Newer FFmpegs copy it along with the codec's parameters. */
void rv_stream_forget_side_data(AVStream *video);
