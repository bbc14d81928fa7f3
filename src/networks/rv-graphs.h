/* Loading graphs. Most of those that come with the program hold no weights, but point into a published
 * model's file. */
#pragma once

#include "rv-models.h"
#include "rv-net-pool.h"

typedef struct {
    const char *name;     /* In data/models. */
    const RvModel *model; /* NULL if the graph holds its own weights. */
    RvNetPrecision precision;
    const char *integer_name;  /* Optional: its twin in 8-bit integers. */
    const char *path;          /* In place of a name: a user's own graph. */
    gboolean has_fixed_shapes; /* It is compiled for each size of input, and then runs quicker. */
    gboolean is_worth_storing; /* It is small beside the time that compiling it takes. */
    gboolean is_small;         /* As in RvNetOptions. */
} RvGraph;

typedef enum {
    RV_ON_PROCESSOR,
    RV_IN_FLOATS, /* On the processor too, whatever the graph's precision. */
    RV_ON_CARD,
} RvPlace;

/* A graph and its inputs. To load it, those need no values. */
typedef struct {
    const RvGraph *graph;
    const RvTensor *inputs;
    int n_inputs;
} RvGraphCall;

/* The file of that name in data/models. */
GBytes *rv_shipped_model(const char *name);

/* Stands for the graph and its weights. Fails if those are missing. */
gboolean rv_graph_key(const RvGraph *graph, RvKey *key, GError **error);

/* Its slot, with the network loaded there. NULL if that fails. */
RvNetSlot *rv_graph_take(const RvGraphCall *call, RvPlace place, GError **error);

/* Takes it for one call of rv_net_run() or rv_card_net_run(). */
gboolean rv_graph_run_at(const RvGraphCall *call, RvPlace place, RvTensor *outputs, int n_outputs,
                         GError **error);
