#include "rv-result-ring.h"

typedef struct {
    RvKey key;
    RvResult *result;
    gsize bytes;
    gint64 until;
} Entry;

struct RvResultRing {
    GMutex lock;
    GHashTable *entries;
    gsize budget, bytes;
};

static void free_entry(gpointer entry)
{
    rv_result_unref(((Entry *)entry)->result);
    g_free(entry);
}

RvResultRing *rv_result_ring_new(gsize budget)
{
    RvResultRing *ring = g_new(RvResultRing, 1);
    *ring = (RvResultRing){.entries = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_entry),
                           .budget = budget};
    g_mutex_init(&ring->lock);
    return ring;
}

void rv_result_ring_free(RvResultRing *ring)
{
    g_hash_table_unref(ring->entries);
    g_mutex_clear(&ring->lock);
    g_free(ring);
}

gboolean rv_result_ring_keep(RvResultRing *ring, RvKey key, const RvResult *result, gint64 until)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&ring->lock);
    Entry *entry = g_hash_table_lookup(ring->entries, &key);
    if (entry) {
        entry->until = MAX(entry->until, until);
        return TRUE;
    }
    const gsize bytes = rv_result_bytes(result);
    if (ring->bytes + bytes > ring->budget)
        return FALSE;
    entry = g_memdup2(&(Entry){key, rv_result_ref(result), bytes, until}, sizeof *entry);
    g_hash_table_insert(ring->entries, &entry->key, entry);
    ring->bytes += bytes;
    return TRUE;
}

RvResult *rv_result_ring_find(RvResultRing *ring, RvKey key)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&ring->lock);
    const Entry *entry = g_hash_table_lookup(ring->entries, &key);
    return entry ? rv_result_ref(entry->result) : NULL;
}

void rv_result_ring_advance(RvResultRing *ring, gint64 position)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&ring->lock);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, ring->entries);
    for (Entry *entry; g_hash_table_iter_next(&iterator, NULL, (gpointer *)&entry);) {
        if (entry->until < position) {
            ring->bytes -= entry->bytes;
            g_hash_table_iter_remove(&iterator);
        }
    }
}
