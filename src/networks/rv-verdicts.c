#include "rv-verdicts.h"

#include "rv-output-file.h"

/* They are kept here as well as on disk, where the cache may not be writable. */
static GHashTable *known;
static GMutex lock;

static char *path_of(RvKey key)
{
    return g_strdup_printf("%s/relievo/trials/%016" G_GINT64_MODIFIER "x", g_get_user_cache_dir(), key);
}

static const char *remember(RvKey key, const char *verdict)
{
    const char *lasting = g_intern_string(verdict);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!known)
        known = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_hash_table_insert(known, g_memdup2(&key, sizeof key), (gpointer)lasting);
    return lasting;
}

static const char *recall(RvKey key)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    return known ? g_hash_table_lookup(known, &key) : NULL;
}

const char *rv_verdict_find(RvKey key)
{
    const char *verdict = recall(key);
    if (verdict)
        return verdict;
    g_autofree char *path = path_of(key);
    g_autofree char *stored = NULL;
    if (!g_file_get_contents(path, &stored, NULL, NULL) || !g_utf8_validate(stored, -1, NULL))
        return NULL;
    return remember(key, stored);
}

void rv_verdict_keep(RvKey key, const char *verdict)
{
    g_autofree char *path = path_of(key);
    rv_write_bytes(path, TRUE, verdict, strlen(verdict), NULL);
    remember(key, verdict);
}

void rv_verdict_keep_for_now(RvKey key, const char *verdict)
{
    remember(key, verdict);
}
