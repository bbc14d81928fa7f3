/* The containers, codecs and stereo layouts that a film can be written in. Tables end with an empty entry. */
#pragma once

#include "rv-error.h"

typedef struct {
    const char *id, *title;
    const char *encoder, *options; /* FFmpeg's. */
    const char *halved_chroma,
        *full_chroma;    /* Pixel formats. The first is NULL if there is no such choice. */
    int best, worst;     /* The encoder's own measure at quality 100 and 0. Equal for a lossless codec. */
    gboolean needs_even; /* With halved chroma. */
    gboolean reorders;
} RvCodec;

typedef struct {
    const char *ending, *muxer;
    const char *codecs; /* Ids, parted by commas. The first is the usual one. */
    /* FFmpeg's names of what is copied, and the encoder for the rest. */
    const char *sounds, *sound_encoder, *subtitles, *subtitle_encoder;
} RvContainer;

typedef struct {
    const char *id;          /* As in stereo.format. */
    const char *name_ending; /* What players look for in a file's name. */
    const char *stereo_mode; /* Matroska's, or NULL if no tag describes it. */
    int across, down;        /* How many whole views a frame holds. */
    int aspect[2];           /* The pixel shape that tells a player to stretch halved views. */
    gboolean needs_chroma;   /* The views lie in the colours or in single rows, which halved chroma mixes. */
} RvFilmLayout;

extern const RvCodec rv_codecs[];
extern const RvContainer rv_containers[];

/* By the ending of @path, or NULL. */
const RvContainer *rv_container_for(const char *path);
gboolean rv_container_takes(const RvContainer *container, const RvCodec *codec);
/* Any other id gives the layout of a plain picture. */
const RvFilmLayout *rv_film_layout_find(const char *id);

typedef enum { RV_CHROMA_SUITED, RV_CHROMA_HALVED, RV_CHROMA_FULL } RvChroma;
enum { RV_USUAL_QUALITY = 70 };

/* What the user chooses. */
typedef struct {
    const char *codec; /* An id, or NULL for the usual one. */
    int quality;       /* 0 to 100. */
    RvChroma chroma;
    gboolean untagged; /* Leaves the stereo tags out. */
} RvFilmOptions;

/* All that decides how frames are encoded. */
typedef struct {
    const RvCodec *codec;
    const RvFilmLayout *layout;
    const char *pixel_format;
    int quality;
    gboolean tagged, is_even;
} RvEncoding;

/* For a file of that name. Fails with RV_ERROR_USAGE. */
gboolean rv_encoding_choose(RvEncoding *encoding, const char *path, const RvFilmOptions *options,
                            const char *layout, gboolean is_map, GError **error);
