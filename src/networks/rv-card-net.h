/* One ONNX graph on a graphics card, by ONNX Runtime's WebGPU plug-in, which speaks Vulkan. One thread at a
 * time may use it. */
#pragma once

#include "rv-error.h"
#include "rv-tensor.h"

typedef struct RvCardNet RvCardNet;

/* From a file, with any weights beside it, or from a graph that holds its own. */
RvCardNet *rv_card_net_load(const char *path, GError **error);
RvCardNet *rv_card_net_load_bytes(GBytes *graph, GError **error);
void rv_card_net_free(RvCardNet *net);

/* As rv_net_run(). */
gboolean rv_card_net_run(RvCardNet *net, const RvTensor *inputs, int n_inputs, RvTensor *outputs,
                         int n_outputs, GError **error);
