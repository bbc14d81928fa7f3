#include "rv-disk-cache.h"

#include "rv-error.h"
#include "rv-output-file.h"
#include "rv-record-file.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <math.h>
#include <sys/file.h>
#include <sys/statvfs.h>
#include <unistd.h>
#include <utime.h>

#define OFF " off"

enum { SHARDS = 256, BLOCK = 4096, DEFAULT_GIGABYTES = 10 };

/* The user's own files must still fit on the disk. */
static const double least_free_bytes = RV_GIGABYTE;
/* Trimming looks at every entry, so it makes room for many more. */
static const double share_after_trimming = 0.8;
/* A file gathers what every setting has made of its frames. Past this size it starts again. */
static const double most_file_bytes = 0.5 * RV_GIGABYTE;
/* A file's date may lag behind the clock by this many microseconds. */
enum { DATE_LAG = 10000 };

typedef struct {
    char *path;
    gint64 last_use;
    guint64 bytes;
} Entry;

static int is_bypassed;

char *rv_disk_cache_folder(void)
{
    return g_build_filename(g_get_user_cache_dir(), "relievo", "results", NULL);
}

static char *budget_path(void)
{
    return g_build_filename(g_get_user_config_dir(), "relievo", "cache-budget", NULL);
}

gboolean rv_disk_cache_parse_budget(const char *text, double *gigabytes, GError **error)
{
    char *end;
    *gigabytes = g_ascii_strtod(text, &end);
    return (end != text && !*end && *gigabytes >= 0 && *gigabytes <= RV_MOST_CACHE_GIGABYTES) ||
           rv_fail(error, RV_ERROR_USAGE, _("A budget is 0 to %d gigabytes"), RV_MOST_CACHE_GIGABYTES);
}

/* The file holds the budget, and after it the word that says that the cache is off. */
static double read_choice(gboolean *is_off)
{
    g_autofree char *path = budget_path();
    g_autofree char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    *is_off = text && g_str_has_suffix(g_strstrip(text), OFF);
    const double gigabytes = text ? g_ascii_strtod(text, NULL) : 0;
    return gigabytes > 0 && gigabytes <= RV_MOST_CACHE_GIGABYTES ? gigabytes : DEFAULT_GIGABYTES;
}

double rv_disk_cache_last_budget(void)
{
    return read_choice(&(gboolean){FALSE});
}

double rv_disk_cache_budget(void)
{
    const char *overriding = g_getenv("RELIEVO_CACHE_BUDGET");
    double gigabytes;
    if (overriding && rv_disk_cache_parse_budget(overriding, &gigabytes, NULL))
        return gigabytes;
    gboolean is_off;
    gigabytes = read_choice(&is_off);
    return is_off ? 0 : gigabytes;
}

void rv_disk_cache_bypass(void)
{
    g_atomic_int_set(&is_bypassed, TRUE);
}

static double usable_budget(void)
{
    return g_atomic_int_get(&is_bypassed) ? 0 : rv_disk_cache_budget();
}

gboolean rv_disk_cache_is_on(void)
{
    return usable_budget() > 0;
}

/* NULL if it is not there yet, or is somebody else's, who could read it and put things into it. */
static char *own_folder(void)
{
    g_autofree char *folder = rv_disk_cache_folder();
    GStatBuf status;
    const gboolean is_own = g_stat(folder, &status) == 0 && status.st_uid == geteuid() &&
                            ((status.st_mode & 077) == 0 || g_chmod(folder, 0700) == 0);
    return is_own ? g_steal_pointer(&folder) : NULL;
}

static char *path_of(RvKey key)
{
    g_autofree char *folder = own_folder();
    return folder ? g_strdup_printf("%s/%02x/%016" G_GINT64_MODIFIER "x", folder, (guint)(key % SHARDS), key)
                  : NULL;
}

static guint64 in_blocks(guint64 bytes)
{
    return (bytes + BLOCK - 1) / BLOCK * BLOCK;
}

static void clear_entry(gpointer entry)
{
    g_free(((Entry *)entry)->path);
}

static GArray *list_entries(const char *folder, guint64 *total)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(entries, clear_entry);
    *total = 0;
    for (int shard = 0; folder && shard < SHARDS; shard++) {
        g_autofree char *shard_path = g_strdup_printf("%s/%02x", folder, shard);
        g_autoptr(GDir) dir = g_dir_open(shard_path, 0, NULL);
        for (const char *name; dir && (name = g_dir_read_name(dir));) {
            GStatBuf status = {0};
            Entry entry = {.path = g_build_filename(shard_path, name, NULL)};
            g_lstat(entry.path, &status);
            entry.last_use = status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
            *total += entry.bytes = in_blocks(status.st_size);
            g_array_append_val(entries, entry);
        }
    }
    return entries;
}

static int compare_uses(gconstpointer a, gconstpointer b)
{
    const gint64 first = ((const Entry *)a)->last_use, second = ((const Entry *)b)->last_use;
    return (first > second) - (first < second);
}

