#include "rv-video-reader.h"

typedef struct {
    RvReader reader;
    /* Steady depth reads far ahead of the frame being made, so two decoders keep their places. */
    RvVideo *first, *second, *last_used;
    RvVideo *reducing[RV_N_REDUCTIONS];
} VideoReader;

static RvVideo *choose_decoder(VideoReader *self, int number)
{
    RvVideo *last = self->last_used ? self->last_used : self->first;
    const gboolean goes_on = !self->last_used || rv_video_distance(last, number) <= 2;
    if (!goes_on && !self->second)
        self->second = rv_video_clone(self->first, INFINITY, NULL);
    RvVideo *other = last == self->first ? self->second : self->first;
    if (goes_on || !other || rv_video_distance(last, number) < rv_video_distance(other, number))
        return self->last_used = last;
    rv_video_rest(last);
    return self->last_used = other;
}

static RvPicture *frame(RvReader *reader, int number, GError **error)
{
    return rv_video_frame(choose_decoder((VideoReader *)reader, number), number, error);
}

static RvPicture *reduced_frame(RvReader *reader, int number, RvReduction reduction, GError **error)
{
    VideoReader *self = (VideoReader *)reader;
    RvVideo **decoder = &self->reducing[reduction];
    if (!*decoder)
        *decoder = rv_video_clone(self->first, rv_reduced_pixels(reduction), error);
    return *decoder ? rv_video_frame(*decoder, number, error) : NULL;
}

static gboolean check_plain(RvReader *reader, GError **error)
{
    const VideoReader *self = (VideoReader *)reader;
    return rv_video_check_plain(self->first, error) &&
           (!self->second || rv_video_check_plain(self->second, error));
}

static double time_of(const RvReader *reader, int number)
{
    return rv_video_time(((const VideoReader *)reader)->first, number);
}

static void free_reader(RvReader *reader)
{
    VideoReader *self = (VideoReader *)reader;
    g_clear_pointer(&self->first, rv_video_free);
    g_clear_pointer(&self->second, rv_video_free);
    for (int i = 0; i < RV_N_REDUCTIONS; i++)
        g_clear_pointer(&self->reducing[i], rv_video_free);
    g_free(self);
}

static const RvReaderClass class = {.frame = frame,
                                    .reduced_frame = reduced_frame,
                                    .check_plain = check_plain,
                                    .time = time_of,
                                    .free = free_reader};

RvReader *rv_video_reader_open(const char *path, GError **error)
{
    RvVideo *video = rv_video_open(path, error);
    if (!video)
        return NULL;
    VideoReader *self = g_new(VideoReader, 1);
    *self = (VideoReader){.reader = {.class = &class}, .first = video};
    rv_video_describe(video, &self->reader);
    return &self->reader;
}

const RvVideo *rv_video_of_reader(const RvReader *reader)
{
    reader = reader->whole ? reader->whole : reader;
    return reader->class == &class ? ((const VideoReader *)reader)->first : NULL;
}
