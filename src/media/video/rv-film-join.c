#include "rv-film-join.h"

#include "rv-output-file.h"
#include "rv-side-tracks.h"
#include "rv-video-look.h"

#include <libavutil/pixdesc.h>
#include <libavutil/stereo3d.h>

/* No encoder here holds a frame back for longer. */
enum { MOST_REORDERED = 2 };

static void clear_piece(gpointer piece)
{
    g_free(((RvPiece *)piece)->path);
}

GArray *rv_pieces_new(void)
{
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(RvPiece));
    g_array_set_clear_func(pieces, clear_piece);
    return pieces;
}

/* The track's handler is the one free text that all four containers keep. */
static char *describe_part(int first, int last, const RvSource *source, const RvFilmLayout *layout)
{
    return g_strdup_printf("Relievo %s frames %d-%d of %d", layout->id, first, last, source->extent.frames);
}

gboolean rv_pieces_add_part(GArray *pieces, const char *path, const RvSource *source,
                            const RvFilmLayout **layout, GError **error)
{
    AVStream *video;
    AVFormatContext *container =
        rv_check_readable(path, error) ? rv_container_open(path, &video, error) : NULL;
    if (!container)
        return rv_blame(error, path);
    const AVDictionaryEntry *tag = av_dict_get(video->metadata, "handler_name", NULL, 0);
    g_autofree char *text = g_utf8_make_valid(tag ? tag->value : "", -1);
    g_auto(GStrv) words =
        g_regex_split_simple("^Relievo (\\S+) frames (\\d{1,9})-(\\d{1,9}) of (\\d{1,9})$", text, 0, 0);
    avformat_close_input(&container);
    if (g_strv_length(words) < 5)
        return rv_fail(error, RV_ERROR_FAILED, _("This is not a part that Relievo has written")) ||
               rv_blame(error, path);
    const RvFilmLayout *own = rv_film_layout_find(words[1]);
    if (g_ascii_strtoll(words[4], NULL, 10) != source->extent.frames || (*layout && own != *layout))
        return rv_fail(error, RV_ERROR_FAILED, _("This part is of another film or format")) ||
               rv_blame(error, path);
    *layout = own;
    g_array_append_vals(pieces,
                        &(RvPiece){g_strdup(path), (int)g_ascii_strtoll(words[2], NULL, 10),
                                   (int)g_ascii_strtoll(words[3], NULL, 10)},
                        1);
    return TRUE;
}

static int compare_pieces(gconstpointer a, gconstpointer b)
{
    return ((const RvPiece *)a)->first - ((const RvPiece *)b)->first;
}

gboolean rv_pieces_check_complete(GArray *pieces, const RvSource *source, GError **error)
{
    g_array_sort(pieces, compare_pieces);
    int next = 0;
    for (guint i = 0; i <= pieces->len; i++) {
        const RvPiece piece =
            i < pieces->len ? g_array_index(pieces, RvPiece, i) : (RvPiece){.first = source->extent.frames};
        if (piece.first > next)
            return rv_fail(error, RV_ERROR_FAILED, _("No part holds frames %d-%d"), next, piece.first - 1);
        if (piece.first < next || piece.last >= source->extent.frames)
            return rv_fail(error, RV_ERROR_FAILED, _("Two parts hold frame %d"), piece.first);
        next = MAX(piece.last + 1, next);
    }
    return TRUE;
}

typedef struct {
    const RvJoin *join;
    const RvContainer *container;
    int first, last;
    AVFormatContext *input, *output;
    AVStream *source_video, *video;
    RvSideTracks *tracks;
    double zero;
    gint64 *stamps; /* Of each frame from the first, and of the end. */
    int written, delay;
} Joining;

static double clock_at(const Joining *j, int frame)
{
    return rv_video_start(j->join->source->video) + rv_source_time(j->join->source, frame);
}

static RvTimeWindow choose_window(const Joining *j)
{
    const double start = clock_at(j, j->first),
                 end = j->last + 1 < j->join->source->extent.frames ? clock_at(j, j->last + 1) : INFINITY;
    /* Sound may begin before the first picture. */
    const double earliest =
        j->input->start_time == AV_NOPTS_VALUE ? start : fmax((double)j->input->start_time / AV_TIME_BASE, 0);
    return j->first > 0 ? (RvTimeWindow){start, start, end}
                        : (RvTimeWindow){fmin(start, earliest), -INFINITY, end};
}

