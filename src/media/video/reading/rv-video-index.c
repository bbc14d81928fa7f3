#include "rv-video-index.h"

#include "rv-captions.h"
#include "rv-clock.h"
#include "rv-telemetry.h"

#include <math.h>

typedef struct {
    gint64 time, duration;
    int run;
} Stamp;

typedef struct {
    RvVideoIndex *index;
    AVFormatContext *container;
    AVStream *video;
    GArray *stamps;
    GArray *caption_runs; /* int: the clock's run of each pair. */
    gint64 packets;
    guint corrupt_packets;
    gboolean last_is_partial, last_is_stamped;
    double last_second; /* Of any track. */
} Reading;

/* Also for Stamps, which start with their time. */
static int compare_times(gconstpointer a, gconstpointer b)
{
    const gint64 first = *(const gint64 *)a, second = *(const gint64 *)b;
    return (first > second) - (first < second);
}

int rv_times_find(const GArray *times, gint64 time)
{
    guint place;
    return g_array_binary_search((GArray *)times, &time, compare_times, &place) ? (int)place : -1;
}

gboolean rv_packet_is_placeholder(const AVStream *video, const AVPacket *packet)
{
    /* MPEG-4 marks one with the header of a picture and nothing after it. */
    return packet->size == 0 || (video->codecpar->codec_id == AV_CODEC_ID_MPEG4 && packet->size <= 7 &&
                                 video->codecpar->video_delay == 0);
}

double rv_stream_interval(AVFormatContext *container, AVStream *video)
{
    const AVRational rate = av_guess_frame_rate(container, video, NULL);
    return rate.num > 0 && rate.den > 0 ? 1 / av_q2d(rate) : 0.04;
}

/* Newer FFmpegs hand over a GIF's last frame even if it lacks the empty block that ends it. */
static gboolean is_partial(const AVStream *video, const AVPacket *packet)
{
    const guint8 last = packet->data[packet->size - 1];
    return (packet->flags & AV_PKT_FLAG_CORRUPT) ||
           (video->codecpar->codec_id == AV_CODEC_ID_GIF && last != 0 && last != ';');
}

static void note_video_packet(Reading *reading, const AVPacket *packet, int run)
{
    RvVideoIndex *index = reading->index;
    GArray *keys = index->key_frames;
    reading->packets++;
    if (rv_packet_is_placeholder(reading->video, packet))
        return;
    rv_key_add(&index->content, packet->data, packet->size);
    reading->last_is_partial = is_partial(reading->video, packet);
    reading->corrupt_packets += reading->last_is_partial;
    index->partial_at = reading->last_is_partial ? packet->pos : -1;
    if (packet->pts == AV_NOPTS_VALUE)
        index->seekable = FALSE;
    if (packet->flags & AV_PKT_FLAG_KEY) {
        if (keys->len > 0 && packet->pts <= g_array_index(keys, RvKeyFrame, keys->len - 1).shown)
            index->seekable = FALSE;
        const RvKeyFrame key = {packet->pts, packet->dts == AV_NOPTS_VALUE ? packet->pts : packet->dts};
        g_array_append_val(keys, key);
    }
    /* A recording may start in the middle of a group, and an edit list may hide frames. */
    reading->last_is_stamped = keys->len > 0 && packet->pts >= g_array_index(keys, RvKeyFrame, 0).shown &&
                               !(packet->flags & AV_PKT_FLAG_DISCARD);
    rv_captions_take_packet(index->captions, packet, (double)packet->pts * av_q2d(reading->video->time_base));
    while (reading->caption_runs->len < index->captions->len)
        g_array_append_val(reading->caption_runs, run);
    if (reading->last_is_stamped)
        g_array_append_vals(reading->stamps, &(Stamp){packet->pts, packet->duration, run}, 1);
    else if (run > 0)
        index->seekable = FALSE;
}

