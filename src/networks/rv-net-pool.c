#include "rv-net-pool.h"

typedef struct {
    RvNetSlot slot;
    RvKey key;
    gboolean is_held;
    guint64 last_use; /* 0 if it has never been used. */
} Place;

static GMutex lock;
static GCond released;
static Place places[RV_LOADED_NETS];
static guint64 uses;

/* NULL if the thread has to wait. */
static Place *find_place(RvKey key)
{
    Place *oldest = NULL;
    for (Place *place = places; place < places + RV_LOADED_NETS; place++) {
        if (place->last_use > 0 && place->key == key)
            return place->is_held ? NULL : place;
        if (!place->is_held && (!oldest || place->last_use < oldest->last_use))
            oldest = place;
    }
    return oldest;
}

RvNetSlot *rv_net_slot_take(RvKey key)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    Place *place;
    while (!(place = find_place(key)))
        g_cond_wait(&released, &lock);
    if (place->key != key) {
        g_clear_pointer(&place->slot.net, rv_net_free);
        g_clear_pointer(&place->slot.card_net, rv_card_net_free);
        *place = (Place){.key = key};
    }
    place->is_held = TRUE;
    place->last_use = ++uses;
    return &place->slot;
}

void rv_net_slot_release(RvNetSlot *slot)
{
    if (slot->net && rv_net_is_broken(slot->net))
        g_clear_pointer(&slot->net, rv_net_free);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    ((Place *)slot)->is_held = FALSE;
    g_cond_broadcast(&released);
}
