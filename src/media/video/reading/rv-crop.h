/* The part of the stored frames that a container says to show. FFmpeg 5 ignores it. */
#pragma once

#include "rv-boxes.h"
#include "rv-container.h"

/* Zeroes crop nothing. */
typedef struct {
    int left, top, right, bottom; /* The pixels to leave out. */
    double shape;                 /* Width over height as Matroska says to show it, or 0. */
    gboolean is_of_matroska;
} RvCrop;

/* From Matroska's PixelCrop or QuickTime's clean aperture. @file holds @container. */
RvCrop rv_crop_find(RvSlice file, const AVFormatContext *container, const AVStream *video);
/* Leaves a frame alone that is too small for it. */
void rv_crop_apply(const RvCrop *crop, AVFrame *frame);

static inline gboolean rv_crop_is_empty(const RvCrop *crop)
{
    return crop->left + crop->top + crop->right + crop->bottom == 0;
}
