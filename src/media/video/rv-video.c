#include "rv-video.h"

#include "rv-av-frame.h"
#include "rv-buffer.h"
#include "rv-captions.h"
#include "rv-clock.h"
#include "rv-deep-apng.h"
#include "rv-film-account.h"
#include "rv-filter-chain.h"
#include "rv-landmarks.h"
#include "rv-mp4.h"
#include "rv-output-file.h"
#include "rv-parallel.h"
#include "rv-pulldown.h"
#include "rv-timings.h"

#include <libavcodec/avcodec.h>
#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
#include <libavutil/stereo3d.h>

enum { UNKNOWN = RV_NO_NUMBER, COST_OF_A_JUMP = 4, ALIGNMENT = RV_BUFFER_ALIGNMENT };

struct RvVideo {
    char *path;
    AVFormatContext *container;
    AVStream *stream;
    AVCodecParameters *parameters; /* The first reader's, for its clones. They outlast a reopening. */
    AVCodecContext *decoder;
    AVPacket *packet;
    RvClock *clock; /* Only while the frames are being counted. */
    RvTrail trail;
    RvTraits traits;
    const RvSampleFormat *format;
    RvTimecode timecode;
    gboolean needs_dolby;
    gboolean is_stereo, has_second_view;
    RvAccount *account; /* The first reader's. */
    guint64 listed_side_data;
    RvCrop crop;
    gboolean is_deep_apng;
    RvDeepApng apng;
    int damaged; /* The first frame that the decoder had to patch up, or UNKNOWN. */
    RvVideoIndex index;
    RvVideoLook look;
    gboolean interlaced;
    /* Five stored frames then make four of those that it gives. The index and the decoder count stored ones.
     */
    gboolean telecined;
    int rebuilt; /* The number of the next frame out of the pulldown's filters. */
    RvFilterChain deinterlacer;
    AVFrame *waiting; /* Of another size, until the deinterlacer has given up the frames before it. */
    int decoded;      /* The number of the last frame out of the decoder, or UNKNOWN after a jump. */
    gboolean lost;    /* The decoder must jump before it is read. */
    int given;        /* The number of the last frame that went into the ring. */
    RvFrameRing *ring;
    gsize frame_bytes;
};

static gint64 time_of(const RvVideo *video, int number)
{
    return g_array_index(video->index.times, gint64, number);
}

static int number_at(const RvVideo *video, gint64 time)
{
    return rv_times_find(video->index.times, time);
}

static int send_next_packet(RvVideo *video)
{
    AVPacket *packet = video->packet;
    int status = av_read_frame(video->container, packet);
    if (status >= 0 && video->clock)
        rv_clock_correct(video->clock, video->index.shifts, packet);
    const gboolean is_video = status >= 0 && packet->stream_index == video->stream->index;
    if (is_video && video->clock)
        rv_trail_note_packet(&video->index, packet);
    if (is_video && video->is_deep_apng)
        rv_deep_apng_prepare(&video->apng, packet);
    const gboolean is_cut_off =
        status < 0 || (is_video && packet->pos >= 0 && packet->pos == video->index.partial_at);
    if (status == AVERROR_EOF || (video->index.truncated && is_cut_off))
        status = avcodec_send_packet(video->decoder, NULL);
    else if (is_video && packet->size > 0 && rv_trail_admits(&video->trail, packet))
        status = avcodec_send_packet(video->decoder, packet);
    av_packet_unref(packet);
    return status;
}

static int decode(RvVideo *video, AVFrame *frame)
{
    g_auto(RvTimer) timer = rv_timer_start("(decoding)");
    int status;
    while ((status = avcodec_receive_frame(video->decoder, frame)) == AVERROR(EAGAIN)) {
        status = send_next_packet(video);
        /* A jump may land on packets that lean on earlier ones. A frame that stays missing is caught later.
         */
        if (status < 0 && status != AVERROR_INVALIDDATA)
            break;
    }
    if (status >= 0 && video->is_deep_apng)
        rv_deep_apng_compose(&video->apng, frame);
    return status;
}

/* The next frame that the index knows, with its number in place of its timestamp. */
static int decode_numbered(RvVideo *video, AVFrame *frame)
{
    int status;
    while ((status = decode(video, frame)) >= 0 || status == AVERROR_INVALIDDATA) {
        if (status < 0)
            continue;
        const int number = video->index.seekable
                               ? number_at(video, frame->pts)
                               : rv_trail_number(&video->trail, &video->index, frame, video->decoded);
        if (number == RV_OFF_THE_TRAIL)
            return AVERROR(ESPIPE);
        if (number != UNKNOWN) {
            frame->pts = video->decoded = number;
            break;
        }
    }
    return status;
}

