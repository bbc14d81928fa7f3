/* Results by key. Nothing is ever invalidated: the least recently used leave to keep a byte budget.
 * Any thread may use one. */
#pragma once

#include "rv-disk-cache.h"
#include "rv-stage.h"

typedef struct RvCache RvCache;

/* @budget is in bytes. */
RvCache *rv_cache_new(gsize budget);
void rv_cache_free(RvCache *cache);

/* A new reference, or NULL. */
RvResult *rv_cache_find(RvCache *cache, RvKey key);

/* A result over a quarter of the budget is not kept: it would push out all that it was made from. */
void rv_cache_add(RvCache *cache, RvKey key, const RvResult *result);

/* For what is wanted within a frame or two, if at all. These have a sixteenth of the budget. */
void rv_cache_add_briefly(RvCache *cache, RvKey key, const RvResult *result);

/* For what is wanted again after many frames have passed through. Such results may fill two thirds of the
 * budget, and only their own kind pushes them out. */
void rv_cache_keep(RvCache *cache, RvKey key, const RvResult *result);

/* For what can only be made again by walking through a whole shot. These have a sixth of the budget to
 * themselves. */
void rv_cache_keep_checkpoint(RvCache *cache, RvKey key, const RvResult *result);
/* Makes @alias a second key for what lies under @key, for as long as that does. */
void rv_cache_add_alias(RvCache *cache, RvKey alias, RvKey key);

/* Does not count as a use. */
gboolean rv_cache_has(RvCache *cache, RvKey key);

/* From now on it is backed by the disk cache, which it shares with those for which @name_machine gives the
 * same. */
void rv_cache_use_disk(RvCache *cache, RvKey (*name_machine)(void));
/* Where a result of that frame lies on the disk. A run of frames shares one file. */
RvDiskPlace rv_place_on_disk(const RvSource *source, int frame, RvKey key);
/* Puts a result on the disk alone. @use is optional. Without a disk, these three do and find nothing. */
void rv_cache_store(RvCache *cache, RvDiskPlace place, const RvResult *result, RvDiskUse *use);
RvResult *rv_cache_load(RvCache *cache, RvDiskPlace place, const RvDetailsType *type);
gboolean rv_cache_has_stored(RvCache *cache, RvDiskPlace place);

/* Waits until no other thread is making what @key stands for, so that two never do the same work. FALSE if
 * the thread is cancelled meanwhile. Otherwise it must release the key. */
gboolean rv_cache_claim(RvCache *cache, RvKey key, GError **error);
void rv_cache_release(RvCache *cache, RvKey key);

/* Of all that it holds in memory. */
gsize rv_cache_bytes(RvCache *cache);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvCache, rv_cache_free)
