#include "rv-video-index.h"

gboolean rv_fail_av(GError **error, int code)
{
    return rv_fail(error, RV_ERROR_FAILED, _("The video is truncated or damaged (%s)"), av_err2str(code));
}

static AVStream *largest_video(const AVFormatContext *container)
{
    AVStream *best = NULL;
    for (unsigned i = 0; i < container->nb_streams; i++) {
        AVStream *stream = container->streams[i];
        if (stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
            !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC) &&
            (!best || stream->codecpar->width > best->codecpar->width))
            best = stream;
    }
    return best;
}

static void explain_refusal(const char *address, int code, GError **error)
{
    const AVInputFormat *format = NULL;
    AVIOContext *bytes = NULL;
    if (avio_open(&bytes, address, AVIO_FLAG_READ) >= 0)
        av_probe_input_buffer2(bytes, &format, "", NULL, 0, 0);
    avio_closep(&bytes);
    if (format && av_match_name(format->name, "mp3,wav,flac,aac,aiff"))
        rv_fail(error, RV_ERROR_FAILED, _("This file has sound but no video"));
    else if (format && code != AVERROR(EINVAL))
        rv_fail_av(error, code);
    else
        rv_fail(error, RV_ERROR_FAILED, _("This is not a picture or a video in a known format"));
}

/* Readers skip what they cannot parse, and say so only in their log. */
static _Thread_local struct {
    const void *container;
    gboolean complained;
} watched;

static void note_log(void *speaker, int level, const char *format G_GNUC_UNUSED,
                     va_list arguments G_GNUC_UNUSED)
{
    watched.complained |= speaker && speaker == watched.container && level <= AV_LOG_ERROR;
}

static gpointer take_over_log(gpointer unused)
{
    av_log_set_callback(note_log);
    return unused;
}

void rv_av_take_over_log(void)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, take_over_log, NULL);
}

/* Probing decodes a frame, which must not happen to one past the limit. */
static int probe(AVFormatContext *container)
{
    const unsigned count = container->nb_streams;
    const AVStream *video = largest_video(container);
    if (video && (double)video->codecpar->width * video->codecpar->height > RV_MOST_FRAME_PIXELS)
        return AVERROR(ERANGE);
    g_autofree AVDictionary **options = g_new0(AVDictionary *, count);
    for (unsigned i = 0; i < count; i++)
        av_dict_set_int(&options[i], "max_pixels", (gint64)RV_MOST_FRAME_PIXELS, 0);
    const int status = avformat_find_stream_info(container, options);
    for (unsigned i = 0; i < count; i++)
        av_dict_free(&options[i]);
    return status;
}

AVFormatContext *rv_container_open(const char *path, AVStream **video, GError **error)
{
    rv_av_take_over_log();
    /* Playlists and concat scripts are left off the list because they name other files. */
    AVDictionary *options = NULL;
    av_dict_set(&options, "protocol_whitelist", "file", 0);
    av_dict_set(&options, "format_whitelist", "mov,matroska,avi,mpegts,mpeg,mpegvideo,flv,asf,ogg,gif,mxf,dv",
                0);
    av_dict_set(&options, "fflags", "+genpts", 0);
    g_autofree char *address = g_strconcat("file:", path, NULL);
    AVFormatContext *container = NULL;
    const int opened = avformat_open_input(&container, address, NULL, &options);
    av_dict_free(&options);
    if (opened < 0) {
        explain_refusal(address, opened, error);
        return NULL;
    }
    watched.container = container;
    watched.complained = FALSE;
    const int probed = probe(container);
    *video = largest_video(container);
    if (*video && (double)(*video)->codecpar->width * (*video)->codecpar->height > RV_MOST_FRAME_PIXELS)
        rv_fail(error, RV_ERROR_FAILED, _("The picture has %.0f megapixels; the limit is %.0f"),
                (double)(*video)->codecpar->width * (*video)->codecpar->height / 1e6,
                RV_MOST_FRAME_PIXELS / 1e6);
    else if (probed >= 0 && *video)
        return container;
    else if (probed < 0)
        rv_fail_av(error, probed);
    else
        rv_fail(error, RV_ERROR_FAILED, _("This file has sound but no video"));
    avformat_close_input(&container);
    return NULL;
}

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