/* Copies of @first stand in for the frames of its cycle before it. */
static int start_pulldown(RvVideo *video, AVFrame *first)
{
    const gint64 number = first->pts;
    int status = rv_filter_chain_open(&video->deinterlacer, first, RV_PULLDOWN_FILTERS);
    video->rebuilt = (int)number / RV_STORED_CYCLE * RV_FILM_CYCLE;
    for (first->pts -= number % RV_STORED_CYCLE; status >= 0 && first->pts < number; first->pts++)
        status = av_buffersrc_write_frame(video->deinterlacer.in, first);
    return status;
}

static int feed_deinterlacer(RvVideo *video, AVFrame *frame)
{
    RvFilterChain *chain = &video->deinterlacer;
    int status = 0;
    if (video->waiting->buf[0])
        av_frame_move_ref(frame, video->waiting);
    else
        status = decode_numbered(video, frame);
    if (status >= 0 && !chain->graph && video->telecined)
        status = start_pulldown(video, frame);
    else if (status >= 0 && !chain->graph)
        status = rv_filter_chain_open(chain, frame, "bwdif=mode=send_frame:deint=interlaced,settb=1/1");
    if (status >= 0 && rv_filter_chain_takes(chain, frame))
        return av_buffersrc_add_frame(chain->in, frame);
    if (status >= 0)
        av_frame_move_ref(video->waiting, frame);
    return status >= 0 || (status == AVERROR_EOF && chain->graph) ? av_buffersrc_add_frame(chain->in, NULL)
                                                                  : status;
}

static int next_frame(RvVideo *video, AVFrame *frame)
{
    if (!video->interlaced && !video->telecined)
        return decode_numbered(video, frame);
    RvFilterChain *chain = &video->deinterlacer;
    for (;;) {
        int status = chain->graph ? av_buffersink_get_frame(chain->out, frame) : AVERROR(EAGAIN);
        if (status >= 0 && video->telecined)
            frame->pts = video->rebuilt++;
        if (status == AVERROR_EOF && video->waiting->buf[0])
            rv_filter_chain_close(chain);
        else if (status != AVERROR(EAGAIN))
            return status;
        if ((status = feed_deinterlacer(video, frame)) < 0)
            return status;
    }
}

static void forget_position(RvVideo *video)
{
    avcodec_flush_buffers(video->decoder);
    av_frame_unref(video->waiting);
    rv_filter_chain_close(&video->deinterlacer);
    rv_deep_apng_clear(&video->apng);
    video->decoded = UNKNOWN;
    video->trail = (RvTrail){0};
}

void rv_video_rest(RvVideo *video)
{
    forget_position(video);
    video->lost = TRUE;
}

/* Reopening is the one way back to the start that every container has. */
static gboolean rewind_video(RvVideo *video, GError **error)
{
    avformat_close_input(&video->container);
    forget_position(video);
    video->container = rv_container_open(video->path, &video->stream, error);
    return video->container != NULL;
}

/* That costs the decoding of a few frames, so a file that starts with a key frame in its index is sought. */
static gboolean needs_rewinding(const RvVideo *video, int key)
{
    if (key != 0 || !video->container)
        return key < 0 || !video->container;
    const GArray *key_frames = video->index.key_frames;
    return !video->index.seekable || !rv_container_is_indexed(video->container) || key_frames->len == 0 ||
           g_array_index(key_frames, RvKeyFrame, 0).shown != time_of(video, 0);
}

static gboolean jump_to_key_frame(RvVideo *video, int key, GError **error)
{
    if (needs_rewinding(video, key))
        return rewind_video(video, error);
    if (!video->index.seekable) {
        forget_position(video);
        return rv_trail_jump(&video->trail, &video->index, key, video->container, video->stream) >= 0 ||
               rewind_video(video, error);
    }
    const RvKeyFrame *target = &g_array_index(video->index.key_frames, RvKeyFrame, key);
    const gboolean by_display_time = rv_container_is_indexed(video->container);
    forget_position(video);
    return av_seek_frame(video->container, video->stream->index,
                         by_display_time ? target->shown : target->decoded, AVSEEK_FLAG_BACKWARD) >= 0 ||
           rewind_video(video, error);
}

