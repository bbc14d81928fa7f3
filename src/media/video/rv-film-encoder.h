/* Encodes a run of frames into a Matroska file that holds nothing else. */
#pragma once

#include "rv-film-format.h"
#include "rv-picture.h"

typedef struct RvFilmEncoder RvFilmEncoder;

/* The frames are stamped evenly, @rate a second. */
RvFilmEncoder *rv_film_encoder_new(const RvEncoding *encoding, const char *path, RvRate rate);
/* Takes either @picture, in any format, or @map, always of one size. */
gboolean rv_film_encoder_put(RvFilmEncoder *encoder, const RvPicture *picture, const RvImage *map,
                             GError **error);
gboolean rv_film_encoder_finish(RvFilmEncoder *encoder, GError **error);
void rv_film_encoder_free(RvFilmEncoder *encoder);

/* Names the libraries that encode, whose headers differ between releases. */
const char *rv_film_encoder_version(void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvFilmEncoder, rv_film_encoder_free)
