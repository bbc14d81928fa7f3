/* The networks that are loaded. Several stay so, and the one that was used longest ago gives way. Any thread
 * may call these. */
#pragma once

#include "rv-key.h"
#include "rv-net.h"

enum { RV_LOADED_NETS = 12 };

/* A network that one thread has to itself. */
typedef struct {
    RvNet *net; /* NULL until a holder loads it. */
    int note;   /* For its holders to remember something by. It starts as 0, and outlasts a broken net. */
} RvNetSlot;

/* The slot for @key, which stands for the graph and its weights. Waits while another thread holds it. */
RvNetSlot *rv_net_slot_take(RvKey key);
/* Frees the network if it is broken. */
void rv_net_slot_release(RvNetSlot *slot);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvNetSlot, rv_net_slot_release)