static int key_frame_before(const RvVideo *video, int number)
{
    if (!video->index.seekable)
        return rv_landmark_before(&video->index, number);
    int key = (int)video->index.key_frames->len - 1;
    while (key > 0 && g_array_index(video->index.key_frames, RvKeyFrame, key).shown > time_of(video, number))
        key--;
    return key;
}

static int number_of_key_frame(const RvVideo *video, int key)
{
    if (key <= 0)
        return 0;
    return video->index.seekable
               ? number_at(video, g_array_index(video->index.key_frames, RvKeyFrame, key).shown)
               : g_array_index(video->index.landmarks, RvLandmark, key).number;
}

static gboolean is_large(const RvVideo *video)
{
    return (double)video->decoder->width * video->decoder->height > RV_LARGE_FRAME_PIXELS;
}

/* The filters need a run-up: a frame to deinterlace, and a cycle to undo pulldown. */
static int key_frame_for(const RvVideo *video, int number)
{
    const int stored =
        video->telecined ? (number / RV_FILM_CYCLE - 1) * RV_STORED_CYCLE : number - video->interlaced;
    return key_frame_before(video, MAX(stored, 0));
}

/* The first frame that is right when decoding starts at that key frame. */
static int first_trusted_from(const RvVideo *video, int key)
{
    const int stored = number_of_key_frame(video, key);
    if (key <= 0)
        return 0;
    return video->telecined ? (stored + 2 * RV_STORED_CYCLE - 1) / RV_STORED_CYCLE * RV_FILM_CYCLE
                            : stored + video->interlaced;
}

int rv_video_key_frame_before(const RvVideo *video, int number)
{
    const int stored = number_of_key_frame(video, key_frame_for(video, number));
    return video->telecined ? stored * RV_FILM_CYCLE / RV_STORED_CYCLE : stored;
}

gboolean rv_video_goes_on_to(const RvVideo *video, int position, int number)
{
    return position >= 0 && position < number &&
           rv_video_key_frame_before(video, number) <= position + COST_OF_A_JUMP;
}

/* Takes what @frame holds. */
static RvRingFrame *give_to_ring(RvVideo *video, AVFrame *frame)
{
    const AVFrameSideData *stereo = av_frame_get_side_data(frame, AV_FRAME_DATA_STEREO3D);
    video->given = (int)frame->pts;
    video->is_stereo |= stereo && ((const AVStereo3D *)(const void *)stereo->data)->type != AV_STEREO3D_2D;
    if (video->damaged == UNKNOWN && (frame->decode_error_flags || (frame->flags & AV_FRAME_FLAG_CORRUPT)))
        video->damaged = video->given;
    rv_film_list_frame(frame, &video->listed_side_data, video->account);
    rv_crop_apply(&video->crop, frame);
    AVFrame *kept = av_frame_alloc();
    av_frame_move_ref(kept, frame);
    return rv_frame_ring_add(video->ring, video->given, video->frame_bytes, kept, rv_av_frame_free);
}

/* Decodes until @number is @found or has been passed. Frames before the first key frame after a jump lack
 * their references, and the deinterlacer's first lacks its neighbour: neither kind is kept. */
static int decode_until(RvVideo *video, int number, int first_trusted, RvRingFrame **found)
{
    AVFrame *frame = av_frame_alloc();
    int status = 0;
    gint64 reached = UNKNOWN;
    while (reached < number && rv_check_not_cancelled(NULL) && (status = next_frame(video, frame)) >= 0) {
        reached = frame->pts;
        g_autoptr(RvRingFrame) given = reached >= first_trusted ? give_to_ring(video, frame) : NULL;
        if (reached == number)
            *found = g_steal_pointer(&given);
        av_frame_unref(frame);
    }
    av_frame_free(&frame);
    return status;
}

RvRingFrame *rv_video_decode(RvVideo *video, int number, GError **error)
{
    g_autoptr(RvRingFrame) found = NULL;
    int key = key_frame_for(video, number);
    int status = 0;
    if (!video->lost && rv_video_goes_on_to(video, video->given, number))
        status = decode_until(video, number, 0, &found);

    /* Some containers land after the place asked for, so each failure starts further back. */
    for (int step = 1; !found; key -= step, step *= 8) {
        video->lost = TRUE;
        if (!rv_check_not_cancelled(error) || !jump_to_key_frame(video, key, error))
            return NULL;
        status = decode_until(video, number, first_trusted_from(video, key), &found);
        if (needs_rewinding(video, key) || (step > 64 && video->index.seekable))
            break;
    }
    if (!rv_check_not_cancelled(error))
        return NULL;
    if (!found) {
        rv_fail_av(error, status < 0 ? status : AVERROR_INVALIDDATA);
        return NULL;
    }
    video->lost = FALSE;
    return g_steal_pointer(&found);
}

