#include "rv-cache.h"

typedef struct {
    RvKey key;
    RvResult *result;
    gsize bytes;
    GList place;
} Entry;

struct RvCache {
    GMutex lock;
    GHashTable *entries;
    GQueue by_use; /* The oldest is first. */
    gsize budget, bytes;
};

static void free_entry(gpointer entry)
{
    rv_result_unref(((Entry *)entry)->result);
    g_free(entry);
}

RvCache *rv_cache_new(gsize budget)
{
    RvCache *cache = g_new0(RvCache, 1);
    g_mutex_init(&cache->lock);
    cache->entries = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_entry);
    cache->budget = budget;
    return cache;
}

void rv_cache_free(RvCache *cache)
{
    g_hash_table_unref(cache->entries);
    g_mutex_clear(&cache->lock);
    g_free(cache);
}

RvResult *rv_cache_find(RvCache *cache, RvKey key)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    Entry *entry = g_hash_table_lookup(cache->entries, &key);
    if (!entry)
        return NULL;
    g_queue_unlink(&cache->by_use, &entry->place);
    g_queue_push_tail_link(&cache->by_use, &entry->place);
    return rv_result_ref(entry->result);
}

void rv_cache_add(RvCache *cache, RvKey key, const RvResult *result)
{
    const gsize bytes = rv_result_bytes(result);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    if (bytes > cache->budget / 4 || g_hash_table_contains(cache->entries, &key))
        return;
    while (cache->bytes + bytes > cache->budget) {
        const Entry *oldest = g_queue_pop_head_link(&cache->by_use)->data;
        cache->bytes -= oldest->bytes;
        g_hash_table_remove(cache->entries, &oldest->key);
    }
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){key, rv_result_ref(result), bytes, {.data = entry}};
    g_hash_table_insert(cache->entries, &entry->key, entry);
    g_queue_push_tail_link(&cache->by_use, &entry->place);
    cache->bytes += bytes;
}

gsize rv_cache_bytes(RvCache *cache)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    return cache->bytes;
}
