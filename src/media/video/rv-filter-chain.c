#include "rv-filter-chain.h"

#include "rv-container.h"

int rv_filter_graph_open(RvFilterChain *chain, const char *text)
{
    rv_av_take_over_log();
    rv_filter_chain_close(chain);
    chain->graph = avfilter_graph_alloc();
    int status = avfilter_graph_parse_ptr(chain->graph, text, NULL, NULL, NULL);
    if (status >= 0)
        status = avfilter_graph_config(chain->graph, NULL);
    if (status < 0) {
        rv_filter_chain_close(chain);
        return status;
    }
    for (unsigned i = 0; i < chain->graph->nb_filters; i++) {
        AVFilterContext *filter = chain->graph->filters[i];
        chain->in = g_str_has_suffix(filter->name, "@in") ? filter : chain->in;
        chain->out = g_str_has_suffix(filter->name, "@out") ? filter : chain->out;
    }
    return 0;
}

static void describe_kind(const AVFrame *frame, int kind[7])
{
    const int facts[] = {frame->width,
                         frame->height,
                         frame->format,
                         frame->colorspace,
                         frame->color_range,
                         frame->sample_aspect_ratio.num,
                         frame->sample_aspect_ratio.den};
    memcpy(kind, facts, sizeof facts);
}

int rv_filter_chain_open(RvFilterChain *chain, const AVFrame *model, const char *description)
{
    g_autoptr(GString) text = g_string_new(NULL);
    /* FFmpeg 7.1 gives every frame this aspect in place of its own. */
    g_string_printf(text,
                    "buffer@in=video_size=%dx%d:pix_fmt=%d:time_base=1/1:frame_rate=1/1:pixel_aspect=%d/%d",
                    model->width, model->height, model->format, model->sample_aspect_ratio.num,
                    MAX(model->sample_aspect_ratio.den, 1));
    /* From FFmpeg 7 on, filters settle these two before they see a frame. Earlier ones reject the options. */
#if LIBAVFILTER_VERSION_INT >= AV_VERSION_INT(9, 16, 100)
    g_string_append_printf(text, ":colorspace=%d:range=%d", model->colorspace, model->color_range);
#endif
    g_string_append_printf(text, ",%s,buffersink@out", description);
    describe_kind(model, chain->frame_kind);
    return rv_filter_graph_open(chain, text->str);
}

gboolean rv_filter_chain_takes(const RvFilterChain *chain, const AVFrame *frame)
{
    int kind[G_N_ELEMENTS(chain->frame_kind)];
    describe_kind(frame, kind);
    return chain->graph && memcmp(kind, chain->frame_kind, sizeof kind) == 0;
}

int rv_filter_chain_run(RvFilterChain *chain, AVFrame *frame)
{
    const int status = av_buffersrc_add_frame(chain->in, frame);
    return status < 0 ? status : av_buffersink_get_frame(chain->out, frame);
}

void rv_filter_chain_close(RvFilterChain *chain)
{
    avfilter_graph_free(&chain->graph);
}
