#include "rv-video-reader.h"

enum { MOST_DECODERS = 3, FEW_FRAMES = 3 };

typedef struct {
    RvReader reader;
    /* Key frames are read far ahead of the frame being made, and its neighbours a little. Each place has a
     * decoder. */
    RvVideo *decoders[MOST_DECODERS]; /* The one that was used last comes first. */
    RvVideo *first;                   /* The one that opened the file. */
    RvVideo *reducing[RV_N_REDUCTIONS];
} VideoReader;

/* One that is about to get there, or else an unused one, or else the nearest. */
static RvVideo *choose_decoder(VideoReader *self, int number)
{
    int best = 0, count = 0;
    for (; count < MOST_DECODERS && self->decoders[count]; count++)
        best = rv_video_distance(self->decoders[count], number) <=
                       rv_video_distance(self->decoders[best], number) - (best == 0)
                   ? count
                   : best;
    if (count == 0)
        self->decoders[0] = self->first;
    else if (count < MOST_DECODERS && rv_video_distance(self->decoders[best], number) > FEW_FRAMES &&
             (self->decoders[count] = rv_video_clone(self->first, INFINITY, NULL)))
        best = count;
    RvVideo *chosen = self->decoders[best];
    if (best > 0)
        rv_video_rest(self->decoders[0]);
    memmove(self->decoders + 1, self->decoders, best * sizeof(RvVideo *));
    return self->decoders[0] = chosen;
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
    for (int i = 0; i < MOST_DECODERS && self->decoders[i]; i++)
        if (!rv_video_check_plain(self->decoders[i], error))
            return FALSE;
    return rv_video_check_plain(self->first, error);
}

static double time_of(const RvReader *reader, int number)
{
    return rv_video_time(((const VideoReader *)reader)->first, number);
}

static void free_reader(RvReader *reader)
{
    VideoReader *self = (VideoReader *)reader;
    for (int i = 0; i < MOST_DECODERS && self->decoders[i]; i++)
        if (self->decoders[i] != self->first)
            rv_video_free(self->decoders[i]);
    rv_video_free(self->first);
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
