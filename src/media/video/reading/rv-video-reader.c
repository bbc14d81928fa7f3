#include "rv-video-reader.h"

#include "rv-container.h"
#include "rv-parallel.h"

#include <unistd.h>

enum { MOST_DECODERS = 3, MAP_RING_FRAMES = 32 };
/* A decoder lets go of its frames once the others have made this many. One long way counts for little, or it
 * would cost the others their places, and they it in turn. */
enum { LONGEST_REST = 96 };

typedef struct {
    RvVideo *video; /* NULL until it is needed. */
    int position;   /* The frame that it has reached, or is on its way to. -1 if it must jump. */
    int start;      /* While it is busy: the first frame that it passes on that way. */
    gboolean is_busy;
    guint64 last_use; /* As the reader's count of frames was then. */
} Decoder;

typedef struct {
    RvReader reader;
    RvVideo *first; /* The one that opened the file. */
    int capacity;   /* Of the ring. */

    GMutex lock; /* Guards the rest. It is never held while a frame is decoded or converted. */
    GCond decoded;
    /* One serves a stream whose frames fit in the ring. Others keep their places further ahead. */
    Decoder decoders[MOST_DECODERS];
    guint64 uses;    /* How many frames the decoders have been sent through. */
    GError *problem; /* The first that a decoder has had. */
} VideoReader;

/* How many frames @decoder has to pass on its way to @number without jumping, or G_MAXINT. */
static int count_frames_to(const VideoReader *self, const Decoder *decoder, int number)
{
    if (decoder->is_busy && decoder->start <= number && number <= decoder->position)
        return 0;
    const gboolean goes_on = decoder->video && rv_video_goes_on_to(self->first, decoder->position, number);
    return goes_on ? number - decoder->position : G_MAXINT;
}

/* The nearest, unless its way would push the frames around its own place out of the ring. Then one that has
 * not been used for longest is better, as it is for a jump. */
static Decoder *choose_decoder(VideoReader *self, int number)
{
    Decoder *nearest = self->decoders, *idlest = self->decoders;
    for (Decoder *decoder = self->decoders; decoder < self->decoders + MOST_DECODERS; decoder++) {
        if (count_frames_to(self, decoder, number) < count_frames_to(self, nearest, number))
            nearest = decoder;
        if (decoder->last_use < idlest->last_use)
            idlest = decoder;
    }
    const int distance = count_frames_to(self, nearest, number);
    const gboolean is_far = distance > MAX(self->capacity * 3 / 4, 2) && !idlest->video;
    return self->uses > 0 && (is_far || distance == G_MAXINT) ? idlest : nearest;
}

static void rest_idle_decoders(VideoReader *self)
{
    for (Decoder *decoder = self->decoders; decoder < self->decoders + MOST_DECODERS; decoder++) {
        if (decoder->video && !decoder->is_busy && decoder->position >= 0 &&
            self->uses - decoder->last_use > LONGEST_REST) {
            rv_video_rest(decoder->video);
            decoder->position = -1;
        }
    }
}

/* Called with the lock held, which it releases while it works. */
static RvRingFrame *decode_with(VideoReader *self, Decoder *decoder, int number, GError **error)
{
    const gboolean goes_on = count_frames_to(self, decoder, number) < G_MAXINT;
    const int start = goes_on ? decoder->position + 1 : rv_video_key_frame_before(self->first, number);
    self->uses += CLAMP(number - start + 1, 1, LONGEST_REST / 6);
    *decoder = (Decoder){
        .video = decoder->video, .position = number, .start = start, .is_busy = TRUE, .last_use = self->uses};
    RvVideo *video = decoder->video;
    g_mutex_unlock(&self->lock);
    if (!video)
        video = rv_video_clone(self->first, error);
    RvRingFrame *frame = video ? rv_video_decode(video, number, error) : NULL;
    g_mutex_lock(&self->lock);
    decoder->video = video;
    decoder->position = frame ? number : -1;
    decoder->is_busy = FALSE;
    if (video && !self->problem)
        rv_video_check_plain(video, &self->problem);
    /* With a smaller ring, each has its own place in a stream. */
    if (self->capacity == RV_RING_FRAMES)
        rest_idle_decoders(self);
    g_cond_broadcast(&self->decoded);
    return frame;
}

static RvRingFrame *find_frame(VideoReader *self, int number, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    for (;;) {
        RvRingFrame *frame = rv_frame_ring_find(self->reader.ring, number);
        if (frame)
            return frame;
        Decoder *decoder = choose_decoder(self, number);
        if (!decoder->is_busy)
            return decode_with(self, decoder, number, error);
        if (!rv_wait_unless_cancelled(&self->decoded, &self->lock, error))
            return NULL;
    }
}

