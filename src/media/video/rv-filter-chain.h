/* FFmpeg's filters, with one way in and one way out. Functions return FFmpeg's status codes. */
#pragma once

#include <glib.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>

typedef struct {
    AVFilterGraph *graph; /* NULL while closed. */
    AVFilterContext *in, *out;
    int frame_kind[7]; /* The size, format, matrix and range of the frames that it takes. */
} RvFilterChain;

/* @description is the product's own text, never a user's. */
int rv_filter_chain_open(RvFilterChain *chain, const AVFrame *model, const char *description);
/* The same with its own ends, which are called "in" and "out". */
int rv_filter_graph_open(RvFilterChain *chain, const char *text);
/* Whether it is open, for frames like @frame. */
gboolean rv_filter_chain_takes(const RvFilterChain *chain, const AVFrame *frame);
/* Replaces @frame by what the filters make of it. */
int rv_filter_chain_run(RvFilterChain *chain, AVFrame *frame);
void rv_filter_chain_close(RvFilterChain *chain);
