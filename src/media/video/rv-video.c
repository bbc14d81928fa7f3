#include "rv-video.h"

#include "rv-clock.h"
#include "rv-frame-shelf.h"
#include "rv-landmarks.h"
#include "rv-parallel.h"
#include "rv-timings.h"
#include "rv-video-look.h"

#include <libavcodec/avcodec.h>
#include <libavutil/stereo3d.h>

/* Stages read a frame either side of theirs. */
enum { REMEMBERED = 4, UNKNOWN = RV_NO_NUMBER, COST_OF_A_JUMP = 4 };

typedef struct {
    int number;
    AVFrame *frame;
    RvPicture *picture; /* Made when first asked for. */
} Memory;

struct RvVideo {
    char *path;
    AVFormatContext *container;
    AVStream *stream;
    AVCodecContext *decoder;
    AVPacket *packet;
    RvClock *clock; /* Only while the frames are being counted. */
    RvTrail trail;
    RvTraits traits;
    const RvSampleFormat *format;
    RvTimecode timecode;
    gboolean needs_dolby;
    gboolean is_stereo;
    int damaged; /* The first frame that the decoder had to patch up, or UNKNOWN. */
    RvVideoIndex index;
    RvVideoLook look;
    gboolean interlaced;
    RvFilterChain deinterlacer;
    AVFrame *waiting; /* Of another size, until the deinterlacer has given up the frames before it. */
    int decoded;      /* The number of the last frame out of the decoder, or UNKNOWN after a jump. */
    gboolean lost;    /* The decoder must jump before it is read. */
    Memory memory[REMEMBERED];
    RvFrameShelf *shelf; /* Shared with its clones. */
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

static int feed_deinterlacer(RvVideo *video, AVFrame *frame)
{
    RvFilterChain *chain = &video->deinterlacer;
    int status = 0;
    if (video->waiting->buf[0])
        av_frame_move_ref(frame, video->waiting);
    else
        status = decode_numbered(video, frame);
    if (status >= 0 && !chain->graph)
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
    if (!video->interlaced)
        return decode_numbered(video, frame);
    RvFilterChain *chain = &video->deinterlacer;
    for (;;) {
        int status = chain->graph ? av_buffersink_get_frame(chain->out, frame) : AVERROR(EAGAIN);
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
    video->decoded = UNKNOWN;
    video->trail = (RvTrail){0};
}

/* Reopening is the one way back to the start that every container has. */
static gboolean rewind_video(RvVideo *video, GError **error)
{
    avformat_close_input(&video->container);
    forget_position(video);
    video->container = rv_container_open(video->path, &video->stream, error);
    return video->container != NULL;
}

static gboolean jump_to_key_frame(RvVideo *video, int key, GError **error)
{

    if (key <= 0 || !video->container)
        return rewind_video(video, error);
    if (!video->index.seekable) {
        forget_position(video);
        return rv_trail_jump(&video->trail, &video->index, key, video->container, video->stream) >= 0 ||
               rewind_video(video, error);
    }
    const RvKeyFrame *target = &g_array_index(video->index.key_frames, RvKeyFrame, key);
    const gboolean by_display_time = av_match_name("mov", video->container->iformat->name) ||
                                     av_match_name("matroska", video->container->iformat->name);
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

static void forget(Memory *memory)
{
    memory->number = UNKNOWN;
    g_clear_pointer(&memory->picture, rv_picture_unref);
    av_frame_unref(memory->frame);
}

static void remember(RvVideo *video, AVFrame *frame)
{
    Memory *memory = &video->memory[frame->pts % REMEMBERED];
    forget(memory);
    /* Of large frames, only the one before is worth its memory. */
    for (int ahead = 1; is_large(video) && ahead < REMEMBERED - 1; ahead++)
        forget(&video->memory[(frame->pts + ahead) % REMEMBERED]);
    memory->number = (int)frame->pts;
    const AVFrameSideData *stereo = av_frame_get_side_data(frame, AV_FRAME_DATA_STEREO3D);
    video->is_stereo |= stereo && ((const AVStereo3D *)(const void *)stereo->data)->type != AV_STEREO3D_2D;
    if (video->damaged == UNKNOWN && (frame->decode_error_flags || (frame->flags & AV_FRAME_FLAG_CORRUPT)))
        video->damaged = memory->number;
    av_frame_move_ref(memory->frame, frame);
}

/* Decodes until @number is remembered or has been passed. Frames before the first key frame after a jump
 * lack their references, and the deinterlacer's first lacks its neighbour: neither kind is kept. */
static int decode_until(RvVideo *video, int number, int first_trusted)
{
    AVFrame *frame = av_frame_alloc();
    int status = 0;
    gint64 reached = UNKNOWN;
    while (reached < number && rv_check_not_cancelled(NULL) && (status = next_frame(video, frame)) >= 0) {
        reached = frame->pts;
        if (reached >= first_trusted && !is_large(video))
            rv_frame_shelf_add(video->shelf, frame);
        if (reached >= first_trusted)
            remember(video, frame);
        av_frame_unref(frame);
    }
    av_frame_free(&frame);
    return status;
}

static gboolean take_from_shelf(RvVideo *video, int number)
{
    const AVFrame *shelved = rv_frame_shelf_find(video->shelf, number);
    if (!shelved)
        return FALSE;
    AVFrame *frame = av_frame_clone(shelved);
    remember(video, frame);
    av_frame_free(&frame);
    return TRUE;
}

static gboolean reach(RvVideo *video, int number, GError **error)
{
    if (take_from_shelf(video, number))
        return TRUE;
    const Memory *memory = &video->memory[number % REMEMBERED];
    int key = key_frame_before(video, MAX(number - video->interlaced, 0));
    int status = 0;
    const gboolean ahead = !video->lost && video->decoded - video->interlaced < number;
    if (ahead &&
        (number - video->decoded <= REMEMBERED || key <= key_frame_before(video, MAX(video->decoded, 0))))
        status = decode_until(video, number, 0);

    /* Some containers land after the place asked for, so each failure starts further back. */
    for (int step = 1; memory->number != number; key -= step, step *= 8) {
        video->lost = TRUE;
        if (!rv_check_not_cancelled(error) || !jump_to_key_frame(video, key, error))
            return FALSE;
        status =
            decode_until(video, number, key > 0 ? number_of_key_frame(video, key) + video->interlaced : 0);
        if (key <= 0 || (step > 64 && video->index.seekable))
            break;
    }
    if (!rv_check_not_cancelled(error))
        return FALSE;
    if (memory->number != number)
        return rv_fail_av(error, status < 0 ? status : AVERROR_INVALIDDATA);
    video->lost = FALSE;
    return TRUE;
}

RvPicture *rv_video_frame(RvVideo *video, int number, GError **error)
{
    Memory *memory = &video->memory[number % REMEMBERED];
    if (memory->number != number && !reach(video, number, error))
        return NULL;
    if (!memory->picture)
        memory->picture = rv_video_look_apply(&video->look, memory->frame, error);
    return memory->picture ? rv_picture_ref(memory->picture) : NULL;
}

void rv_video_rest(RvVideo *video)
{
    if (!is_large(video))
        return;
    for (int i = 0; i < REMEMBERED; i++)
        g_clear_pointer(&video->memory[i].picture, rv_picture_unref);
    rv_video_look_clear(&video->look);
}

RvImage *rv_video_map(RvVideo *video, int number, gboolean is_matte, GError **error)
{
    const Memory *memory = &video->memory[number % REMEMBERED];
    return memory->number == number || reach(video, number, error)
               ? rv_video_look_map(&video->look, memory->frame, is_matte, error)
               : NULL;
}

int rv_video_distance(const RvVideo *video, int number)
{
    if (video->memory[number % REMEMBERED].number == number || rv_frame_shelf_find(video->shelf, number))
        return 0;
    const int after_jump =
        COST_OF_A_JUMP + number - number_of_key_frame(video, key_frame_before(video, number));
    return video->lost || video->decoded > number ? after_jump : MIN(after_jump, number - video->decoded);
}

gboolean rv_video_check_plain(const RvVideo *video, GError **error)
{
    if (video->is_stereo)
        return rv_fail(error, RV_ERROR_DOUBTFUL, _("This video is tagged as stereo already"));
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

static gboolean open_decoder(RvVideo *video, GError **error)
{
    const AVCodecParameters *parameters = video->stream->codecpar;
    const AVCodec *codec = avcodec_find_decoder(parameters->codec_id);
    if (!codec)
        return rv_fail(error, RV_ERROR_FAILED, _("There is no decoder for this video's codec, %s"),
                       avcodec_get_name(parameters->codec_id));
    video->decoder = avcodec_alloc_context3(codec);
    avcodec_parameters_to_context(video->decoder, parameters);
    video->decoder->pkt_timebase = video->stream->time_base;
    /* Each thread holds frames of its own, in each of a source's three readers. */
    video->decoder->thread_count =
        is_large(video) ? CLAMP(rv_parallel_threads() / 3, 1, 4) : MIN(rv_parallel_threads(), 16);
    video->decoder->max_pixels = (gint64)RV_MOST_FRAME_PIXELS;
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
    return (int)video->index.seconds->len - 1;
}

static RvVideo *new_reader(const char *path, RvFrameShelf *shelf, GError **error)
{
    g_autoptr(RvVideo) video = g_new0(RvVideo, 1);
    video->path = g_strdup(path);
    video->packet = av_packet_alloc();
    video->waiting = av_frame_alloc();
    video->shelf = shelf ? rv_frame_shelf_ref(shelf) : rv_frame_shelf_new();
    video->lost = TRUE;
    video->damaged = UNKNOWN;
    for (int i = 0; i < REMEMBERED; i++)
        video->memory[i] = (Memory){UNKNOWN, av_frame_alloc(), NULL};
    if (!(video->container = rv_container_open(path, &video->stream, error)))
        return NULL;
    video->is_stereo = rv_stream_is_stereo(video->stream);
    return open_decoder(video, error) ? g_steal_pointer(&video) : NULL;
}

RvVideo *rv_video_clone(const RvVideo *video, double pixels, GError **error)
{
    RvVideo *clone = new_reader(video->path, video->shelf, error);
    if (!clone)
        return NULL;
    rv_video_index_copy(&clone->index, &video->index);
    clone->look = video->look;
    clone->look.chain = (RvFilterChain){0};
    clone->look.description = NULL;
    clone->look.rough = isfinite(pixels);
    rv_fit_area(&clone->look.width, &clone->look.height, pixels);
    return clone;
}

/* The container may describe a later part of the film, and leaves out much that the frames say. */
static gboolean look_at_first_frame(RvVideo *video, GError **error)
{
    const AVFrame *first = reach(video, 0, NULL) ? video->memory[0].frame : NULL;
    if (!rv_check_not_cancelled(error) || (!video->container && !rewind_video(video, error)))
        return FALSE;
    rv_video_look_init(&video->look, video->stream, first);
    video->traits = (video->is_stereo ? RV_TRAIT_PACKED_STEREO : 0) |
                    (video->index.truncated ? RV_TRAIT_TRUNCATED : 0) | rv_stream_projection(video->stream);
    video->format = first ? rv_video_look_format(&video->look, first) : &rv_srgb8;
    video->timecode = rv_container_timecode(video->container);
    video->needs_dolby = rv_stream_needs_dolby(video->stream);
    /* Damage counts only in the frames that are used. */
    if (video->damaged != UNKNOWN) {
        forget(&video->memory[0]);
        video->damaged = UNKNOWN;
    }
    return rv_check_picture_size(video->look.width, video->look.height, error);
}

RvVideo *rv_video_open(const char *path, GError **error)
{
    g_autoptr(RvVideo) video = new_reader(path, NULL, error);
    if (!video || !rv_video_index_read(&video->index, video->container, video->stream, error) ||
        (!video->index.seekable && !count_frames(video, error)))
        return NULL;
    if (count_of(video) == 0) {
        rv_fail(error, RV_ERROR_FAILED, _("The file has no frames: it is empty or truncated"));
        return NULL;
    }
    return look_at_first_frame(video, error) ? g_steal_pointer(&video) : NULL;
}

void rv_video_describe(const RvVideo *video, RvReader *reader)
{
    const int count = count_of(video),
              middle = number_of_key_frame(video, key_frame_before(video, count / 2));
    reader->extent = (RvExtent){video->look.width, video->look.height, count};
    reader->traits = video->traits;
    reader->format = video->format;
    reader->timecode = video->timecode;
    reader->is_film = TRUE;
    reader->stretch = video->look.stretch;
    reader->handy_frame = middle > 0 ? middle : MIN(count / 2, 12);
    reader->content = video->index.content;
}

const RvVideoIndex *rv_video_index(const RvVideo *video)
{
    return &video->index;
}

void rv_video_free(RvVideo *video)
{
    for (int i = 0; i < REMEMBERED; i++) {
        av_frame_free(&video->memory[i].frame);
        rv_picture_unref(video->memory[i].picture);
    }
    rv_filter_chain_close(&video->deinterlacer);
    rv_video_look_clear(&video->look);
    rv_video_index_clear(&video->index);
    rv_frame_shelf_unref(video->shelf);
    av_packet_free(&video->packet);
    av_frame_free(&video->waiting);
    avcodec_free_context(&video->decoder);
    avformat_close_input(&video->container);
    g_free(video->path);
    g_free(video);
}

double rv_video_time(const RvVideo *video, int number)
{
    return g_array_index(video->index.seconds, double, number) - rv_video_start(video);
}

double rv_video_start(const RvVideo *video)
{
    return g_array_index(video->index.seconds, double, 0);
}