gboolean rv_video_check_plain(const RvVideo *video, GError **error)
{
    if (video->is_stereo)
        return rv_fail(error, RV_ERROR_DOUBTFUL, _("This video is tagged as stereo already"));
    if (video->has_second_view)
        return rv_fail(error, RV_ERROR_DOUBTFUL,
                       _("This video is stereo already, with the other eye in a second layer"));
    if (video->needs_dolby)
        return rv_fail(error, RV_ERROR_DOUBTFUL,
                       _("This is Dolby Vision of profile 5, which has no base layer in ordinary HDR. Its "
                         "colours would be wrong"));
    if (video->index.truncated)
        return rv_fail(error, RV_ERROR_DOUBTFUL, _("The video is truncated: it ends before its last frame"));
    if (video->damaged != UNKNOWN)
        return rv_fail(error, RV_ERROR_DOUBTFUL, _("The video is damaged at frame %d"), video->damaged);
    return !video->index.damaged ||
           rv_fail(error, RV_ERROR_DOUBTFUL, _("The video is damaged: parts of it cannot be read"));
}

static void free_buffer(void *unused G_GNUC_UNUSED, uint8_t *memory)
{
    rv_buffer_free(memory);
}

/* The ring holds frames by reference. FFmpeg's own pool would keep as many as each decoder ever had out. */
static int allocate_frame(AVCodecContext *decoder, AVFrame *frame, int flags)
{
    const gboolean is_planar = av_pix_fmt_desc_get(frame->format)->flags & AV_PIX_FMT_FLAG_PLANAR;
    if (!(decoder->codec->capabilities & AV_CODEC_CAP_DR1) || !is_planar)
        return avcodec_default_get_buffer2(decoder, frame, flags);
    int width = frame->width, height = frame->height;
    avcodec_align_dimensions(decoder, &width, &height);
    /* So that the rows of chroma are aligned too, and keep their ratio to those of luma. */
    width = FFALIGN(width, 4 * ALIGNMENT);
    const int bytes = av_image_get_buffer_size(frame->format, width, height, ALIGNMENT);
    if (bytes < 0)
        return bytes;
    guint8 *memory = rv_buffer_new((gsize)bytes + 2 * ALIGNMENT);
    frame->buf[0] = av_buffer_create(memory, bytes, free_buffer, NULL, 0);
    return av_image_fill_arrays(frame->data, frame->linesize, memory, frame->format, width, height,
                                ALIGNMENT) < 0
               ? AVERROR(EINVAL)
               : 0;
}

