#include "rv-cache.h"

typedef struct {
    RvKey key;
    RvResult *result;
    gsize bytes;
    gboolean kept;
    GList place;
} Entry;

struct RvCache {
    GMutex lock;
    GHashTable *entries;
    gsize budget;
    GQueue by_use[2]; /* These two by whether kept. The oldest is first. */
    gsize bytes[2];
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
    g_queue_unlink(&cache->by_use[entry->kept], &entry->place);
    g_queue_push_tail_link(&cache->by_use[entry->kept], &entry->place);
    return rv_result_ref(entry->result);
}

static void drop(RvCache *cache, Entry *entry)
{
    g_queue_unlink(&cache->by_use[entry->kept], &entry->place);
    cache->bytes[entry->kept] -= entry->bytes;
    g_hash_table_remove(cache->entries, &entry->key);
}

static void store(RvCache *cache, RvKey key, const RvResult *result, gboolean kept)
{
    const gsize bytes = rv_result_bytes(result);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    Entry *old = g_hash_table_lookup(cache->entries, &key);
    if (bytes > cache->budget / 4 || (old && old->kept >= kept))
        return;
    if (old)
        drop(cache, old);
    while (kept && cache->bytes[TRUE] + bytes > cache->budget / 3 * 2)
        drop(cache, cache->by_use[TRUE].head->data);
    while (cache->bytes[FALSE] + cache->bytes[TRUE] + bytes > cache->budget)
        drop(cache, cache->by_use[FALSE].head->data);
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){key, rv_result_ref(result), bytes, kept, {.data = entry}};
    g_hash_table_insert(cache->entries, &entry->key, entry);
    g_queue_push_tail_link(&cache->by_use[kept], &entry->place);
    cache->bytes[kept] += bytes;
}

void rv_cache_add(RvCache *cache, RvKey key, const RvResult *result)
{
    store(cache, key, result, FALSE);
}

void rv_cache_keep(RvCache *cache, RvKey key, const RvResult *result)
{
    store(cache, key, result, TRUE);
}

gboolean rv_cache_has(RvCache *cache, RvKey key)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    return g_hash_table_contains(cache->entries, &key);
}

gsize rv_cache_bytes(RvCache *cache)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    return cache->bytes[FALSE] + cache->bytes[TRUE];
}
