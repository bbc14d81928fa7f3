#include "rv-recoder.h"

#include "rv-channels.h"
#include "rv-filter-chain.h"

enum { BITS_PER_CHANNEL = 96000, LARGEST_SUBTITLE = 1 << 16 };

struct RvRecoder {
    AVFormatContext *output;
    AVStream *stream;
    AVCodecContext *decoder, *encoder;
    RvFilterChain chain;
    char *filters;
    gint64 next_time;
    int lost;
};

void rv_recoder_free(RvRecoder *recoder)
{
    avcodec_free_context(&recoder->decoder);
    avcodec_free_context(&recoder->encoder);
    rv_filter_chain_close(&recoder->chain);
    g_free(recoder->filters);
    g_free(recoder);
}

static void suit_sound(AVCodecContext *encoder, const AVCodecContext *decoder)
{
    const gboolean keeps_rate = encoder->codec_id == AV_CODEC_ID_FLAC ||
                                (encoder->codec_id == AV_CODEC_ID_AAC && decoder->sample_rate == 44100);
    rv_channels_choose(&encoder->ch_layout, &decoder->ch_layout, encoder->codec_id);
    encoder->sample_rate = keeps_rate ? decoder->sample_rate : 48000;
    if (encoder->codec_id == AV_CODEC_ID_FLAC)
        encoder->sample_fmt = AV_SAMPLE_FMT_S32;
    else if (encoder->codec_id == AV_CODEC_ID_AAC)
        encoder->sample_fmt = AV_SAMPLE_FMT_FLTP;
    else
        encoder->sample_fmt = AV_SAMPLE_FMT_FLT;
    encoder->time_base = (AVRational){1, encoder->sample_rate};
    encoder->bit_rate = BITS_PER_CHANNEL * encoder->ch_layout.nb_channels;
}

static void suit_subtitles(AVCodecContext *encoder, const AVCodecContext *decoder)
{
    encoder->time_base = (AVRational){1, 1000};
    encoder->subtitle_header =
        (uint8_t *)av_strndup((const char *)decoder->subtitle_header, decoder->subtitle_header_size);
    encoder->subtitle_header_size = decoder->subtitle_header_size;
}

RvRecoder *rv_recoder_new(const AVStream *track, const char *encoder, AVFormatContext *output,
                          AVStream **stream)
{
    RvRecoder *recoder = g_new(RvRecoder, 1);
    *recoder = (RvRecoder){.output = output,
                           .decoder = avcodec_alloc_context3(avcodec_find_decoder(track->codecpar->codec_id)),
                           .encoder = avcodec_alloc_context3(avcodec_find_encoder_by_name(encoder))};
    avcodec_parameters_to_context(recoder->decoder, track->codecpar);
    recoder->decoder->pkt_timebase = track->time_base;
    if (avcodec_open2(recoder->decoder, NULL, NULL) >= 0) {
        (track->codecpar->codec_type == AVMEDIA_TYPE_AUDIO ? suit_sound : suit_subtitles)(recoder->encoder,
                                                                                          recoder->decoder);
        if (rv_av_add_encoded_stream(output, recoder->encoder, "", stream) >= 0) {
            recoder->stream = *stream;
            return recoder;
        }
    }
    rv_recoder_free(recoder);
    return NULL;
}

/* A broadcast may change from stereo to surround and back, so the filters follow the frames. */
static int follow_format(RvRecoder *recoder, AVFrame *frame)
{
    const AVCodecContext *encoder = recoder->encoder;
    char layout[256];
    g_autofree char *pan = rv_channels_filter(&frame->ch_layout, &encoder->ch_layout);
    av_channel_layout_describe(&frame->ch_layout, layout, sizeof layout);
    g_autofree char *filters = g_strdup_printf(
        "abuffer@in=time_base=%d/%d:sample_rate=%d:sample_fmt=%s:channel_layout='%s',aformat=fltp|dblp,%s,"
        "aresample=async=1:osf=%s:osr=%d:first_pts=",
        recoder->decoder->pkt_timebase.num, recoder->decoder->pkt_timebase.den, frame->sample_rate,
        av_get_sample_fmt_name(frame->format), layout, pan, av_get_sample_fmt_name(encoder->sample_fmt),
        encoder->sample_rate);
    if (g_strcmp0(filters, recoder->filters) == 0)
        return 0;
    g_free(recoder->filters);
    recoder->filters = g_steal_pointer(&filters);
    /* Silence fills the time since the last sound, and what overlaps it is cut. */
    g_autofree char *graph =
        g_strdup_printf("%s%" G_GINT64_FORMAT ",abuffersink@out", recoder->filters,
                        av_rescale(recoder->next_time, frame->sample_rate, encoder->sample_rate));
    const int status = rv_filter_graph_open(&recoder->chain, graph);
    if (status >= 0)
        av_buffersink_set_frame_size(recoder->chain.out, encoder->frame_size);
    return status;
}

