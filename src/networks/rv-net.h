/* One ONNX graph on the processor, by OpenVINO. One thread at a time may use it. */
#pragma once

#include "rv-error.h"
#include "rv-key.h"
#include "rv-tensor.h"

typedef struct RvNet RvNet;

typedef enum {
    RV_NET_EXACT, /* 32-bit floats. */
    RV_NET_QUICK, /* bfloat16 where the processor has it. For networks whose results have been checked so. */
} RvNetPrecision;

typedef struct {
    RvNetPrecision precision;
    gboolean is_small; /* Its layers are too short to share among many threads, which would only spin. */
} RvNetOptions;

/* From a file, with any weights beside it. */
RvNet *rv_net_load(const char *path, RvNetOptions options, GError **error);
/* From a graph that holds its own. It then takes only the shapes of the @n_fixed in @fixed. */
RvNet *rv_net_load_bytes(GBytes *graph, RvNetOptions options, const RvTensor *fixed, int n_fixed,
                         GError **error);
void rv_net_free(RvNet *net);

/* Compiling takes longer than many runs, so these keep its result in the disk cache. @key stands for the
 * graph and its weights. Restoring gives NULL if it is not there. */
void rv_net_store(const RvNet *net, RvKey key);
RvNet *rv_net_restore(RvKey key, RvNetOptions options);

/* Fails unless the graph takes one picture as 1×3×H×W floats. Each side is 0 if the graph leaves it free. */
gboolean rv_net_picture_size(const RvNet *net, int *width, int *height, GError **error);

/* The names of its outputs, in order. */
GStrv rv_net_list_outputs(const RvNet *net);

/* Runs it on @inputs, and fills in each of @outputs, which has only its name. A NULL name stands for the
 * graph's first input or output. A run that has begun cannot be cancelled. */
gboolean rv_net_run(RvNet *net, const RvTensor *inputs, int n_inputs, RvTensor *outputs, int n_outputs,
                    GError **error);

/* After a run that has failed, it is fit only to be freed. */
gboolean rv_net_is_broken(const RvNet *net);
