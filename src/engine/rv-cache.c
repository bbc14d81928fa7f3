#include "rv-cache.h"

#include "rv-code-hash.h"
#include "rv-packed-result.h"
#include "rv-parallel.h"
#include "rv-timings.h"

enum { FRAMES_IN_A_FILE = 32 };

typedef enum { BRIEF, PASSING, KEPT, CHECKPOINTS, N_TIERS } Tier;

typedef struct {
    RvKey key;
    RvResult *result;
    gsize bytes;
    Tier tier;
    GArray *aliases; /* Of RvKey. Some may since have been given to another entry. */
    GList place;
} Entry;

struct RvCache {
    GMutex lock;
    GHashTable *entries, *aliases; /* Both lead to entries, which the first owns. */
    gsize budget;
    GQueue by_use[N_TIERS]; /* The oldest is first. */
    gsize bytes[N_TIERS];
    GHashTable *claimed;
    GCond released;
    RvKey (*name_machine)(void); /* NULL without a disk. */
};

static void free_entry(gpointer data)
{
    Entry *entry = data;
    rv_result_unref(entry->result);
    g_array_unref(entry->aliases);
    g_free(entry);
}

RvCache *rv_cache_new(gsize budget)
{
    RvCache *cache = g_new0(RvCache, 1);
    g_mutex_init(&cache->lock);
    cache->entries = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_entry);
    cache->aliases = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    cache->claimed = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_cond_init(&cache->released);
    cache->budget = budget;
    return cache;
}

void rv_cache_free(RvCache *cache)
{
    g_hash_table_unref(cache->aliases);
    g_hash_table_unref(cache->entries);
    g_hash_table_unref(cache->claimed);
    g_cond_clear(&cache->released);
    g_mutex_clear(&cache->lock);
    g_free(cache);
}

static Entry *look_up(const RvCache *cache, RvKey key)
{
    Entry *entry = g_hash_table_lookup(cache->entries, &key);
    return entry ? entry : g_hash_table_lookup(cache->aliases, &key);
}

static void join_queue(RvCache *cache, Entry *entry)
{
    g_queue_push_tail_link(&cache->by_use[entry->tier], &entry->place);
    cache->bytes[entry->tier] += entry->bytes;
}

static void leave_queue(RvCache *cache, Entry *entry)
{
    g_queue_unlink(&cache->by_use[entry->tier], &entry->place);
    cache->bytes[entry->tier] -= entry->bytes;
}

RvResult *rv_cache_find(RvCache *cache, RvKey key)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    Entry *entry = look_up(cache, key);
    if (!entry)
        return NULL;
    leave_queue(cache, entry);
    join_queue(cache, entry);
    return rv_result_ref(entry->result);
}

static void drop(RvCache *cache, Entry *entry)
{
    leave_queue(cache, entry);
    for (guint i = 0; i < entry->aliases->len; i++)
        if (g_hash_table_lookup(cache->aliases, &g_array_index(entry->aliases, RvKey, i)) == entry)
            g_hash_table_remove(cache->aliases, &g_array_index(entry->aliases, RvKey, i));
    g_hash_table_remove(cache->entries, &entry->key);
}

/* The entry for @key, empty and in no queue. */
static Entry *vacate(RvCache *cache, RvKey key)
{
    Entry *entry = g_hash_table_lookup(cache->entries, &key);
    if (entry) {
        leave_queue(cache, entry);
        g_clear_pointer(&entry->result, rv_result_unref);
        return entry;
    }
    entry = g_new(Entry, 1);
    *entry =
        (Entry){.key = key, .aliases = g_array_new(FALSE, FALSE, sizeof(RvKey)), .place = {.data = entry}};
    g_hash_table_insert(cache->entries, &entry->key, entry);
    return entry;
}

static gsize count_bytes(const RvCache *cache)
{
    return cache->bytes[BRIEF] + cache->bytes[PASSING] + cache->bytes[KEPT] + cache->bytes[CHECKPOINTS];
}

