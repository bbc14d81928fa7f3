#include "rv-disk-cache.h"

#include "rv-error.h"
#include "rv-output-file.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <math.h>
#include <sys/file.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define OFF " off"

enum { SHELVES = 256, BLOCK = 4096, DEFAULT_GIGABYTES = 10 };

/* The user's own files must still fit on the disk. */
static const double least_free_bytes = RV_GIGABYTE;
/* Trimming looks at every entry, so it makes room for many more. */
static const double share_after_trimming = 0.8;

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
    return folder ? g_strdup_printf("%s/%02x/%016" G_GINT64_MODIFIER "x", folder, (guint)(key % SHELVES), key)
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

/* What a killed process has left half written is among them. */
static GArray *list_entries(const char *folder, guint64 *total)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(entries, clear_entry);
    *total = 0;
    for (int shelf = 0; folder && shelf < SHELVES; shelf++) {
        g_autofree char *shelf_path = g_strdup_printf("%s/%02x", folder, shelf);
        g_autoptr(GDir) dir = g_dir_open(shelf_path, 0, NULL);
        for (const char *name; dir && (name = g_dir_read_name(dir));) {
            GStatBuf status = {0};
            Entry entry = {.path = g_build_filename(shelf_path, name, NULL)};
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

/* Returns the bytes that are left. */
static guint64 trim(const char *folder, double most_bytes)
{
    guint64 total;
    g_autoptr(GArray) entries = list_entries(folder, &total);
    g_array_sort(entries, compare_uses);
    for (guint i = 0; i < entries->len && (double)total > most_bytes; i++) {
        g_unlink(g_array_index(entries, Entry, i).path);
        total -= g_array_index(entries, Entry, i).bytes;
    }
    return total;
}

static double count_spare_bytes(const char *folder)
{
    struct statvfs disk;
    return statvfs(folder, &disk) == 0 ? (double)disk.f_bavail * (double)disk.f_frsize - least_free_bytes : 0;
}

/* The processes keep a tally of the bytes in one file, so that none has to count them for each entry. */
static gboolean make_room(const char *folder, double budget, guint64 bytes)
{
    g_autofree char *path = g_build_filename(folder, "tally", NULL);
    const int file = g_open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0)
        return FALSE;
    flock(file, LOCK_EX);
    guint64 tally[2]; /* The second is the first one's complement. */
    if (pread(file, tally, sizeof tally, 0) != sizeof tally || tally[0] != ~tally[1])
        tally[0] = trim(folder, INFINITY);
    const double room = fmin(budget, (double)tally[0] + count_spare_bytes(folder));
    const gboolean fits = (double)bytes <= room / 2;
    if (bytes == 0 || (fits && (double)(tally[0] + bytes) > room))
        tally[0] = trim(folder, bytes == 0 ? budget : share_after_trimming * room - (double)bytes);
    tally[0] += fits ? bytes : 0;
    tally[1] = ~tally[0];
    const gboolean is_counted = pwrite(file, tally, sizeof tally, 0) == sizeof tally;
    g_close(file, NULL);
    return fits && is_counted;
}

static void shrink_to(double bytes)
{
    g_autofree char *folder = own_folder();
    if (folder)
        make_room(folder, bytes, 0);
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
    return trim(folder, INFINITY);
}

void rv_disk_cache_clear(void)
{
    shrink_to(-1);
}

/* An entry ends with this. The key is part of it, so a file under the wrong name is damaged too. */
static RvKey checksum_of(RvKey key, const void *bytes, gsize size)
{
    rv_key_add(&key, bytes, size);
    return key;
}

GBytes *rv_disk_cache_read(RvKey key)
{
    g_autofree char *path = rv_disk_cache_is_on() ? path_of(key) : NULL;
    g_autofree char *contents = NULL;
    gsize size;
    if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &contents, &size, NULL))
        return NULL;
    const RvKey checksum = checksum_of(key, contents, size - MIN(size, sizeof checksum));
    if (size < sizeof checksum ||
        memcmp(contents + size - sizeof checksum, &checksum, sizeof checksum) != 0) {
        g_unlink(path);
        return NULL;
    }
    g_utime(path, NULL);
    return g_bytes_new_take(g_steal_pointer(&contents), size - sizeof checksum);
}

gboolean rv_disk_cache_has(RvKey key)
{
    g_autofree char *path = rv_disk_cache_is_on() ? path_of(key) : NULL;
    return path && g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static gboolean write_entry(char *pattern, RvKey key, GBytes *bytes)
{
    gsize size;
    const void *data = g_bytes_get_data(bytes, &size);
    const RvKey checksum = checksum_of(key, data, size);
    const int file = g_mkstemp_full(pattern, O_WRONLY | O_CLOEXEC, 0600);
    const gboolean is_written = file >= 0 && write(file, data, size) == (gssize)size &&
                                write(file, &checksum, sizeof checksum) == sizeof checksum;
    return file >= 0 && g_close(file, NULL) && is_written;
}

/* It need not wait for the disk, as the user's own files do: the checksum tells what a crash has spoilt. */
void rv_disk_cache_write(RvKey key, GBytes *bytes)
{
    g_autofree char *folder = rv_disk_cache_folder();
    const double gigabytes = usable_budget();
    g_autofree char *path = gigabytes > 0 && g_mkdir_with_parents(folder, 0700) == 0 ? path_of(key) : NULL;
    if (!path || !make_room(folder, gigabytes * RV_GIGABYTE, in_blocks(g_bytes_get_size(bytes) + sizeof key)))
        return;
    g_autofree char *shelf = g_path_get_dirname(path);
    g_autofree char *partial = g_strconcat(path, ".XXXXXX", NULL);
    g_mkdir(shelf, 0700);
    if (!write_entry(partial, key, bytes) || g_rename(partial, path) != 0)
        g_unlink(partial);
}
