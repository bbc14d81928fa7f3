#include "rv-video-private.h"

#include "rv-av-frame.h"
#include "rv-buffer.h"
#include "rv-parallel.h"
#include "rv-pulldown.h"
#include "rv-timings.h"
#include "rv-video-inventory.h"
#include "rv-video.h"

#include <libavcodec/avcodec.h>
#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
#include <libavutil/stereo3d.h>

enum { COST_OF_A_JUMP = 4, ALIGNMENT = RV_BUFFER_ALIGNMENT };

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

int rv_video_next_stored(RvVideo *video, AVFrame *frame)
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
        if (number != RV_NO_NUMBER) {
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
        status = rv_video_next_stored(video, frame);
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
        return rv_video_next_stored(video, frame);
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
    video->decoded = RV_NO_NUMBER;
    video->trail = (RvTrail){0};
}

void rv_video_rest(RvVideo *video)
{
    forget_position(video);
    video->lost = TRUE;
}

/* Reopening is the one way back to the start that every container has. */
gboolean rv_video_rewind(RvVideo *video, GError **error)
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
        return rv_video_rewind(video, error);
    if (!video->index.seekable) {
        forget_position(video);
        return rv_trail_jump(&video->trail, &video->index, key, video->container, video->stream) >= 0 ||
               rv_video_rewind(video, error);
    }
    const RvKeyFrame *target = &g_array_index(video->index.key_frames, RvKeyFrame, key);
    const gboolean by_display_time = rv_container_is_indexed(video->container);
    forget_position(video);
    return av_seek_frame(video->container, video->stream->index,
                         by_display_time ? target->shown : target->decoded, AVSEEK_FLAG_BACKWARD) >= 0 ||
           rv_video_rewind(video, error);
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
    if (video->damaged == RV_NO_NUMBER &&
        (frame->decode_error_flags || (frame->flags & AV_FRAME_FLAG_CORRUPT)))
        video->damaged = video->given;
    rv_video_list_frame(frame, &video->listed_side_data, video->inventory);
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
    gint64 reached = RV_NO_NUMBER;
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
    if (video->damaged != RV_NO_NUMBER)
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
                       parameters->codec_id ? avcodec_get_name(parameters->codec_id)
                                            : av_fourcc2str(parameters->codec_tag));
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

RvVideo *rv_video_new(const char *path, const AVCodecParameters *known, RvFrameRing *ring, GError **error)
{
    g_autoptr(RvVideo) video = g_new0(RvVideo, 1);
    video->path = g_strdup(path);
    video->packet = av_packet_alloc();
    video->waiting = av_frame_alloc();
    video->ring = ring;
    video->lost = TRUE;
    video->damaged = RV_NO_NUMBER;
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
        rv_video_new(video->path, video->index.seekable ? video->parameters : NULL, video->ring, error);
    if (!clone)
        return NULL;
    rv_video_index_copy(&clone->index, &video->index);
    clone->frame_bytes = video->frame_bytes;
    clone->inventory = video->inventory;
    clone->crop = video->crop;
    clone->telecined = video->telecined;
    return clone;
}

const RvVideoIndex *rv_video_index(const RvVideo *video)
{
    return &video->index;
}

const RvVideoDisplay *rv_video_display(const RvVideo *video)
{
    return &video->display;
}

gsize rv_video_frame_bytes(const RvVideo *video)
{
    return video->frame_bytes;
}

void rv_video_free(RvVideo *video)
{
    rv_filter_chain_close(&video->deinterlacer);
    rv_deep_apng_clear(&video->apng);
    rv_video_display_clear(&video->display);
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
    const double before = g_array_index(seconds, double, (int)place);
    const double after = g_array_index(seconds, double, (int)ceil(place));
    return before + (place - floor(place)) * (after - before) - rv_video_start(video);
}

double rv_video_start(const RvVideo *video)
{
    return g_array_index(video->index.seconds, double, 0);
}