/* Returns the bytes that are left. What has been used since @spared_since stays. */
static guint64 trim(const char *folder, double most_bytes, gint64 spared_since)
{
    guint64 total;
    g_autoptr(GArray) entries = list_entries(folder, &total);
    g_array_sort(entries, compare_uses);
    for (guint i = 0; i < entries->len && (double)total > most_bytes; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        if (entry->last_use >= spared_since)
            break;
        g_unlink(entry->path);
        total -= entry->bytes;
    }
    return total;
}

static double count_spare_bytes(const char *folder)
{
    struct statvfs disk;
    return statvfs(folder, &disk) == 0 ? (double)disk.f_bavail * (double)disk.f_frsize - least_free_bytes : 0;
}

/* The processes keep a count of the bytes in one file, so that none has to count them for each entry. */
typedef struct {
    int file; /* Locked. Below 0 if it cannot be opened. */
    guint64 bytes;
} Tally;

static Tally open_tally(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "tally", NULL);
    const int file = g_open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    guint64 stored[2]; /* The second is the first one's complement. */
    flock(file, LOCK_EX);
    const gboolean is_sound =
        pread(file, stored, sizeof stored, 0) == sizeof stored && stored[0] == ~stored[1];
    return (Tally){file, is_sound ? stored[0] : trim(folder, INFINITY, 0)};
}

static gboolean close_tally(Tally tally)
{
    const guint64 stored[] = {tally.bytes, ~tally.bytes};
    const gboolean is_written = pwrite(tally.file, stored, sizeof stored, 0) == sizeof stored;
    return tally.file >= 0 && g_close(tally.file, NULL) && is_written;
}

/* For the file at @path to grow by @bytes. */
static gboolean make_room(const char *folder, double budget, const char *path, guint64 bytes, RvDiskUse *use,
                          Tally *tally)
{
    const double room = fmin(budget, (double)tally->bytes + count_spare_bytes(folder));
    GStatBuf status;
    guint64 size = g_stat(path, &status) == 0 ? status.st_size : 0;
    if ((double)size > most_file_bytes && g_unlink(path) == 0) {
        tally->bytes -= MIN(in_blocks(size), tally->bytes);
        size = 0;
    }
    const guint64 growth = in_blocks(size + bytes) - in_blocks(size);
    gboolean fits = (double)in_blocks(bytes) <= room / 2;
    if (fits && (double)(tally->bytes + growth) > room) {
        tally->bytes = trim(folder, share_after_trimming * room - (double)growth,
                            use ? use->since - DATE_LAG : G_MAXINT64);
        fits = (double)(tally->bytes + growth) <= room;
        if (use && !fits)
            g_atomic_int_set(&use->is_full, TRUE);
    }
    tally->bytes += fits ? growth : 0;
    return fits;
}

static void shrink_to(double bytes)
{
    g_autofree char *folder = own_folder();
    if (!folder)
        return;
    Tally tally = open_tally(folder);
    tally.bytes = trim(folder, bytes, G_MAXINT64);
    close_tally(tally);
}

gboolean rv_disk_cache_set_budget(double gigabytes, GError **error)
{
    g_autofree char *path = budget_path();
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(number, sizeof number, "%g", gigabytes > 0 ? gigabytes : rv_disk_cache_last_budget());
    g_autofree char *line = g_strconcat(number, gigabytes > 0 ? "" : OFF, "\n", NULL);
    if (!rv_write_bytes(path, TRUE, line, strlen(line), error))
        return FALSE;
    shrink_to(gigabytes * RV_GIGABYTE);
    return TRUE;
}

guint64 rv_disk_cache_measure(void)
{
    g_autofree char *folder = own_folder();
    return trim(folder, INFINITY, 0);
}

void rv_disk_cache_clear(void)
{
    shrink_to(-1);
}

GBytes *rv_disk_cache_read(RvDiskPlace place)
{
    g_autofree char *path = rv_disk_cache_is_on() ? path_of(place.file) : NULL;
    GBytes *bytes = path ? rv_record_file_read(path, place.key) : NULL;
    if (bytes)
        g_utime(path, NULL);
    return bytes;
}

gboolean rv_disk_cache_has(RvDiskPlace place)
{
    g_autofree char *path = rv_disk_cache_is_on() ? path_of(place.file) : NULL;
    return path && rv_record_file_has(path, place.key);
}

void rv_disk_cache_write(RvDiskPlace place, GBytes *bytes, RvDiskUse *use)
{
    g_autofree char *folder = rv_disk_cache_folder();
    const double budget = use && g_atomic_int_get(&use->is_full) ? 0 : usable_budget() * RV_GIGABYTE;
    g_autofree char *path =
        budget > 0 && g_mkdir_with_parents(folder, 0700) == 0 ? path_of(place.file) : NULL;
    if (!path)
        return;
    /* It stays locked until the file has grown, or two writers would count on the same room. */
    Tally tally = open_tally(folder);
    if (tally.file >= 0 && make_room(folder, budget, path, rv_record_size(bytes), use, &tally)) {
        g_autofree char *shard = g_path_get_dirname(path);
        g_mkdir(shard, 0700);
        rv_record_file_append(path, place.key, bytes);
    }
    close_tally(tally);
}
