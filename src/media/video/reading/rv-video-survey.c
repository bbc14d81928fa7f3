/* What the first reader of a video finds out, once: its frames, their look, and what the file carries. */
#include "rv-captions.h"
#include "rv-mp4.h"
#include "rv-output-file.h"
#include "rv-pulldown.h"
#include "rv-video-inventory.h"
#include "rv-video-private.h"
#include "rv-video.h"

#include <libavutil/pixdesc.h>

static double length_of(const RvVideo *video, const AVFrame *frame)
{
    const AVRational rate = video->decoder->framerate;
    const gboolean counts_fields = rate.num > 0 && video->decoder->codec_id == AV_CODEC_ID_MPEG2VIDEO;
    return counts_fields ? (1 + frame->repeat_pict / 2.0) / av_q2d(rate)
                         : rv_stream_interval(video->container, video->stream);
}

/* Without timestamps to seek by, only decoding tells how many frames there are, and when each is shown. */
static gboolean count_frames(RvVideo *video, GError **error)
{
    if (!rv_video_rewind(video, error))
        return FALSE;
    video->clock = rv_clock_new(video->container);
    AVFrame *frame = av_frame_alloc();
    double second = NAN, length = 0;
    while (rv_check_not_cancelled(NULL) && rv_video_next_stored(video, frame) >= 0) {
        const double stamp = (double)frame->best_effort_timestamp * av_q2d(video->stream->time_base);
        if (frame->best_effort_timestamp == AV_NOPTS_VALUE)
            second = isnan(second) ? 0 : second + length;
        else /* A frame that is stamped too early catches up by being shown for less. */
            second = isnan(second) ? stamp : fmax(stamp, second + length / 4);
        length = length_of(video, frame);
        rv_trail_note_frame(&video->trail, &video->index, frame);
        rv_captions_take_frame(video->index.captions, frame, second);
        g_array_append_val(video->index.seconds, second);
    }
    g_array_append_vals(video->index.seconds, &(double){second + length}, 1);
    av_frame_free(&frame);
    g_clear_pointer(&video->clock, rv_clock_free);
    rv_trail_finish(&video->trail, &video->index);
    return rv_check_not_cancelled(error);
}

static int count_of(const RvVideo *video)
{
    const int stored = (int)video->index.seconds->len - 1;
    return video->telecined ? (stored * RV_FILM_CYCLE + RV_STORED_CYCLE / 2) / RV_STORED_CYCLE : stored;
}

/* A video may start opaque. Many that could be transparent never are, and those get no alpha. */
static gboolean shows_alpha(RvVideo *video, const AVFrame *first)
{
    enum { PLACES = 8 };
    if (!(av_pix_fmt_desc_get(first->format)->flags & AV_PIX_FMT_FLAG_ALPHA))
        return FALSE;
    gboolean has_alpha = rv_video_display_has_alpha(&video->display, first);
    const gint64 last = count_of(video) - 1;
    for (int place = 1; place <= MIN(PLACES, last) && !has_alpha; place++) {
        const int number = (int)(last * place / MIN(PLACES, last));
        g_autoptr(RvRingFrame) frame = rv_video_decode(video, number, NULL);
        has_alpha = frame && rv_video_display_has_alpha(&video->display, frame->decoded);
        rv_frame_ring_release(video->ring, number);
    }
    return has_alpha;
}

/* The container may describe a later part of the video, and leaves out much that the frames say. */
static gboolean look_at_first_frame(RvVideo *video, GError **error)
{
    g_autoptr(RvRingFrame) found = rv_video_decode(video, 0, NULL);
    const AVFrame *first = found ? found->decoded : NULL;
    if (!rv_check_not_cancelled(error) || (!video->container && !rv_video_rewind(video, error)))
        return FALSE;
    rv_video_display_init(&video->display, video->container, video->stream, &video->crop, first);
    const gboolean has_alpha = first && shows_alpha(video, first);
    if (has_alpha)
        rv_inventory_add_alpha(video->inventory);
    video->traits = (has_alpha ? RV_TRAIT_ALPHA : 0) | (video->is_stereo ? RV_TRAIT_PACKED_STEREO : 0) |
                    (video->index.truncated ? RV_TRAIT_TRUNCATED : 0) | rv_stream_projection(video->stream);
    video->format = first ? rv_video_display_format(&video->display, first) : &rv_srgb8;
    video->frame_bytes = rv_ring_frame_bytes(video->format, video->display.width, video->display.height);
    video->timecode = rv_container_timecode(video->container);
    video->needs_dolby = rv_stream_needs_dolby(video->stream);
    /* Damage counts only in the frames that are used. */
    if (video->damaged != RV_NO_NUMBER) {
        rv_frame_ring_release(video->ring, 0);
        video->damaged = RV_NO_NUMBER;
    }
    if (first && !rv_check_frame_size(first->width, first->height, error))
        return FALSE;
    return rv_check_picture_size(video->display.width, video->display.height, error);
}

static RvCadenceKind judge_cadence(RvVideo *video, int first, int count)
{
    RvCadence cadence = {0};
    g_autoptr(RvRingFrame) previous = rv_video_decode(video, first, NULL);
    for (int i = 1; previous && i <= count; i++) {
        RvRingFrame *frame = rv_video_decode(video, first + i, NULL);
        if (frame)
            rv_cadence_add(&cadence, previous->decoded, frame->decoded);
        rv_ring_frame_unref(previous);
        previous = frame;
    }
    return previous ? rv_cadence_judge(&cadence) : RV_CADENCE_STILL;
}

