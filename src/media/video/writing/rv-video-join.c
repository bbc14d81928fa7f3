#include "rv-video-join.h"

#include "rv-av-frame.h"
#include "rv-output-file.h"
#include "rv-side-tracks.h"
#include "rv-source-timing.h"
#include "rv-video-inventory.h"
#include "rv-video-reader.h"

#include <libavutil/spherical.h>

/* No encoder here holds a frame back for longer. */
enum { MOST_REORDERED = 2 };

typedef struct {
    const RvJoin *join;
    const RvContainer *container;
    int first, last;
    const RvVideo *origin; /* This, the input and the tracks are NULL for a source without other tracks. */
    AVFormatContext *input, *output;
    AVStream *source_video, *video;
    RvSideTracks *tracks;
    GArray *changes; /* RvMp4Change. NULL for Matroska. */
    double zero;
    gint64 *stamps; /* Of each frame from the first, and of the end. */
    int written, delay;
} Joining;

/* Past the source's end, its last frame's length repeats. */
static double clock_at(const Joining *j, int frame)
{
    const RvSource *source = j->join->source;
    const int end = source->extent.frames;
    const double beyond =
        MAX(frame - end, 0) * (rv_source_time(source, end) - rv_source_time(source, end - 1));
    return (j->origin ? rv_video_start(j->origin) : 0) + rv_source_time(source, MIN(frame, end)) + beyond;
}

/* How many frames of the video that is written come before that frame of the source. */
static int count_before(const Joining *j, int frame)
{
    const int step = j->join->kind.step;
    return rv_steps_before(frame, step) - rv_steps_before(j->first, step);
}

static RvTimeWindow choose_window(const Joining *j)
{
    const double start = clock_at(j, j->first);
    const double end = j->last + 1 < j->join->source->extent.frames ? clock_at(j, j->last + 1) : INFINITY;
    /* Sound may begin before the first picture. */
    const double earliest = j->origin ? rv_video_index(j->origin)->start : start;
    return j->first > 0 ? (RvTimeWindow){start, start, end}
                        : (RvTimeWindow){fmin(start, earliest), -INFINITY, end};
}

static void tag_stereo(const Joining *j)
{
    const RvVideoLayout *layout = &j->join->kind.layout;
    const gboolean is_rows = layout->needs_chroma;
    if (g_str_equal(j->container->muxer, "matroska") ||
        (g_str_equal(j->container->muxer, "webm") && !is_rows)) {
        av_dict_set(&j->video->metadata, "stereo_mode", layout->stereo_mode, 0);
        /* Matroska's display size is that of one eye, which has every other row of an interleaved frame. */
        j->video->sample_aspect_ratio = j->video->codecpar->sample_aspect_ratio =
            (AVRational){layout->aspect[0], is_rows ? 2 : layout->aspect[1]};
    } else if (g_str_equal(j->container->muxer, "mp4") &&
               av_match_name(layout->stereo_mode, "left_right,top_bottom")) {
        rv_stream_tag_stereo(j->video, g_str_equal(layout->stereo_mode, "left_right"));
        j->output->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;
    }
}

static void tag_sphere(const Joining *j)
{
    rv_stream_tag_sphere(j->video, j->source_video);
    j->output->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;
    if (!g_str_equal(j->container->muxer, "mov"))
        return;
    /* FFmpeg writes these only into MP4. */
    const AVSphericalMapping *mapping = rv_stream_side_data(j->video, AV_PKT_DATA_SPHERICAL);
    GBytes *boxes = rv_mp4_sphere_boxes((const gint32[]){mapping->yaw, mapping->pitch, mapping->roll},
                                        j->join->kind.layout.stereo_mode);
    g_array_append_vals(j->changes, &(RvMp4Change){j->video->index + 1, .boxes = boxes}, 1);
}

static void tag_like_source(const Joining *j)
{
    const RvSource *source = j->join->source;
    const enum AVColorTransferCharacteristic transfer = j->video->codecpar->color_trc;
    if (transfer == AVCOL_TRC_SMPTE2084 || transfer == AVCOL_TRC_ARIB_STD_B67)
        rv_stream_tag_mastering(j->video, &source->reader->format->mastering);
    if (rv_source_has(source, RV_TRAIT_SPHERE) && j->join->kind.is_tagged && !j->join->kind.layout.is_collage)
        tag_sphere(j);
    const RvTimecode timecode = rv_source_timecode(source, j->first);
    if (*timecode.text && j->join->kind.step == 1)
        av_dict_set(&j->output->metadata, "timecode", timecode.text, 0);
}

