/* A photo as a decoder hands it over. */
#pragma once

#include "rv-error.h"
#include "rv-inventory.h"
#include "rv-picture.h"

/* Above the 200 megapixels of the largest phone cameras. */
#define RV_MOST_PIXELS 256e6
/* Above that many pixels at 16 bits, uncompressed. */
#define RV_LARGEST_PHOTO_FILE ((goffset)4e9)

/* What a user should know of a source. */
typedef enum {
    RV_TRAIT_SPHERE = 1 << 0, /* A whole one, in equirectangular projection. */
    RV_TRAIT_OTHER_PROJECTION = 1 << 1,
    RV_TRAIT_TWO_PICTURES = 1 << 2, /* It holds a picture for each eye, of which one is read. */
    RV_TRAIT_MORE_PAGES = 1 << 3,
    RV_TRAIT_PACKED_STEREO = 1 << 4, /* Both eyes lie in each picture. */
    RV_TRAIT_TRUNCATED = 1 << 5,
    RV_TRAIT_OWN_DEPTH = 1 << 6, /* A phone has stored its depth inside. */
    RV_TRAIT_UNUSABLE_DEPTH = 1 << 7,
    RV_TRAIT_RGBD = 1 << 8, /* Its finished depth lies beside it. */
    RV_TRAIT_SEQUENCE = 1 << 9,
    RV_TRAIT_ALPHA = 1 << 10, /* A video is transparent in places. */
} RvTraits;

/* "HH:MM:SS:FF", with a semicolon before the frames if it drops some. Empty if there is none. */
typedef struct {
    char text[24];
} RvTimecode;

/* What a decoder learns beside the pixels. It starts zeroed. */
typedef struct {
    RvInventory *inventory;  /* The caller's, to which it adds. May be NULL. */
    gboolean is_uncorrected; /* The caller's too. See RvSourceOptions. */
    RvTraits traits;
    int orientation;     /* Exif's, which has been applied. */
    double pixel_aspect; /* A stored pixel's width over its height, once it is upright. */
    double rate;         /* These two, of a video's frame. */
    RvTimecode timecode;
} RvPhotoFacts;

typedef struct {
    gboolean (*recognises)(const char *path, GBytes *file);
    /* Upright, and in the file's own samples. */
    RvPicture *(*decode)(const char *path, GBytes *file, RvPhotoFacts *facts, GError **error);
} RvPhotoDecoder;

extern const RvPhotoDecoder rv_raw_decoder, rv_exr_decoder, rv_vips_decoder, rv_bitmap_decoder;

gboolean rv_check_picture_size(gint64 width, gint64 height, GError **error);
/* Fails, giving a library's own words as the @cause. */
gboolean rv_fail_damaged_picture(GError **error, const char *cause);

/* Whether any colour of these RGBA pixels goes well past white. */
gboolean rv_floats_are_bright(const float *rgba, gsize count);