static int filter_sound(RvRecoder *recoder, AVFrame *decoded)
{
    AVFrame *frame = av_frame_alloc();
    int status = av_buffersrc_add_frame(recoder->chain.in, decoded);
    while (status >= 0 && (status = av_buffersink_get_frame(recoder->chain.out, frame)) >= 0) {
        frame->pts = MAX(frame->pts, recoder->next_time);
        recoder->next_time = frame->pts + frame->nb_samples;
        status = rv_av_encode(recoder->output, recoder->stream, recoder->encoder, frame);
        av_frame_unref(frame);
    }
    av_frame_free(&frame);
    return status == AVERROR(EAGAIN) || status == AVERROR_EOF ? 0 : status;
}

static int recode_sound(RvRecoder *recoder, const AVPacket *packet)
{
    AVFrame *frame = av_frame_alloc();
    int status = 0;
    recoder->lost += avcodec_send_packet(recoder->decoder, packet) < 0;
    while (status >= 0 && avcodec_receive_frame(recoder->decoder, frame) >= 0 &&
           (status = follow_format(recoder, frame)) >= 0)
        status = filter_sound(recoder, frame);
    av_frame_free(&frame);
    if (!packet && status >= 0 && recoder->chain.graph)
        status = filter_sound(recoder, NULL);
    return packet || status < 0 ? status
                                : rv_av_encode(recoder->output, recoder->stream, recoder->encoder, NULL);
}

static int recode_subtitle(RvRecoder *recoder, AVPacket *packet)
{
    AVSubtitle subtitle = {0};
    int decoded = 0, status = 0;
    recoder->lost += avcodec_decode_subtitle2(recoder->decoder, &subtitle, &decoded, packet) < 0;
    AVPacket *text = av_packet_alloc();
    if (decoded && subtitle.num_rects > 0 && (status = av_new_packet(text, LARGEST_SUBTITLE)) >= 0) {
        const int size = avcodec_encode_subtitle(recoder->encoder, text->data, text->size, &subtitle);
        av_shrink_packet(text, MAX(size, 0));
        text->stream_index = recoder->stream->index;
        text->pts = packet->pts;
        text->duration = packet->duration;
        /* A caption comes out of its decoder only when it ends. */
        if (recoder->decoder->codec_id == AV_CODEC_ID_EIA_608) {
            text->pts = av_rescale_q(subtitle.pts, AV_TIME_BASE_Q, recoder->decoder->pkt_timebase);
            text->duration = av_rescale_q(subtitle.end_display_time, (AVRational){1, 1000},
                                          recoder->decoder->pkt_timebase);
        }
        av_packet_rescale_ts(text, recoder->decoder->pkt_timebase, recoder->stream->time_base);
        text->pts = text->dts = MAX(text->pts, recoder->next_time);
        recoder->next_time = text->pts + 1;
        recoder->lost += size < 0;
        status = size > 0 ? av_interleaved_write_frame(recoder->output, text) : 0;
    }
    av_packet_free(&text);
    avsubtitle_free(&subtitle);
    return status;
}

int rv_recoder_put(RvRecoder *recoder, AVPacket *packet)
{
    if (recoder->decoder->codec_type == AVMEDIA_TYPE_AUDIO)
        return recode_sound(recoder, packet);
    if (packet)
        return recode_subtitle(recoder, packet);
    return 0;
}

int rv_recoder_count_lost(const RvRecoder *recoder)
{
    return recoder->lost;
}
