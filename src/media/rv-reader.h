/* The one interface behind which photos, animations and videos are read. */
#pragma once

#include "rv-frame-ring.h"
#include "rv-photo.h"

typedef struct {
    int width, height; /* As displayed. */
    int frames;
} RvExtent;

enum { RV_HIGHEST_RATE = 240 };

typedef enum {
    RV_HOLDS_WHAT_IT_SAYS,
    RV_HOLDS_RGBD,
    RV_HOLDS_SPHERE,
    RV_HOLDS_PAIR, /* A photo with both eyes side by side, of which the left is read. */
} RvHolds;

/* What the user says of a source, where its file cannot. Zeroes say nothing. */
typedef struct {
    double rate; /* Of a sequence, in frames a second. */
    RvHolds holds;
    /* As the earliest projects saw it: with its telecine, a container's margins and a photo's stored pixels,
     * and a raw brightened by its content. */
    gboolean is_uncorrected;
} RvSourceOptions;

typedef struct RvReader RvReader;

/* Any thread may call these. */
typedef struct {
    /* Frames are upright, with square pixels. They are planes of Y′CbCr, or else in sRGB with their own
     * samples. */
    RvPicture *(*frame)(RvReader *reader, int number, GError **error);
    /* With RV_TRAIT_OWN_DEPTH or RV_TRAIT_RGBD: one channel of any size that grows with nearness. */
    RvImage *(*depth)(RvReader *reader, int number, GError **error);
    /* Optional. Fails with RV_ERROR_DOUBTFUL if the frames read so far are damaged, or are stereo already. */
    gboolean (*check_plain)(RvReader *reader, GError **error);
    /* Seconds since the first frame; one past the last gives the length. */
    double (*time)(const RvReader *reader, int number);
    /* Optional: the file of a frame that has one of its own. */
    char *(*file)(const RvReader *reader, int number);
    void (*free)(RvReader *reader);
} RvReaderClass;

/* Each kind of reader starts with this, and fills it in when it opens. */
struct RvReader {
    const RvReaderClass *class;
    RvExtent extent;
    const RvSampleFormat *format; /* Of the first frame's own samples, were they interleaved. */
    const RvSampleFormat *planes; /* Of its planes, or NULL if it has none. */
    RvFrameRing *ring;            /* NULL for a photo. */
    RvInventory *inventory;       /* Its own, or NULL. It grows as frames are read. */
    RvTraits traits;
    gboolean is_video;
    double stretch;      /* How much wider the displayed picture is than the stored one. */
    int handy_frame;     /* One from the video's body that is quick to reach. */
    guint64 content;     /* For a video: a hash that every copy of its file shares. */
    guint64 display_key; /* The same for what its tags make of the frames. */
    int first_number;    /* In the name of a sequence's first file. */
    RvTimecode timecode; /* Of the first frame. */
    RvReader *whole;     /* The reader of which this one shows a part, or NULL. */
};