static gboolean add_video(Joining *j, const AVStream *model, GError **error)
{
    const AVCodecParameters *parameters = model->codecpar;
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
    if (parameters->codec_id == AV_CODEC_ID_PRORES)
        j->video->codecpar->codec_tag = parameters->codec_tag;
    else if (parameters->codec_id == AV_CODEC_ID_HEVC && !g_str_equal(j->container->muxer, "matroska"))
        j->video->codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');
    else
        j->video->codecpar->codec_tag = 0;
    j->video->sample_aspect_ratio = j->video->codecpar->sample_aspect_ratio = (AVRational){1, 1};
    const RvRate rate = rv_source_rate(j->join->source);
    if (j->input)
        j->video->time_base = j->source_video->time_base;
    else if (rv_source_has(j->join->source, RV_TRAIT_SEQUENCE))
        j->video->time_base = (AVRational){1, rate.frames};
    else
        j->video->time_base = (AVRational){1, 1000};
    /* A clock of whole frames could not start the picture between two, where the sound asks for that. */
    if (av_q2d(j->video->time_base) > 0.001)
        j->video->time_base = av_div_q(j->video->time_base, (AVRational){100, 1});
    j->video->avg_frame_rate =
        av_div_q((AVRational){rate.frames, rate.seconds}, (AVRational){j->join->kind.step, 1});
    j->video->disposition = AV_DISPOSITION_DEFAULT;
    g_autofree char *label = rv_part_label(j->join->source, j->join->kind, j->first, j->last);
    if (j->source_video)
        rv_copy_tags(&j->video->metadata, j->source_video->metadata, RV_TAGS_OF_TRACK);
    if (rv_stream_has_side_alpha(model))
        av_dict_set(&j->video->metadata, "alpha_mode", "1", 0);
    av_dict_set(&j->video->metadata, "handler_name", label, 0);
    if (j->join->kind.is_tagged && j->join->kind.layout.stereo_mode)
        tag_stereo(j);
    tag_like_source(j);
    return TRUE;
}

static int advance_tracks(const Joining *j, double time)
{
    return j->tracks ? rv_side_tracks_advance(j->tracks, time) : 0;
}

static gboolean start(Joining *j, const AVStream *model, GError **error)
{
    if (!add_video(j, model, error))
        return FALSE;
    const RvTimeWindow window = choose_window(j);
    j->zero = window.zero;
    if (j->input) {
        j->tracks = rv_side_tracks_new(&(RvCarriage){.input = j->input,
                                                     .video = j->source_video,
                                                     .index = rv_video_index(j->origin),
                                                     .output = j->output,
                                                     .container = j->container,
                                                     .window = window,
                                                     .drawn_subtitles = j->join->kind.drawn_subtitles,
                                                     .notes = j->join->notes,
                                                     .inventory = j->join->source->reader->inventory,
                                                     .changes = j->changes});
    }
    /* Otherwise ten seconds of video would wait in memory for each subtitle. */
    j->output->max_interleave_delta = AV_TIME_BASE;
    AVDictionary *options = NULL;
    if (j->changes && !rv_mp4_changes_add_boxes(j->changes))
        av_dict_set(&options, "movflags", "+faststart", 0);
    const int status = avformat_write_header(j->output, &options);
    av_dict_free(&options);

    const int step = j->join->kind.step, count = count_before(j, j->last + 1);
    j->stamps = g_new0(gint64, count + 1);
    for (int i = 0; i <= count; i++) {
        const int frame = i == 0 ? j->first : (rv_steps_before(j->first, step) + i) * step;
        j->stamps[i] = MAX(llround((clock_at(j, frame) - j->zero) / av_q2d(j->video->time_base)),
                           i ? j->stamps[i - 1] + 1 : 0);
    }
    return rv_av_check_written(status, error);
}

static gboolean check_alike(const AVCodecParameters *a, const AVCodecParameters *b, GError **error)
{
    return (a->codec_id == b->codec_id && a->width == b->width && a->height == b->height &&
            a->extradata_size == b->extradata_size &&
            (!a->extradata || memcmp(a->extradata, b->extradata, a->extradata_size) == 0)) ||
           rv_fail(error, RV_ERROR_FAILED, _("This part is encoded differently from the first"));
}

