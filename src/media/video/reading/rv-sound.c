#include "rv-sound.h"

#include "rv-clock.h"
#include "rv-filter-chain.h"
#include "rv-video-reader.h"

#include <libavcodec/avcodec.h>

/* Seconds. A track may lie this far from its pictures in the file, and a decoder needs a run-up. */
static const double interleaving = 1, run_up = 0.2;

struct RvSound {
    const RvVideo *video;
    AVFormatContext *container;
    AVStream *track;
    AVCodecContext *decoder;
    RvClock *clock; /* Only where timestamps jump. Such a file is read from its start. */
    RvFilterChain chain;
    char *kind;  /* Of the frames that the chain takes. */
    double zero; /* The container's time at which the reading began. */

    AVFrame *frame; /* Out of the chain. Its timestamp counts samples from there. */
    gint64 position;
    gboolean has_ended;
};

GStrv rv_sound_list_tracks(const RvSource *source, int *usual)
{
    const RvVideo *video = rv_video_of_reader(source->reader);
    const GArray *sounds = video ? rv_video_index(video)->sounds : NULL;
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    *usual = -1;
    for (guint i = 0; sounds && i < sounds->len; i++) {
        const RvSoundTrack *track = &g_array_index(sounds, RvSoundTrack, i);
        g_autofree char *title = g_utf8_make_valid(track->title, -1);
        g_autofree char *name = g_strdup_printf("%u  %s", i + 1, title);
        g_strv_builder_add(names, name);
        *usual = *usual < 0 && track->is_default ? (int)i : *usual;
    }
    *usual = MAX(*usual, 0);
    return g_strv_builder_end(names);
}

void rv_sound_free(RvSound *sound)
{
    av_frame_free(&sound->frame);
    rv_filter_chain_close(&sound->chain);
    g_clear_pointer(&sound->clock, rv_clock_free);
    avcodec_free_context(&sound->decoder);
    avformat_close_input(&sound->container);
    g_free(sound->kind);
    g_free(sound);
}

static void go_to_zero(RvSound *sound, const AVStream *pictures)
{
    const GArray *shifts = rv_video_index(sound->video)->shifts;
    if (shifts->len > 1)
        sound->clock = rv_clock_new(sound->container);
    else if (sound->zero - rv_video_start(sound->video) > 2 * interleaving)
        av_seek_frame(sound->container, pictures->index,
                      llround((sound->zero - interleaving) / av_q2d(pictures->time_base)),
                      AVSEEK_FLAG_BACKWARD);
}

RvSound *rv_sound_open(const RvSource *source, int track, double seconds)
{
    const RvVideo *video = rv_video_of_reader(source->reader);
    const GArray *sounds = video ? rv_video_index(video)->sounds : NULL;
    if (!sounds || (guint)track >= sounds->len)
        return NULL;
    const guint stream = (guint)g_array_index(sounds, RvSoundTrack, track).stream;
    g_autoptr(RvSound) sound = g_new(RvSound, 1);
    *sound = (RvSound){.video = video, .zero = rv_video_start(video) + seconds, .frame = av_frame_alloc()};
    AVStream *pictures;
    if (!(sound->container = rv_container_open(source->path, &pictures, NULL)) ||
        stream >= sound->container->nb_streams)
        return NULL;
    sound->track = sound->container->streams[stream];
    sound->track->discard = AVDISCARD_DEFAULT;
    sound->decoder = avcodec_alloc_context3(avcodec_find_decoder(sound->track->codecpar->codec_id));
    avcodec_parameters_to_context(sound->decoder, sound->track->codecpar);
    sound->decoder->pkt_timebase = sound->track->time_base;
    if (avcodec_open2(sound->decoder, NULL, NULL) < 0)
        return NULL;
    go_to_zero(sound, pictures);
    return g_steal_pointer(&sound);
}

/* A broadcast may change from stereo to surround and back, so the filters follow the frames. */
static int follow_format(RvSound *sound, AVFrame *frame)
{
    char layout[256];
    if (frame->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
        av_channel_layout_default(&frame->ch_layout, frame->ch_layout.nb_channels);
    av_channel_layout_describe(&frame->ch_layout, layout, sizeof layout);
    g_autofree char *kind =
        g_strdup_printf("sample_rate=%d:sample_fmt=%s:channel_layout='%s'", frame->sample_rate,
                        av_get_sample_fmt_name(frame->format), layout);
    if (g_strcmp0(kind, sound->kind) == 0)
        return 0;
    g_autofree char *graph =
        g_strdup_printf("abuffer@in=time_base=%d/"
                        "%d:%s,aresample=async=1:min_hard_comp=0.02:rematrix_maxval=1:osf=flt:osr=%d:ochl="
                        "stereo,abuffersink@out",
                        sound->track->time_base.num, sound->track->time_base.den, kind, RV_SOUND_RATE);
    g_free(sound->kind);
    sound->kind = g_steal_pointer(&kind);
    return rv_filter_graph_open(&sound->chain, graph);
}

/* FALSE at the end. What cannot be decoded leaves a gap. */
static gboolean send_packet(RvSound *sound)
{
    AVPacket *packet = av_packet_alloc();
    const gboolean has_read = rv_check_not_cancelled(NULL) && av_read_frame(sound->container, packet) >= 0;
    if (has_read && sound->clock)
        rv_clock_correct(sound->clock, rv_video_index(sound->video)->shifts, packet);
    if (has_read && packet->stream_index == sound->track->index) {
        const double unit = av_q2d(sound->track->time_base);
        const gboolean is_stamped = packet->pts != AV_NOPTS_VALUE;
        if (is_stamped)
            packet->pts = packet->dts = packet->pts - llround(sound->zero / unit);
        if (is_stamped ? (double)(packet->pts + packet->duration) * unit > -run_up
                       : sound->chain.graph != NULL)
            avcodec_send_packet(sound->decoder, packet);
    }
    av_packet_free(&packet);
    return has_read;
}

static gboolean take_frame(RvSound *sound)
{
    av_frame_unref(sound->frame);
    while (!sound->chain.graph || av_buffersink_get_frame(sound->chain.out, sound->frame) < 0) {
        if (avcodec_receive_frame(sound->decoder, sound->frame) < 0) {
            if (!send_packet(sound))
                return FALSE;
        } else if (follow_format(sound, sound->frame) < 0 ||
                   av_buffersrc_add_frame(sound->chain.in, sound->frame) < 0) {
            return FALSE;
        }
    }
    return TRUE;
}

void rv_sound_read(RvSound *sound, float *samples, int count)
{
    const gint64 first = sound->position, end = first + count;
    const AVFrame *frame = sound->frame;
    memset(samples, 0, sizeof *samples * RV_SOUND_CHANNELS * count);
    sound->position = end;
    for (; !sound->has_ended; sound->has_ended = !take_frame(sound)) {
        if (frame->nb_samples == 0 || frame->pts == AV_NOPTS_VALUE)
            continue;
        const gint64 from = MAX(frame->pts, first), to = MIN(frame->pts + frame->nb_samples, end);
        if (to > from)
            memcpy(samples + RV_SOUND_CHANNELS * (from - first),
                   (const float *)(const void *)frame->data[0] + RV_SOUND_CHANNELS * (from - frame->pts),
                   sizeof *samples * RV_SOUND_CHANNELS * (to - from));
        if (frame->pts + frame->nb_samples >= end)
            return;
    }
}