static void note_packet(RvVideoIndex *index, const AVPacket *packet)
{
    GArray *keys = index->key_frames;
    if (packet->pts == AV_NOPTS_VALUE)
        index->seekable = FALSE;
    if (packet->flags & AV_PKT_FLAG_KEY) {
        if (keys->len > 0 && packet->pts <= g_array_index(keys, RvKeyFrame, keys->len - 1).shown)
            index->seekable = FALSE;
        const RvKeyFrame key = {packet->pts, packet->dts == AV_NOPTS_VALUE ? packet->pts : packet->dts};
        g_array_append_val(keys, key);
    }
    /* A recording may start in the middle of a group, and an edit list may hide frames. */
    if (keys->len > 0 && packet->pts >= g_array_index(keys, RvKeyFrame, 0).shown &&
        !(packet->flags & AV_PKT_FLAG_DISCARD))
        g_array_append_val(index->times, packet->pts);
}

static gboolean ends_early(const AVFormatContext *container, AVStream *video, gint64 packets,
                           double last_second)
{
    /* A whole GIF ends with an empty block, and nearly always a semicolon after it. */
    if (av_match_name("gif", container->iformat->name)) {
        avio_seek(container->pb, avio_size(container->pb) - 2, SEEK_SET);
        const unsigned ending = avio_rb16(container->pb);
        return ending != ';' && ending % 256 != 0;
    }
    if (av_match_name("mov", container->iformat->name))
        return packets < avformat_index_get_entries_count(video);
    if (!av_match_name("matroska", container->iformat->name) ||
        container->duration_estimation_method != AVFMT_DURATION_FROM_STREAM)
        return FALSE;
    const AVRational rate = video->avg_frame_rate;
    return last_second <
           (double)container->duration / AV_TIME_BASE - 0.1 - (rate.num > 0 ? 2 / av_q2d(rate) : 1);
}

/* AVI stores no display order and a program stream stamps only some frames. FFmpeg guesses the rest, and
 * after a jump it guesses differently. */
static gboolean has_true_timestamps(const AVFormatContext *container, const AVStream *video)
{
    const char *format = container->iformat->name;
    return !g_str_equal(format, "mpeg") && !(g_str_equal(format, "avi") && video->codecpar->video_delay > 0);
}

gboolean rv_video_index_read(RvVideoIndex *index, AVFormatContext *container, AVStream *video, GError **error)
{
    *index =
        (RvVideoIndex){g_array_new(FALSE, FALSE, sizeof(gint64)),
                       g_array_new(FALSE, FALSE, sizeof(RvKeyFrame)), has_true_timestamps(container, video)};
    AVPacket *packet = av_packet_alloc();
    gint64 packets = 0;
    double last_second = 0;
    gboolean last_is_partial = FALSE;
    int status;
    while ((status = av_read_frame(container, packet)) >= 0 && rv_check_not_cancelled(NULL)) {
        if (packet->pts != AV_NOPTS_VALUE)
            last_second = fmax(last_second, ((double)packet->pts + (double)packet->duration) *
                                                av_q2d(container->streams[packet->stream_index]->time_base));
        if (packet->stream_index == video->index) {
            packets++;
            last_is_partial = (packet->flags & AV_PKT_FLAG_CORRUPT) != 0;
            index->damaged |= last_is_partial;
            if (packet->pts != AV_NOPTS_VALUE && !(packet->flags & AV_PKT_FLAG_DISCARD))
                index->end = MAX(index->end, packet->pts + packet->duration);
            note_packet(index, packet);
        }
        av_packet_unref(packet);
    }
    av_packet_free(&packet);
    if (!rv_check_not_cancelled(error))
        return FALSE;
    if (last_is_partial || ends_early(container, video, packets, last_second))
        return rv_fail(error, RV_ERROR_FAILED, _("The video is truncated: it ends before its last frame"));
    if (status != AVERROR_EOF)
        return rv_fail_av(error, status);

    index->damaged |= watched.container == container && watched.complained;
    g_array_sort(index->times, compare_times);
    const gint64 *times = (const gint64 *)(gconstpointer)index->times->data;
    for (guint i = 1; i < index->times->len; i++)
        index->seekable &= times[i] != times[i - 1];
    index->seekable &= index->times->len > 0;
    return TRUE;
}

void rv_video_index_clear(RvVideoIndex *index)
{
    g_clear_pointer(&index->times, g_array_unref);
    g_clear_pointer(&index->key_frames, g_array_unref);
}
