/* The containers, codecs and stereo layouts that a video can be written in. Tables end with an empty entry.
 */
#pragma once

#include "rv-reader.h"

typedef struct {
    const char *id, *title;
    const char *encoder, *options;           /* FFmpeg's. */
    const char *hasty_options;               /* For a draft. They follow those, and are optional. */
    const char *halved_chroma, *full_chroma; /* Pixel formats. NULL for a lossless codec. */
    const char *with_alpha[2];               /* Those for 8 bits and for more. NULL if it has no alpha. */
    int best, worst;     /* The encoder's own measure at quality 100 and 0. Equal for a lossless codec. */
    gboolean needs_even; /* With halved chroma. */
    gboolean reorders;
    gboolean has_hasty_qp; /* In a draft it gets a constant quantiser, which needs no look ahead. */
    gboolean is_deep;      /* It is written with 10 bits or more where the source has them. */
} RvCodec;

typedef struct {
    const char *ending, *muxer;
    const char *codecs; /* Ids, separated by commas. The first is the default one. */
    /* FFmpeg's names of what is copied, and the encoder for the rest. */
    const char *sounds, *sound_encoder, *subtitles, *subtitle_encoder;
    gboolean is_for_devices; /* Phones and televisions play it, and they refuse 4:4:4. */
} RvContainer;

typedef struct {
    const char *id;          /* As in stereo.format. */
    const char *stereo_mode; /* Matroska's, or NULL if no tag describes it. */
    int across, down;        /* How many whole views a frame holds. */
    int aspect[2];           /* The pixel shape that tells a player to stretch halved views. */
    gboolean needs_chroma;   /* The views lie in the colours or in single rows, which halved chroma mixes. */
    gboolean is_collage;     /* It is neither one view nor a pair, so it cannot be laid on a sphere. */
} RvVideoLayout;

extern const RvCodec rv_codecs[];
extern const RvContainer rv_containers[];

/* By the ending of @path, or NULL. */
const RvContainer *rv_container_for(const char *path);
gboolean rv_container_takes(const RvContainer *container, const RvCodec *codec);

typedef enum { RV_CHROMA_SUITED, RV_CHROMA_HALVED, RV_CHROMA_FULL } RvChroma;
enum { RV_DEFAULT_QUALITY = 70, RV_QUALITY_UNSAID = G_MININT };

/* What the user chooses. */
typedef struct {
    const char *codec; /* An id, or NULL for the default one. */
    int quality;       /* 0 to 100, or RV_QUALITY_UNSAID. */
    RvChroma chroma;
    gboolean untagged; /* Leaves the stereo tags out. */
} RvVideoOptions;

/* The frame that a kind of screen takes. It is zeroed where any will do. */
typedef struct {
    int width, height;
    int picture_width, picture_height; /* What lies between the bars, as it is shown. */
    int level;                         /* H.264's, times ten. */
    int step;                          /* Only the frames whose numbers are multiples of this are written. */
} RvScreenFrame;

/* All that decides how frames are encoded. */
typedef struct {
    const RvCodec *codec;
    RvVideoLayout layout;
    const RvSampleFormat *format; /* What its colours are tagged as. With rv_srgb8, it is ordinary video. */
    const RvSampleFormat *planes; /* What the encoder is given. NULL for RGB, and for lossless maps. */
    const char *pixel_format;
    RvScreenFrame screen;
    int quality;
    gboolean tagged, is_even, is_hasty, has_alpha;
} RvEncoding;

/* For a file of that name, and pictures in @format, which is NULL for maps. A lossless codec keeps planes as
 * they are. Fails with RV_ERROR_USAGE. */
gboolean rv_encoding_choose(RvEncoding *encoding, const char *path, const RvVideoOptions *options,
                            RvVideoLayout layout, const RvSampleFormat *format, GError **error);
/* Has it keep transparency, if its codec and the file can. */
void rv_encoding_add_alpha(RvEncoding *encoding, const char *path);