/* A WebM's alpha is a second stream, which only libvpx decodes. */
static const AVCodec *find_decoder(const AVStream *stream)
{
    const enum AVCodecID id = stream->codecpar->codec_id;
    if (rv_stream_has_side_alpha(stream) && (id == AV_CODEC_ID_VP8 || id == AV_CODEC_ID_VP9))
        return avcodec_find_decoder_by_name(id == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9");
    return avcodec_find_decoder(id);
}

static gboolean open_decoder(RvVideo *video, GError **error)
{
    const AVCodecParameters *parameters = video->stream->codecpar;
    const AVCodec *codec = find_decoder(video->stream);
    if (!codec)
        return rv_fail(error, RV_ERROR_FAILED, _("There is no decoder for this video's codec, %s"),
                       avcodec_get_name(parameters->codec_id));
    video->decoder = avcodec_alloc_context3(codec);
    avcodec_parameters_to_context(video->decoder, parameters);
    video->decoder->pkt_timebase = video->stream->time_base;
    /* Each thread holds frames of its own, in each of a source's three readers. */
    video->decoder->thread_count =
        is_large(video) ? CLAMP(rv_parallel_threads() / 3, 1, 4) : MIN(rv_parallel_threads(), 16);
    video->is_deep_apng = rv_is_deep_apng(parameters);
    if (video->is_deep_apng)
        video->decoder->thread_count = 1;
    video->decoder->max_pixels = RV_WITH_PADDING(RV_MOST_FRAME_PIXELS);
    video->decoder->get_buffer2 = allocate_frame;
#if LIBAVCODEC_VERSION_MAJOR < 60
    /* Otherwise the decoder's threads wait for the caller's to allocate for them. */
    G_GNUC_BEGIN_IGNORE_DEPRECATIONS
    video->decoder->thread_safe_callbacks = 1;
    G_GNUC_END_IGNORE_DEPRECATIONS
#endif
    video->interlaced = parameters->field_order > AV_FIELD_PROGRESSIVE;
    const int status = avcodec_open2(video->decoder, codec, NULL);
    return status >= 0 || rv_fail_av(error, status);
}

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
    if (!rewind_video(video, error))
        return FALSE;
    video->clock = rv_clock_new(video->container);
    AVFrame *frame = av_frame_alloc();
    double second = NAN, length = 0;
    while (rv_check_not_cancelled(NULL) && decode_numbered(video, frame) >= 0) {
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

/* @known is NULL for the first reader of a file. */
static RvVideo *new_reader(const char *path, const AVCodecParameters *known, RvFrameRing *ring,
                           GError **error)
{
    g_autoptr(RvVideo) video = g_new0(RvVideo, 1);
    video->path = g_strdup(path);
    video->packet = av_packet_alloc();
    video->waiting = av_frame_alloc();
    video->ring = ring;
    video->lost = TRUE;
    video->damaged = UNKNOWN;
    video->container = known ? rv_container_reopen(path, known, &video->stream, error)
                             : rv_container_open(path, &video->stream, error);
    if (!video->container)
        return NULL;
    if (!known) {
        video->parameters = avcodec_parameters_alloc();
        avcodec_parameters_copy(video->parameters, video->stream->codecpar);
    }
    video->is_stereo = rv_stream_is_stereo(video->stream);
    return open_decoder(video, error) ? g_steal_pointer(&video) : NULL;
}

RvVideo *rv_video_clone(const RvVideo *video, GError **error)
{
    RvVideo *clone =
        new_reader(video->path, video->index.seekable ? video->parameters : NULL, video->ring, error);
    if (!clone)
        return NULL;
    rv_video_index_copy(&clone->index, &video->index);
    clone->frame_bytes = video->frame_bytes;
    clone->account = video->account;
    clone->crop = video->crop;
    clone->telecined = video->telecined;
    return clone;
}

/* The container may describe a later part of the film, and leaves out much that the frames say. */
static gboolean look_at_first_frame(RvVideo *video, GError **error)
{
    g_autoptr(RvRingFrame) found = rv_video_decode(video, 0, NULL);
    const AVFrame *first = found ? found->decoded : NULL;
    if (!rv_check_not_cancelled(error) || (!video->container && !rewind_video(video, error)))
        return FALSE;
    rv_video_look_init(&video->look, video->container, video->stream, &video->crop, first);
    const gboolean has_alpha = first && rv_video_look_has_alpha(&video->look, first);
    if (has_alpha)
        rv_account_add(video->account, "alpha", NULL, _("transparency (alpha)"), NULL);
    video->traits = (has_alpha ? RV_TRAIT_ALPHA : 0) | (video->is_stereo ? RV_TRAIT_PACKED_STEREO : 0) |
                    (video->index.truncated ? RV_TRAIT_TRUNCATED : 0) | rv_stream_projection(video->stream);
    video->format = first ? rv_video_look_format(&video->look, first) : &rv_srgb8;
    video->frame_bytes = rv_ring_frame_bytes(video->format, video->look.width, video->look.height);
    video->timecode = rv_container_timecode(video->container);
    video->needs_dolby = rv_stream_needs_dolby(video->stream);
    /* Damage counts only in the frames that are used. */
    if (video->damaged != UNKNOWN) {
        rv_frame_ring_release(video->ring, 0);
        video->damaged = UNKNOWN;
    }
    if (first && !rv_check_frame_size(first->width, first->height, error))
        return FALSE;
    return rv_check_picture_size(video->look.width, video->look.height, error);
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

/* Nothing in a file says so. Only NTSC's rate can hold it, and a few places in the film are tried. */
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
    video->damaged = UNKNOWN;
    rv_video_rest(video);
    return votes[RV_CADENCE_VIDEO] < 2 && votes[RV_CADENCE_FILM] > votes[RV_CADENCE_VIDEO];
}

/* What FFmpeg does not pass on is read from the file itself. */
static gboolean take_account(RvVideo *video, GError **error)
{
    g_autoptr(GBytes) mapped = rv_map_small_file(video->path, G_MAXOFFSET, error);
    if (!mapped)
        return FALSE;
    const RvSlice file = rv_slice_of(mapped), boxes = rv_mp4_entry_boxes(file, video->stream->id);
    enum { BOTH_EYES = 3 };
    video->has_second_view =
        (rv_slice_number(rv_find_box(boxes, "vexu/eyes/stri").body, 4, 1) & BOTH_EYES) == BOTH_EYES ||
        rv_find_box(boxes, "mvcC").whole.bytes;
    video->crop = rv_crop_find(file, video->container, video->stream);
    if (!rv_crop_is_empty(&video->crop))
        rv_account_add(video->account, "stored", NULL, _("the container's crop"), NULL);
    rv_film_list(file, video->container, video->stream, &video->index, video->account);
    video->telecined = is_telecined(video);
    if (video->telecined)
        rv_account_add(video->account, "telecine", NULL, _("hard telecine"), NULL);
    rv_account_mark(video->account, RV_APPLIED, "stored|telecine");
    return TRUE;
}

RvVideo *rv_video_open(const char *path, RvFrameRing *ring, RvAccount *account, GError **error)
{
    g_autoptr(RvVideo) video = new_reader(path, NULL, ring, error);
    if (!video || !rv_video_index_read(&video->index, video->container, video->stream, error) ||
        (!video->index.seekable && !count_frames(video, error)))
        return NULL;
    if (count_of(video) == 0) {
        rv_fail(error, RV_ERROR_FAILED, _("The file has no frames: it is empty or truncated"));
        return NULL;
    }
    video->account = account;
    return take_account(video, error) && look_at_first_frame(video, error) ? g_steal_pointer(&video) : NULL;
}

/* Editors change tags in place, and keep the file's date. */
static RvKey key_of_look(const RvVideo *video)
{
    const RvSampleFormat *format = video->format;
    const GArray *seconds = video->index.seconds;
    const int facts[] = {video->look.width,          video->look.height,
                         video->interlaced,          video->traits,
                         video->crop.left,           video->crop.top,
                         format->primaries,          format->transfer,
                         format->coding.matrix,      format->coding.is_full_range,
                         rv_round(format->peak_nits)};
    RvKey key = 0;
    rv_key_add(&key, facts, sizeof facts);
    rv_key_add_text(&key, video->look.turn);
    rv_key_add(&key, seconds->data, seconds->len * sizeof(double));
    return key;
}

void rv_video_describe(const RvVideo *video, RvReader *reader)
{
    const int count = count_of(video),
              middle = rv_video_key_frame_before(video, MIN(count / 2 + video->interlaced, count - 1));
    reader->extent = (RvExtent){video->look.width, video->look.height, count};
    reader->traits = video->traits;
    reader->format = rv_sample_format_as_rgb(video->format);
    reader->planes = video->format->coding.matrix ? video->format : NULL;
    reader->timecode = video->timecode;
    reader->is_film = TRUE;
    reader->stretch = video->look.stretch;
    reader->handy_frame = middle > 0 ? middle : MIN(count / 2, 12);
    reader->content = video->index.content;
    reader->look = key_of_look(video);
}

const RvVideoIndex *rv_video_index(const RvVideo *video)
{
    return &video->index;
}

const RvVideoLook *rv_video_look(const RvVideo *video)
{
    return &video->look;
}

gsize rv_video_frame_bytes(const RvVideo *video)
{
    return video->frame_bytes;
}

void rv_video_free(RvVideo *video)
{
    rv_filter_chain_close(&video->deinterlacer);
    rv_deep_apng_clear(&video->apng);
    rv_video_look_clear(&video->look);
    rv_video_index_clear(&video->index);
    avcodec_parameters_free(&video->parameters);
    av_packet_free(&video->packet);
    av_frame_free(&video->waiting);
    avcodec_free_context(&video->decoder);
    avformat_close_input(&video->container);
    g_free(video->path);
    g_free(video);
}

double rv_video_time(const RvVideo *video, int number)
{
    const GArray *seconds = video->index.seconds;
    const double place =
        fmin(video->telecined ? (double)number * RV_STORED_CYCLE / RV_FILM_CYCLE : number, seconds->len - 1);
    const double before = g_array_index(seconds, double, (int)place),
                 after = g_array_index(seconds, double, (int)ceil(place));
    return before + (place - floor(place)) * (after - before) - rv_video_start(video);
}

double rv_video_start(const RvVideo *video)
{
    return g_array_index(video->index.seconds, double, 0);
}
