/* The graphs that come with the program. Most hold no weights, but point into a published model's file. */
#pragma once

#include "rv-models.h"
#include "rv-net-pool.h"

typedef struct {
    const char *name;     /* In data/models. */
    const RvModel *model; /* NULL if the graph holds its own weights. */
    RvNetPrecision precision;
    gboolean is_worth_storing; /* It is small beside the time that compiling it takes. */
} RvGraph;

/* Its slot, with the network loaded. NULL if that fails. */
RvNetSlot *rv_graph_take(const RvGraph *graph, GError **error);
/* Takes it for one call of rv_net_run(). */
gboolean rv_graph_run(const RvGraph *graph, const RvTensor *inputs, int n_inputs, RvTensor *outputs,
                      int n_outputs, GError **error);

/* Starts loading @graph, since loading uses only one processor. The caller joins the thread. */
GThread *rv_graph_preload(const RvGraph *graph);