static void note_packet(Reading *reading, const AVPacket *packet, int run)
{
    const AVStream *track = reading->container->streams[packet->stream_index];
    GArray *telemetry = reading->index->telemetry;
    if (packet->pts != AV_NOPTS_VALUE)
        reading->last_second = fmax(reading->last_second, ((double)packet->pts + (double)packet->duration) *
                                                              av_q2d(track->time_base));
    g_array_set_size(telemetry, reading->container->nb_streams);
    if (track == reading->video)
        note_video_packet(reading, packet, run);
    else if (track->codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE)
        rv_telemetry_count(&g_array_index(telemetry, RvTelemetry, track->index), track, packet);
}

static gboolean ends_early(const Reading *reading)
{
    const AVFormatContext *container = reading->container;
    const char *format = container->iformat->name;
    /* A whole GIF ends with an empty block, and nearly always a semicolon after it. */
    if (av_match_name("gif", format)) {
        avio_seek(container->pb, avio_size(container->pb) - 2, SEEK_SET);
        const unsigned ending = avio_rb16(container->pb);
        return ending != ';' && ending % 256 != 0;
    }
    if (av_match_name("apng", format)) {
        avio_seek(container->pb, avio_size(container->pb) - 8, SEEK_SET);
        return avio_rl32(container->pb) != MKTAG('I', 'E', 'N', 'D');
    }
    /* An AVI that was written to a pipe gives no size. */
    if (av_match_name("avi", format)) {
        avio_seek(container->pb, 4, SEEK_SET);
        const guint32 declared = avio_rl32(container->pb);
        return declared != G_MAXUINT32 && declared > avio_size(container->pb);
    }
    if (av_match_name("mov", format))
        return reading->packets < avformat_index_get_entries_count(reading->video);
    if (!av_match_name("matroska", format) ||
        container->duration_estimation_method != AVFMT_DURATION_FROM_STREAM)
        return FALSE;
    const AVRational rate = reading->video->avg_frame_rate;
    return reading->last_second <
           (double)container->duration / AV_TIME_BASE - 0.1 - (rate.num > 0 ? 2 / av_q2d(rate) : 1);
}

/* AVI stores no display order and a program stream stamps only some frames. FFmpeg guesses the rest, and
 * after a jump it guesses differently. */
static gboolean has_true_timestamps(const AVFormatContext *container, const AVStream *video)
{
    const char *format = container->iformat->name;
    return !g_str_equal(format, "mpeg") && !(g_str_equal(format, "avi") && video->codecpar->video_delay > 0);
}

static void list_frames(const Reading *reading)
{
    RvVideoIndex *index = reading->index;
    const guint count = reading->stamps->len;
    g_array_sort(reading->stamps, compare_times);
    const Stamp *stamps = (const Stamp *)(gconstpointer)reading->stamps->data;
    for (guint i = 1; i < count; i++)
        index->seekable &= stamps[i].time != stamps[i - 1].time && stamps[i].run >= stamps[i - 1].run;
    index->seekable &= count > 0;
    if (!index->seekable) {
        g_array_set_size(index->captions, 0);
        return;
    }
    for (guint i = 0; i < index->captions->len; i++)
        g_array_index(index->captions, RvCaptionPair, i).second +=
            g_array_index(index->shifts, double, g_array_index(reading->caption_runs, int, i));
    const double unit = av_q2d(reading->video->time_base);
    double second = 0;
    for (guint i = 0; i < count; i++) {
        second = (double)stamps[i].time * unit + g_array_index(index->shifts, double, stamps[i].run);
        g_array_append_val(index->times, stamps[i].time);
        g_array_append_val(index->seconds, second);
    }
    second += stamps[count - 1].duration > 0 ? (double)stamps[count - 1].duration * unit
                                             : rv_stream_interval(reading->container, reading->video);
    g_array_append_val(index->seconds, second);
}