static RvPicture *frame(RvReader *reader, int number, GError **error)
{
    VideoReader *self = (VideoReader *)reader;
    g_autoptr(RvRingFrame) found = find_frame(self, number, error);
    if (!found)
        return NULL;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&found->lock);
    if (!found->picture)
        found->picture = rv_video_display_apply(rv_video_display(self->first), found->decoded, error);
    if (!found->picture)
        return NULL;
    if (found->picture->has_alpha)
        rv_inventory_add_alpha(reader->inventory);
    g_clear_pointer(&found->decoded, found->free_decoded);
    return rv_picture_ref(found->picture);
}

RvImage *rv_video_reader_map(RvReader *reader, int number, gboolean is_matte, GError **error)
{
    VideoReader *self = (VideoReader *)reader;
    g_autoptr(RvRingFrame) found = find_frame(self, number, error);
    return found ? rv_video_display_map(rv_video_display(self->first), found->decoded, is_matte, error)
                 : NULL;
}

static gboolean check_plain(RvReader *reader, GError **error)
{
    VideoReader *self = (VideoReader *)reader;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    if (self->problem)
        g_propagate_error(error, g_error_copy(self->problem));
    return !self->problem;
}

static double time_of(const RvReader *reader, int number)
{
    return rv_video_time(((const VideoReader *)reader)->first, number);
}

static void free_reader(RvReader *reader)
{
    VideoReader *self = (VideoReader *)reader;
    for (int i = 0; i < MOST_DECODERS; i++)
        g_clear_pointer(&self->decoders[i].video, rv_video_free);
    rv_frame_ring_free(reader->ring);
    rv_inventory_free(reader->inventory);
    g_clear_error(&self->problem);
    g_mutex_clear(&self->lock);
    g_cond_clear(&self->decoded);
    g_free(self);
}

static const RvReaderClass class = {
    .frame = frame, .check_plain = check_plain, .time = time_of, .free = free_reader};

/* Takes @ring. */
static RvReader *open_reader(const char *path, RvSourceOptions options, RvFrameRing *ring, GError **error)
{
    g_autoptr(RvInventory) inventory = rv_inventory_new();
    RvVideo *video = rv_video_open(path, options, ring, inventory, error);
    if (!video) {
        rv_frame_ring_free(ring);
        return NULL;
    }
    VideoReader *self = g_new(VideoReader, 1);
    *self = (VideoReader){.reader = {.class = &class, .ring = ring, .inventory = g_steal_pointer(&inventory)},
                          .first = video,
                          .capacity = rv_frame_ring_capacity(ring, rv_video_frame_bytes(video)),
                          .decoders = {{.video = video}}};
    g_mutex_init(&self->lock);
    g_cond_init(&self->decoded);
    rv_video_describe(video, &self->reader);
    rv_video_check_plain(video, &self->problem);
    return &self->reader;
}

/* The stages look some 80 frames ahead. Where those do not fit, each frame is decoded five times. */
static gsize find_ring_bytes(void)
{
    const double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return (gsize)CLAMP(memory / 7, RV_RING_BYTES, 2.5e9);
}

RvReader *rv_video_reader_open(const char *path, RvSourceOptions options, GError **error)
{
    return open_reader(path, options, rv_frame_ring_new(RV_RING_FRAMES, find_ring_bytes()), error);
}

RvReader *rv_video_reader_open_maps(const char *path, GError **error)
{
    return open_reader(path, (RvSourceOptions){0}, rv_frame_ring_new(MAP_RING_FRAMES, RV_RING_BYTES), error);
}

const RvVideo *rv_video_of_reader(const RvReader *reader)
{
    reader = reader->whole ? reader->whole : reader;
    return reader->class == &class ? ((const VideoReader *)reader)->first : NULL;
}

RvExtent rv_video_guess_extent(const char *path)
{
    AVStream *video;
    AVFormatContext *container = rv_container_open(path, &video, NULL);
    if (!container)
        return (RvExtent){0};
    const double rate = av_q2d(av_guess_frame_rate(container, video, NULL));
    const double frames = (double)container->duration / AV_TIME_BASE * rate;
    const RvExtent extent = {video->codecpar->width, video->codecpar->height,
                             frames > 0 ? (int)fmin(frames, G_MAXINT) : 0};
    avformat_close_input(&container);
    return extent;
}
