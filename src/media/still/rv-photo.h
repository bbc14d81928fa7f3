/* A photo as a decoder hands it over. */
#pragma once

#include "rv-error.h"
#include "rv-picture.h"

/* Above the 200 megapixels of the largest phone cameras. */
#define RV_MOST_PIXELS 256e6
/* Above that many pixels at 16 bits, uncompressed. */
#define RV_LARGEST_PHOTO_FILE ((goffset)4e9)

/* What a user should know of a source. */
typedef enum {
    RV_TRAIT_HDR = 1 << 0,
    RV_TRAIT_SPHERICAL = 1 << 1,
    RV_TRAIT_TWO_PICTURES = 1 << 2, /* It holds a picture for each eye, of which one is read. */
    RV_TRAIT_MORE_PAGES = 1 << 3,
    RV_TRAIT_PACKED_STEREO = 1 << 4, /* Both eyes lie in each picture. */
    RV_TRAIT_TRUNCATED = 1 << 5,
} RvTraits;

typedef struct {
    gboolean (*recognises)(const char *path, GBytes *file);
    /* Upright and in sRGB. Adds to @traits. */
    RvPicture *(*decode)(const char *path, GBytes *file, RvTraits *traits, GError **error);
} RvPhotoDecoder;

extern const RvPhotoDecoder rv_raw_decoder, rv_vips_decoder, rv_bitmap_decoder;

gboolean rv_check_picture_size(gint64 width, gint64 height, GError **error);
/* Fails, giving a library's own words as the @cause. */
gboolean rv_fail_damaged_picture(GError **error, const char *cause);