static GArray *list_sounds(const AVFormatContext *container)
{
    GArray *sounds = g_array_new(FALSE, FALSE, sizeof(RvSoundTrack));
    for (unsigned i = 0; i < container->nb_streams; i++) {
        const AVStream *stream = container->streams[i];
        if (stream->codecpar->codec_type != AVMEDIA_TYPE_AUDIO || stream->codecpar->sample_rate <= 0)
            continue;
        const AVDictionaryEntry *title = av_dict_get(stream->metadata, "title", NULL, 0);
        const AVDictionaryEntry *language = av_dict_get(stream->metadata, "language", NULL, 0);
        const gboolean has_language = language && !g_str_equal(language->value, "und");
        RvSoundTrack track = {.stream = (int)i,
                              .is_default = (stream->disposition & AV_DISPOSITION_DEFAULT) != 0};
        g_snprintf(track.title, sizeof track.title, "%.50s%s(%.8s%s%s)", title ? title->value : "",
                   title ? " " : "", has_language ? language->value : "", has_language ? ", " : "",
                   avcodec_get_name(stream->codecpar->codec_id));
        g_array_append_val(sounds, track);
    }
    return sounds;
}

gboolean rv_video_index_read(RvVideoIndex *index, AVFormatContext *container, AVStream *video, GError **error)
{
    *index = (RvVideoIndex){.seekable = has_true_timestamps(container, video),
                            .times = g_array_new(FALSE, FALSE, sizeof(gint64)),
                            .key_frames = g_array_new(FALSE, FALSE, sizeof(RvKeyFrame)),
                            .seconds = g_array_new(FALSE, FALSE, sizeof(double)),
                            .telemetry = g_array_new(FALSE, TRUE, sizeof(RvTelemetry)),
                            .sounds = list_sounds(container),
                            .landmarks = g_array_new(FALSE, TRUE, sizeof(RvLandmark)),
                            .fingerprints = g_array_new(FALSE, FALSE, sizeof(RvKey)),
                            .captions = g_array_new(FALSE, FALSE, sizeof(RvCaptionPair)),
                            .start = container->start_time == AV_NOPTS_VALUE
                                         ? INFINITY
                                         : fmax((double)container->start_time / AV_TIME_BASE, 0),
                            .partial_at = -1};
    g_autoptr(GArray) caption_runs = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GArray) stamps = g_array_new(FALSE, FALSE, sizeof(Stamp));
    g_autoptr(RvClock) clock = rv_clock_new(container);
    Reading reading = {.index = index,
                       .container = container,
                       .video = video,
                       .stamps = stamps,
                       .caption_runs = caption_runs};
    AVPacket *packet = av_packet_alloc();
    int status;
    while ((status = av_read_frame(container, packet)) >= 0 && rv_check_not_cancelled(NULL)) {
        note_packet(&reading, packet, rv_clock_find_run(clock, packet));
        av_packet_unref(packet);
    }
    av_packet_free(&packet);
    if (!rv_check_not_cancelled(error))
        return FALSE;
    index->shifts = rv_clock_settle(clock);
    index->truncated = reading.last_is_partial || status != AVERROR_EOF || ends_early(&reading);
    /* Where two transport streams are joined, their counters do not go on, and a whole packet is called
     * corrupt. */
    index->damaged = reading.corrupt_packets >= index->shifts->len || rv_container_has_complained(container);
    if (reading.last_is_partial && reading.last_is_stamped)
        g_array_set_size(stamps, stamps->len - 1);
    list_frames(&reading);
    return TRUE;
}

void rv_video_index_copy(RvVideoIndex *index, const RvVideoIndex *from)
{
    *index = *from;
    GArray *arrays[] = {index->times,     index->key_frames,   index->seconds,
                        index->shifts,    index->telemetry,    index->sounds,
                        index->landmarks, index->fingerprints, index->captions};
    for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_ref(arrays[i]);
}

void rv_video_index_clear(RvVideoIndex *index)
{
    GArray **arrays[] = {&index->times,     &index->key_frames,   &index->seconds,
                         &index->shifts,    &index->telemetry,    &index->sounds,
                         &index->landmarks, &index->fingerprints, &index->captions};
    for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_clear_pointer(arrays[i], g_array_unref);
}