static void tag_stereo(const Joining *j)
{
    const RvFilmLayout *layout = j->join->layout;
    const gboolean is_rows = layout->needs_chroma;
    if (g_str_equal(j->container->muxer, "matroska") ||
        (g_str_equal(j->container->muxer, "webm") && !is_rows)) {
        av_dict_set(&j->video->metadata, "stereo_mode", layout->stereo_mode, 0);
        /* Matroska's display size is that of one eye. */
        j->video->sample_aspect_ratio = j->video->codecpar->sample_aspect_ratio =
            (AVRational){layout->aspect[0], layout->aspect[1]};
    } else if (g_str_equal(j->container->muxer, "mp4") && !is_rows &&
               !g_str_equal(layout->stereo_mode, "right_left")) {
        rv_stream_tag_stereo(j->video, g_str_equal(layout->stereo_mode, "left_right"));
        j->output->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;
    }
}

static gboolean add_video(Joining *j, const AVCodecParameters *parameters, GError **error)
{
    j->video = avformat_new_stream(j->output, NULL);
    const RvCodec *codec = rv_codecs;
    while (codec->id && !g_str_equal(codec->id, avcodec_get_name(parameters->codec_id)))
        codec++;
    if (!codec->id || !rv_container_takes(j->container, codec))
        return rv_fail(error, RV_ERROR_FAILED, _("A .%s file takes these codecs: %s"), j->container->ending,
                       j->container->codecs);
    j->delay = codec->reorders ? MOST_REORDERED : 0;
    avcodec_parameters_copy(j->video->codecpar, parameters);
    rv_stream_forget_side_data(j->video);
    /* Apple's players want this tag on HEVC, and ProRes keeps its profile there. */
    j->video->codecpar->codec_tag =
        parameters->codec_id == AV_CODEC_ID_PRORES ? parameters->codec_tag
        : parameters->codec_id == AV_CODEC_ID_HEVC && !g_str_equal(j->container->muxer, "matroska")
            ? MKTAG('h', 'v', 'c', '1')
            : 0;
    j->video->sample_aspect_ratio = j->video->codecpar->sample_aspect_ratio = (AVRational){1, 1};
    j->video->time_base = j->source_video->time_base;
    j->video->avg_frame_rate = j->source_video->avg_frame_rate;
    j->video->disposition = AV_DISPOSITION_DEFAULT;
    g_autofree char *description = describe_part(j->first, j->last, j->join->source, j->join->layout);
    av_dict_set(&j->video->metadata, "handler_name", description, 0);
    if (j->join->tagged && j->join->layout->stereo_mode)
        tag_stereo(j);
    return TRUE;
}

static void note_lost_colour(const Joining *j, const AVCodecParameters *parameters)
{
    const AVCodecParameters *source = j->source_video->codecpar;
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(source->format);
    if (parameters->format == AV_PIX_FMT_GRAY16LE)
        return;
    if (rv_is_hdr(source->color_trc))
        g_ptr_array_add(j->join->notes, g_strdup(_("The HDR picture is tone-mapped to ordinary BT.709.")));
    else if (format && format->comp[0].depth > 8)
        g_ptr_array_add(j->join->notes,
                        g_strdup_printf(_("The picture's %d bits are reduced to 8."), format->comp[0].depth));
}

static gboolean start(Joining *j, const AVCodecParameters *parameters, GError **error)
{
    if (!add_video(j, parameters, error))
        return FALSE;
    note_lost_colour(j, parameters);
    const RvTimeWindow window = choose_window(j);
    j->zero = window.zero;
    j->tracks =
        rv_side_tracks_new(j->input, j->source_video, j->output, j->container, window, j->join->notes);
    /* Otherwise ten seconds of video would wait in memory for each subtitle. */
    j->output->max_interleave_delta = AV_TIME_BASE;
    AVDictionary *options = NULL;
    av_dict_set(&options, "movflags", "+faststart", 0);
    const int status = avformat_write_header(j->output, &options);
    av_dict_free(&options);

    j->stamps = g_new0(gint64, j->last - j->first + 2);
    for (int i = 0; i <= j->last - j->first + 1; i++)
        j->stamps[i] = MAX(llround((clock_at(j, j->first + i) - j->zero) / av_q2d(j->video->time_base)),
                           i ? j->stamps[i - 1] + 1 : 0);
    return rv_av_check_written(status, error);
}

