/* Encodes a run of frames into a Matroska file that holds nothing else. */
#pragma once

#include "rv-picture.h"
#include "rv-source-timing.h"
#include "rv-video-format.h"

typedef struct RvVideoEncoder RvVideoEncoder;

/* The frames are stamped evenly, @rate a second. */
RvVideoEncoder *rv_video_encoder_new(const RvEncoding *encoding, const char *path, RvRate rate);
/* Takes either @picture, in any format, or @map, always of one size. */
gboolean rv_video_encoder_put(RvVideoEncoder *encoder, const RvPicture *picture, const RvImage *map,
                              GError **error);
gboolean rv_video_encoder_finish(RvVideoEncoder *encoder, GError **error);
void rv_video_encoder_free(RvVideoEncoder *encoder);

/* Names the libraries that encode, whose headers differ between releases. */
const char *rv_video_encoder_version(void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvVideoEncoder, rv_video_encoder_free)
