/* Running each graph where it runs best. A graphics card gets a graph if its answer matches the processor's
 * and it is quicker, which the graph's first run at each size finds out. Any thread may call these. */
#pragma once

#include "rv-graphs.h"

/* As rv_net_run(). If the card fails, the processor takes over. */
gboolean rv_graph_run(const RvGraph *graph, const RvTensor *inputs, int n_inputs, RvTensor *outputs,
                      int n_outputs, GError **error);

/* Starts loading its graph, since loading uses only one processor. @call must last until the caller has
 * joined the thread. */
GThread *rv_graph_preload(const RvGraphCall *call);

/* Whether the card has passed a trial of @graph, at any size, and has not failed since. */
gboolean rv_graph_is_on_card(const RvGraph *graph);

/* A sentence on how the card has failed in this run, or NULL. */
char *rv_card_note(void);
