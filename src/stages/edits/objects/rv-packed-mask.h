/* An object's rough mask in one frame: logits over the whole picture, above 0 on the object. A track keeps
 * them packed, as bytes and only around the object. */
#pragma once

#include "rv-archive.h"
#include "rv-resample.h"
#include "rv-source.h"

/* Logits run from minus this to this. */
#define RV_SURE_LOGIT 8.0f

typedef struct {
    RvRect box;
    GArray *bytes;
} RvPackedMask;

/* A mask of the size that suits @source, with nothing in it. */
RvImage *rv_mask_new(const RvSource *source);

RvPackedMask rv_mask_pack(const RvImage *logits);
RvImage *rv_mask_unpack(const RvPackedMask *packed, const RvSource *source);

void rv_packed_mask_archive(RvArchive *archive, RvPackedMask *packed);
void rv_packed_mask_clear(RvPackedMask *packed);
