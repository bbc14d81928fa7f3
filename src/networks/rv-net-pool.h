/* The networks that are loaded. Several stay so, and the one that was used longest ago gives way. Any thread
 * may call these. */
#pragma once

#include "rv-card-net.h"
#include "rv-key.h"
#include "rv-net.h"

enum { RV_LOADED_NETS = 12 };

/* A network that one thread has to itself. */
typedef struct {
    /* Both are NULL until a holder loads one. */
    RvNet *net;
    RvCardNet *card_net;
} RvNetSlot;

/* The slot for @key, which stands for the graph and its weights. Waits while another thread holds it. */
RvNetSlot *rv_net_slot_take(RvKey key);
/* Frees the network if it is broken. */
void rv_net_slot_release(RvNetSlot *slot);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvNetSlot, rv_net_slot_release)
