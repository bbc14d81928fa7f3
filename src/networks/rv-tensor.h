/* What a network takes and gives: arrays of any rank, each under the name that the graph has for it. */
#pragma once

#include "rv-image.h"

enum { RV_MOST_AXES = 8 };

typedef enum { RV_TENSOR_FLOAT, RV_TENSOR_INT64 } RvTensorType;

typedef struct {
    const char *name;
    RvTensorType type;
    int rank;
    gint64 shape[RV_MOST_AXES];
    void *values; /* The last axis runs fastest. */
} RvTensor;

/* 1 × channels × height × width, over the image's own memory. */
RvTensor rv_tensor_of_image(const char *name, const RvImage *image);

/* The product of its axes. */
gsize rv_tensor_count(const RvTensor *tensor);
gsize rv_tensor_bytes(const RvTensor *tensor);

/* A copy whose height and width are the last two axes. NULL unless it holds floats and has two axes. */
RvImage *rv_tensor_to_image(const RvTensor *tensor);

/* For an output, which owns its values. */
void rv_tensor_clear(RvTensor *tensor);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RvTensor, rv_tensor_clear)
