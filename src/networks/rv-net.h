/* One ONNX graph on OpenVINO. Only this folder includes it. */
#pragma once

#include "rv-error.h"
#include "rv-image.h"

typedef struct RvNet RvNet;

RvNet *rv_net_load(const char *path, GError **error);
RvNet *rv_net_load_bytes(GBytes *graph, GError **error);
void rv_net_free(RvNet *net);

/* Fails unless the graph takes one picture as 1×3×H×W floats. Each side is 0 if the graph leaves it free. */
gboolean rv_net_picture_size(const RvNet *net, int *width, int *height, GError **error);

/* @inputs is NULL-terminated. The last two axes of the first output are its height and width. One thread at a
 * time. A run that has begun cannot be cancelled, and after one that fails, @net is fit only to be freed. */
RvImage *rv_net_run(RvNet *net, const RvImage *const *inputs, GError **error);