static void store(RvCache *cache, RvKey key, const RvResult *result, Tier tier)
{
    const gsize bytes = rv_result_bytes(result);
    if (bytes > cache->budget / 4)
        return;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    Entry *entry = vacate(cache, key);
    entry->result = rv_result_ref(result);
    entry->bytes = bytes;
    entry->tier = tier = MAX(entry->tier, tier);
    const gsize room[N_TIERS] = {cache->budget / 16, cache->budget, cache->budget / 3 * 2, cache->budget / 6};
    GQueue *own = &cache->by_use[tier];
    while (own->head && cache->bytes[tier] + bytes > room[tier])
        drop(cache, own->head->data);
    for (Tier other = BRIEF; other < N_TIERS; other++)
        while (cache->by_use[other].head && count_bytes(cache) + bytes > cache->budget)
            drop(cache, cache->by_use[other].head->data);
    join_queue(cache, entry);
}

void rv_cache_add_briefly(RvCache *cache, RvKey key, const RvResult *result)
{
    store(cache, key, result, BRIEF);
}

void rv_cache_add(RvCache *cache, RvKey key, const RvResult *result)
{
    store(cache, key, result, PASSING);
}

void rv_cache_keep(RvCache *cache, RvKey key, const RvResult *result)
{
    store(cache, key, result, KEPT);
}

void rv_cache_keep_checkpoint(RvCache *cache, RvKey key, const RvResult *result)
{
    store(cache, key, result, CHECKPOINTS);
}

void rv_cache_add_alias(RvCache *cache, RvKey alias, RvKey key)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    Entry *entry = g_hash_table_lookup(cache->entries, &key);
    if (!entry || g_hash_table_lookup(cache->aliases, &alias) == entry)
        return;
    g_array_append_val(entry->aliases, alias);
    g_hash_table_insert(cache->aliases, g_memdup2(&alias, sizeof alias), entry);
}

gboolean rv_cache_has(RvCache *cache, RvKey key)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    return look_up(cache, key) != NULL;
}

gsize rv_cache_bytes(RvCache *cache)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    return count_bytes(cache);
}

void rv_cache_use_disk(RvCache *cache, RvKey (*name_machine)(void))
{
    cache->name_machine = name_machine;
}

RvDiskPlace rv_place_on_disk(const RvSource *source, int frame, RvKey key)
{
    RvDiskPlace place = {.file = RV_CODE_HASH, .key = key};
    rv_key_add_number(&place.file, source->key);
    rv_key_add_number(&place.file, frame / FRAMES_IN_A_FILE);
    return place;
}

static RvDiskPlace on_this_machine(const RvCache *cache, RvDiskPlace place)
{
    const RvKey machine = cache->name_machine();
    rv_key_add_number(&place.file, machine);
    rv_key_add_number(&place.key, machine);
    return place;
}

void rv_cache_store(RvCache *cache, RvDiskPlace place, const RvResult *result, RvDiskUse *use)
{
    if (!cache->name_machine || !rv_disk_cache_is_on() || (use && g_atomic_int_get(&use->is_full)))
        return;
    g_auto(RvTimer) timer = rv_timer_start("(storing)");
    g_autoptr(GBytes) packed = rv_result_pack(result);
    rv_disk_cache_write(on_this_machine(cache, place), packed, use);
}

RvResult *rv_cache_load(RvCache *cache, RvDiskPlace place, const RvDetailsType *type)
{
    if (!cache->name_machine)
        return NULL;
    g_auto(RvTimer) timer = rv_timer_start("(loading)");
    g_autoptr(GBytes) packed = rv_disk_cache_read(on_this_machine(cache, place));
    return packed ? rv_result_unpack(packed, type) : NULL;
}

gboolean rv_cache_has_stored(RvCache *cache, RvDiskPlace place)
{
    return cache->name_machine && rv_disk_cache_has(on_this_machine(cache, place));
}

gboolean rv_cache_claim(RvCache *cache, RvKey key, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    while (g_hash_table_contains(cache->claimed, &key))
        if (!rv_wait_unless_cancelled(&cache->released, &cache->lock, error))
            return FALSE;
    g_hash_table_add(cache->claimed, g_memdup2(&key, sizeof key));
    return TRUE;
}

void rv_cache_release(RvCache *cache, RvKey key)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    g_hash_table_remove(cache->claimed, &key);
    g_cond_broadcast(&cache->released);
}
