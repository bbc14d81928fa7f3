/* The one interface behind which photos, animations and videos are read. */
#pragma once

#include "rv-photo.h"

typedef struct {
    int width, height; /* As displayed. */
    int frames;
} RvExtent;

/* Small frames are for finding cuts, and medium ones for following objects. */
typedef enum { RV_SMALL_FRAME, RV_MEDIUM_FRAME, RV_N_REDUCTIONS } RvReduction;

/* About how many pixels such a frame has at most. */
static inline double rv_reduced_pixels(RvReduction reduction)
{
    return reduction == RV_SMALL_FRAME ? 256 * 144 : 896 * 504;
}

enum { RV_HIGHEST_RATE = 240 };

typedef struct RvReader RvReader;

typedef struct {
    /* Frames are upright, with square pixels, in sRGB, and carry their own samples. One thread at a time
     * calls these four. */
    RvPicture *(*frame)(RvReader *reader, int number, GError **error);
    /* With RV_TRAIT_OWN_DEPTH or RV_TRAIT_RGBD: one channel of any size that grows with nearness. */
    RvImage *(*depth)(RvReader *reader, int number, GError **error);
    /* Optional: a reduced copy of a frame, where that is quicker to get. */
    RvPicture *(*reduced_frame)(RvReader *reader, int number, RvReduction reduction, GError **error);
    /* Optional. Fails with RV_ERROR_DOUBTFUL if the frames read so far are damaged, or are stereo already. */
    gboolean (*check_plain)(RvReader *reader, GError **error);
    /* Seconds since the first frame; one past the last gives the length. Any thread may ask. */
    double (*time)(const RvReader *reader, int number);
    void (*free)(RvReader *reader);
} RvReaderClass;

/* Each kind of reader starts with this, and fills it in when it opens. */
struct RvReader {
    const RvReaderClass *class;
    RvExtent extent;
    const RvSampleFormat *format; /* Of the first frame's own samples. */
    RvTraits traits;
    gboolean is_film;
    double stretch;      /* How much wider the displayed picture is than the stored one. */
    int handy_frame;     /* One from the film's body that is quick to reach. */
    guint64 content;     /* For a film: a hash that every copy of its file shares. */
    int first_number;    /* In the name of a sequence's first file. */
    RvTimecode timecode; /* Of the first frame. */
    RvReader *whole;     /* The reader of which this one shows a part, or NULL. */
};