static gboolean check_alike(const AVCodecParameters *a, const AVCodecParameters *b, GError **error)
{
    return (a->codec_id == b->codec_id && a->width == b->width && a->height == b->height &&
            a->format == b->format && a->extradata_size == b->extradata_size &&
            (!a->extradata || memcmp(a->extradata, b->extradata, a->extradata_size) == 0)) ||
           rv_fail(error, RV_ERROR_FAILED, _("This part is encoded differently from the first"));
}

/* A piece's own timestamps only give the order of its frames. */
static int write_frame(Joining *j, const RvPiece *piece, const GArray *times, AVPacket *packet)
{
    int rank = rv_times_find(times, packet->pts);
    if (rank < 0 || j->written > piece->last - j->first)
        return AVERROR_INVALIDDATA;
    rank += piece->first - j->first;
    const int turn = j->written++ - j->delay;
    packet->pts = j->stamps[rank];
    packet->duration = j->stamps[rank + 1] - j->stamps[rank];
    packet->dts = turn >= 0 ? j->stamps[turn] : j->stamps[0] + turn * (j->stamps[1] - j->stamps[0]);
    packet->stream_index = j->video->index;
    av_packet_free_side_data(packet);
    rv_progress_report(j->join->progress, _("Joining"), (double)j->written / (j->last - j->first + 1));
    const int status = rv_side_tracks_advance(j->tracks, (double)packet->dts * av_q2d(j->video->time_base));
    return status < 0 ? status : av_interleaved_write_frame(j->output, packet);
}

static gboolean copy_frames(Joining *j, const RvPiece *piece, const GArray *times, GError **error)
{
    AVStream *video;
    AVFormatContext *container = rv_container_open(piece->path, &video, error);
    if (!container)
        return rv_blame(error, piece->path);
    const gboolean fits =
        j->video ? check_alike(j->video->codecpar, video->codecpar, error) || rv_blame(error, piece->path)
                 : start(j, video->codecpar, error);
    AVPacket *packet = av_packet_alloc();
    int status = 0;
    while (fits && status >= 0 && rv_check_not_cancelled(NULL) &&
           (status = av_read_frame(container, packet)) >= 0) {
        if (packet->stream_index == video->index)
            status = write_frame(j, piece, times, packet);
        av_packet_unref(packet);
    }
    av_packet_free(&packet);
    avformat_close_input(&container);
    return fits && rv_check_not_cancelled(error) &&
           (status == AVERROR_EOF || rv_av_check_written(status, error));
}

static gboolean add_piece(Joining *j, const RvPiece *piece, GError **error)
{
    AVStream *video;
    RvVideoIndex index = {0};
    AVFormatContext *container = rv_container_open(piece->path, &video, error);
    const gboolean whole =
        container && rv_video_index_read(&index, container, video, error) &&
        ((int)index.times->len == piece->last - piece->first + 1 ||
         rv_fail(error, RV_ERROR_FAILED, _("The video is truncated: it ends before its last frame")));
    avformat_close_input(&container);
    const gboolean done = whole ? copy_frames(j, piece, index.times, error) : rv_blame(error, piece->path);
    rv_video_index_clear(&index);
    return done;
}

static gboolean write_film(const char *path, const void *data, GError **error)
{
    Joining j = *(const Joining *)data;
    j.input = rv_container_open(j.join->source->path, &j.source_video, error);
    gboolean done =
        j.input && rv_av_check_written(rv_av_output_open(&j.output, j.container->muxer, path), error);
    for (guint i = 0; done && i < j.join->pieces->len; i++)
        done = add_piece(&j, &g_array_index(j.join->pieces, RvPiece, i), error);
    const int status =
        rv_av_output_close(&j.output, done ? rv_side_tracks_advance(j.tracks, INFINITY) : AVERROR_EXIT);
    g_clear_pointer(&j.tracks, rv_side_tracks_free);
    avformat_close_input(&j.input);
    g_free(j.stamps);
    return done && rv_av_check_written(status, error);
}

gboolean rv_film_join(const RvJoin *join, const char *scratch, const char *path, gboolean overwrite,
                      GError **error)
{
    const Joining joining = {join, rv_container_for(path), g_array_index(join->pieces, RvPiece, 0).first,
                             g_array_index(join->pieces, RvPiece, join->pieces->len - 1).last};
    return rv_write_named_file(path, scratch, overwrite, write_film, &joining, error);
}
