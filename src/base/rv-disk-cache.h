/* Bytes by key, in the user's cache folder, shared by all of the user's processes. Whatever goes wrong with
 * it costs only time: a damaged entry is not found, and one that cannot be written is dropped. Any thread may
 * call these. */
#pragma once

#include "rv-key.h"

#define RV_GIGABYTE 1e9
enum { RV_MOST_CACHE_GIGABYTES = 100000 };

char *rv_disk_cache_folder(void);

/* In gigabytes: RELIEVO_CACHE_BUDGET if it is set, else what the user chose. At 0 the cache is off. */
double rv_disk_cache_budget(void);
/* What the user chose last other than 0, or the default. */
double rv_disk_cache_last_budget(void);
/* Remembers it for later runs too, and removes what no longer fits. */
gboolean rv_disk_cache_set_budget(double gigabytes, GError **error);
/* Fails with RV_ERROR_USAGE. */
gboolean rv_disk_cache_parse_budget(const char *text, double *gigabytes, GError **error);
/* For the rest of this process, whatever the budget. */
void rv_disk_cache_bypass(void);
gboolean rv_disk_cache_is_on(void);

/* The bytes that it takes on the disk. Both look at every entry. */
guint64 rv_disk_cache_measure(void);
void rv_disk_cache_clear(void);

/* An entry's key, and that of the file which it shares with those that are used together with it. */
typedef struct {
    RvKey file, key;
} RvDiskPlace;

/* One pass through a video. If it pushed out what it has used itself, a video that is larger than the budget
 * would lose each entry just before the next pass needs it. */
typedef struct {
    gint64 since; /* As g_get_real_time() gives it. */
    int is_full;  /* Atomic. Nothing older is left to make room. */
} RvDiskUse;

/* NULL if it is not there. */
GBytes *rv_disk_cache_read(RvDiskPlace place);
/* Does not check the entry, or count as a use. */
gboolean rv_disk_cache_has(RvDiskPlace place);
/* The files that were used longest ago make room. @use is optional. */
void rv_disk_cache_write(RvDiskPlace place, GBytes *bytes, RvDiskUse *use);