/* Nothing in a file says so. Only NTSC's rate can hold it, and a few places in the video are tried. */
static gboolean is_telecined(RvVideo *video)
{
    enum { PLACES = 5, RUN = 3 * RV_STORED_CYCLE };
    const int count = count_of(video), height = video->stream->codecpar->height;
    const gboolean is_ntsc = fabs(count / rv_video_time(video, count) - 30) < 0.5;
    if (!is_ntsc || count <= RUN || !(video->interlaced || height == 480 || height == 486))
        return FALSE;
    RvFrameRing *ring = video->ring;
    const gboolean interlaced = video->interlaced;
    video->ring = rv_frame_ring_new(RUN, RV_RING_BYTES);
    video->interlaced = FALSE;
    int votes[RV_N_CADENCES] = {0};
    for (int place = 0; place < PLACES && votes[RV_CADENCE_VIDEO] < 2; place++)
        votes[judge_cadence(video, (count - RUN) / (2 * PLACES) * (2 * place + 1), RUN)]++;
    rv_frame_ring_free(video->ring);
    video->ring = ring;
    video->interlaced = interlaced;
    video->damaged = RV_NO_NUMBER;
    rv_video_rest(video);
    return votes[RV_CADENCE_VIDEO] < 2 && votes[RV_CADENCE_FILM] > votes[RV_CADENCE_VIDEO];
}

static void find_corrections(RvVideo *video, RvSlice file)
{
    video->crop = rv_crop_find(file, video->container, video->stream);
    if (!rv_crop_is_empty(&video->crop))
        rv_inventory_add(video->inventory, "stored", NULL, _("the container's crop"), NULL);
    video->telecined = is_telecined(video);
    if (video->telecined)
        rv_inventory_add(video->inventory, "telecine", NULL, _("hard telecine"), NULL);
    rv_inventory_mark(video->inventory, RV_APPLIED, "stored|telecine");
}

/* What FFmpeg does not pass on is read from the file itself. */
static gboolean read_sample_entry(RvVideo *video, RvSlice file, GError **error)
{
    enum { BOTH_EYES = 3 };
    const RvSlice boxes = rv_mp4_entry_boxes(file, video->stream->id);
    if (rv_find_box(boxes, "sinf").whole.bytes || av_dict_get(video->stream->metadata, "enc_key_id", NULL, 0))
        return rv_fail(error, RV_ERROR_FAILED, _("This video is encrypted"));
    video->has_second_view =
        (rv_slice_number(rv_find_box(boxes, "vexu/eyes/stri").body, 4, 1) & BOTH_EYES) == BOTH_EYES ||
        rv_find_box(boxes, "mvcC").whole.bytes;
    return TRUE;
}

static gboolean find_frames(RvVideo *video, GError **error)
{
    if (!rv_video_index_read(&video->index, video->container, video->stream, error))
        return FALSE;
    if (!video->index.seekable && !count_frames(video, error))
        return FALSE;
    return count_of(video) > 0 ||
           rv_fail(error, RV_ERROR_FAILED, _("The file has no frames: it is empty or truncated"));
}

RvVideo *rv_video_open(const char *path, RvSourceOptions options, RvFrameRing *ring, RvInventory *inventory,
                       GError **error)
{
    g_autoptr(RvVideo) video = rv_video_new(path, NULL, ring, error);
    g_autoptr(GBytes) mapped = video ? rv_map_small_file(path, G_MAXOFFSET, error) : NULL;
    if (!mapped)
        return NULL;
    const RvSlice file = rv_slice_of(mapped);
    if (!read_sample_entry(video, file, error) || !find_frames(video, error))
        return NULL;
    video->inventory = inventory;
    rv_video_list_contents(file, video->container, video->stream, &video->index, inventory);
    if (!options.is_uncorrected)
        find_corrections(video, file);
    return look_at_first_frame(video, error) ? g_steal_pointer(&video) : NULL;
}

/* Editors change tags in place, and keep the file's date. */
static RvKey key_of_display(const RvVideo *video)
{
    const RvSampleFormat *format = video->format;
    const GArray *seconds = video->index.seconds;
    const int facts[] = {video->display.width,       video->display.height,
                         video->interlaced,          video->traits,
                         video->crop.left,           video->crop.top,
                         format->primaries,          format->transfer,
                         format->coding.matrix,      format->coding.is_full_range,
                         rv_round(format->peak_nits)};
    RvKey key = 0;
    rv_key_add(&key, facts, sizeof facts);
    rv_key_add_text(&key, video->display.turn);
    rv_key_add(&key, seconds->data, seconds->len * sizeof(double));
    return key;
}

void rv_video_describe(const RvVideo *video, RvReader *reader)
{
    const int count = count_of(video);
    const int middle = rv_video_key_frame_before(video, MIN(count / 2 + video->interlaced, count - 1));
    reader->extent = (RvExtent){video->display.width, video->display.height, count};
    reader->traits = video->traits;
    reader->format = rv_sample_format_as_rgb(video->format);
    reader->planes = video->format->coding.matrix ? video->format : NULL;
    reader->timecode = video->timecode;
    reader->is_video = TRUE;
    reader->stretch = video->display.stretch;
    reader->handy_frame = middle > 0 ? middle : MIN(count / 2, 12);
    reader->content = video->index.content;
    reader->display_key = key_of_display(video);
}