/* A piece's own timestamps only give the order of its frames. */
static int write_frame(Joining *j, const RvPiece *piece, const GArray *times, AVPacket *packet)
{
    int rank = rv_times_find(times, packet->pts);
    if (rank < 0 || j->written >= count_before(j, piece->last + 1))
        return AVERROR_INVALIDDATA;
    rank += count_before(j, piece->first);
    const int turn = j->written++ - j->delay;
    packet->pts = j->stamps[rank];
    packet->duration = j->stamps[rank + 1] - j->stamps[rank];
    packet->dts = turn >= 0 ? j->stamps[turn] : j->stamps[0] + turn * (j->stamps[1] - j->stamps[0]);
    packet->stream_index = j->video->index;
    if (!rv_stream_has_side_alpha(j->video))
        av_packet_free_side_data(packet);
    rv_progress_report(j->join->progress, _("Joining"), (double)j->written / count_before(j, j->last + 1));
    const int status = advance_tracks(j, (double)packet->dts * av_q2d(j->video->time_base));
    return status < 0 ? status : av_interleaved_write_frame(j->output, packet);
}

static gboolean copy_frames(Joining *j, const RvPiece *piece, AVFormatContext *container,
                            const AVStream *video, const GArray *times, GError **error)
{
    const gboolean fits =
        j->video ? check_alike(j->video->codecpar, video->codecpar, error) || rv_blame(error, piece->path)
                 : start(j, video, error);
    AVPacket *packet = av_packet_alloc();
    int status =
        av_seek_frame(container, video->index, g_array_index(times, gint64, 0), AVSEEK_FLAG_BACKWARD);
    while (fits && status >= 0 && rv_check_not_cancelled(NULL) &&
           (status = av_read_frame(container, packet)) >= 0) {
        if (packet->stream_index == video->index)
            status = write_frame(j, piece, times, packet);
        av_packet_unref(packet);
    }
    av_packet_free(&packet);
    if (status == AVERROR_EOF && j->written != count_before(j, piece->last + 1))
        status = AVERROR_INVALIDDATA;
    return fits && rv_check_not_cancelled(error) &&
           (status == AVERROR_EOF || rv_av_check_written(status, error));
}

static gboolean add_piece(Joining *j, const RvPiece *piece, GError **error)
{
    AVStream *video;
    RvVideoIndex index = {0};
    /* The first piece describes them all. */
    AVFormatContext *container = j->video ? rv_container_open_unprobed(piece->path, &video, error)
                                          : rv_container_open(piece->path, &video, error);
    if (container && !video)
        rv_fail_av(error, AVERROR_STREAM_NOT_FOUND);
    const int count = count_before(j, piece->last + 1) - count_before(j, piece->first);
    const gboolean whole =
        container && video && rv_video_index_read(&index, container, video, error) &&
        (((int)index.times->len == count && !index.truncated) ||
         rv_fail(error, RV_ERROR_FAILED, _("The video is truncated: it ends before its last frame")));
    const gboolean done =
        whole ? copy_frames(j, piece, container, video, index.times, error) : rv_blame(error, piece->path);
    avformat_close_input(&container);
    rv_video_index_clear(&index);
    return done;
}

static gboolean write_video(const char *path, const void *data, GError **error)
{
    Joining j = *(const Joining *)data;
    j.origin = rv_video_of_reader(j.join->source->reader);
    if (j.origin && !(j.input = rv_container_open(j.join->source->path, &j.source_video, error)))
        return FALSE;
    g_autoptr(GArray) changes = av_match_name(j.container->muxer, "mp4,mov") ? rv_mp4_changes_new() : NULL;
    j.changes = changes;
    gboolean done = rv_av_check_written(rv_av_output_open(&j.output, j.container->muxer, path), error);
    for (guint i = 0; done && i < j.join->pieces->len; i++)
        done = add_piece(&j, &g_array_index(j.join->pieces, RvPiece, i), error);
    const int status = rv_av_output_close(&j.output, done ? advance_tracks(&j, INFINITY) : AVERROR_EXIT);
    g_clear_pointer(&j.tracks, rv_side_tracks_free);
    avformat_close_input(&j.input);
    g_free(j.stamps);
    return done && rv_av_check_written(status, error) && (!changes || rv_mp4_change(path, changes, error));
}

gboolean rv_video_join(const RvJoin *join, const char *scratch, const char *path, gboolean overwrite,
                       GError **error)
{
    const Joining joining = {.join = join,
                             .container = rv_container_for(path),
                             .first = g_array_index(join->pieces, RvPiece, 0).first,
                             .last = g_array_index(join->pieces, RvPiece, join->pieces->len - 1).last};
    return rv_write_named_file(path, scratch, overwrite, write_video, &joining, error);
}

void rv_video_join_mark(RvInventory *inventory, const RvContainer *container, gboolean tags_sphere)
{
    rv_video_mark_carried(inventory, container);
    if (tags_sphere)
        rv_inventory_mark(inventory, RV_KEPT, "sphere|pose");
}
