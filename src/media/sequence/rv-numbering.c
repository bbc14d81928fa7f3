#include "rv-numbering.h"

#include "rv-key.h"
#include "rv-output-file.h"

enum { MOST_DIGITS = 9, NUMBERS_TRIED = 3, MOST_LISTINGS = 64 };
/* As a multiple of the time that a listing took. */
enum { LISTING_LASTS = 40 };

static RvPattern *new_pattern(const char *folder, const char *name, int start, int end, int digits)
{
    const RvPattern pattern = {g_strdup(folder), g_strndup(name, start), g_strdup(name + end), digits};
    return g_memdup2(&pattern, sizeof pattern);
}

void rv_pattern_free(RvPattern *pattern)
{
    g_free(pattern->folder);
    g_free(pattern->prefix);
    g_free(pattern->suffix);
    g_free(pattern);
}

/* A word that goes on, as in "100%done" or "take#2", is no place for a number. */
RvPattern *rv_pattern_parse(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(GRegex) regex = g_regex_new("^.*((?:%0?(\\d?)d|(?<!#)#{1,9})(?![#a-zA-Z0-9])).*\\.\\w+$",
                                          G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start, end;
    if (!g_regex_match(regex, name, 0, &match) || !g_match_info_fetch_pos(match, 1, &start, &end))
        return NULL;
    return new_pattern(folder, name, start, end,
                       name[start] == '#' ? end - start : MAX(g_ascii_digit_value(name[end - 2]), 1));
}

char *rv_pattern_path(const RvPattern *pattern, int number)
{
    g_autofree char *name =
        g_strdup_printf("%s%0*d%s", pattern->prefix, pattern->digits, number, pattern->suffix);
    return g_build_filename(pattern->folder, name, NULL);
}

char *rv_pattern_format(const RvPattern *pattern)
{
    g_autofree char *name = g_strdup_printf("%s%%0%dd%s", pattern->prefix, pattern->digits, pattern->suffix);
    return g_build_filename(pattern->folder, name, NULL);
}

int rv_pattern_number_in(const RvPattern *pattern, const char *name)
{
    if (!g_str_has_prefix(name, pattern->prefix))
        return -1;
    const char *digits = name + strlen(pattern->prefix);
    const gsize count = strspn(digits, "0123456789");
    const gint64 number = g_ascii_strtoll(digits, NULL, 10);
    return count > 0 && number < G_MAXINT / 2 && g_str_equal(digits + count, pattern->suffix) ? (int)number
                                                                                              : -1;
}

gboolean rv_path_names_series(const char *path)
{
    g_autoptr(RvPattern) pattern = g_file_test(path, G_FILE_TEST_EXISTS) ? NULL : rv_pattern_parse(path);
    return pattern || g_file_test(path, G_FILE_TEST_IS_DIR);
}

static gboolean is_picture_name(const char *name)
{
    static const char *const endings[] = {"png", "exr",  "dpx", "tif", "tiff", "jpg", "jpeg",
                                          "tga", "webp", "bmp", "ppm", "pgm",  "pfm", "npy"};
    for (gsize i = 0; i < G_N_ELEMENTS(endings); i++)
        if (name[0] != '.' && rv_has_ending(name, endings[i]))
            return TRUE;
    return FALSE;
}

/* By the number that has @skipped others after it, or else by the first. */
static RvPattern *pattern_of_name(const char *folder, const char *name, int skipped)
{
    int start = -1, end = -1;
    for (int at = is_picture_name(name) ? (int)(strrchr(name, '.') - name) : 0; at > 0 && skipped >= 0;
         at--) {
        if (!g_ascii_isdigit(name[at - 1]))
            continue;
        for (end = at; at > 0 && g_ascii_isdigit(name[at - 1]); at--)
            start = at - 1;
        skipped--;
    }
    return start >= 0 ? new_pattern(folder, name, start, end, MIN(end - start, MOST_DIGITS)) : NULL;
}

static void clear_numbered(gpointer numbered)
{
    g_free(((RvNumbered *)numbered)->name);
}

static void free_series(gpointer data)
{
    RvSeries *series = data;
    rv_pattern_free(series->pattern);
    g_array_unref(series->files);
    g_free(series);
}

static int compare_numbers(gconstpointer first, gconstpointer second)
{
    return ((const RvNumbered *)first)->number - ((const RvNumbered *)second)->number;
}

static int compare_series(gconstpointer first, gconstpointer second)
{
    return strcmp(rv_series_at(*(RvSeries *const *)first, 0)->name,
                  rv_series_at(*(RvSeries *const *)second, 0)->name);
}

/* Takes @pattern. */
static void add_file(GPtrArray *all, GHashTable *by_name, RvPattern *pattern, const char *name)
{
    g_autoptr(RvPattern) taken = pattern;
    const int number = pattern ? rv_pattern_number_in(pattern, name) : -1;
    if (number < 0)
        return;
    g_autofree char *key = g_strconcat(pattern->prefix, "/", pattern->suffix, NULL);
    RvSeries *series = g_hash_table_lookup(by_name, key);
    if (!series) {
        series = g_new(RvSeries, 1);
        *series = (RvSeries){g_steal_pointer(&taken), g_array_new(FALSE, FALSE, sizeof(RvNumbered))};
        g_array_set_clear_func(series->files, clear_numbered);
        g_ptr_array_add(all, series);
        g_hash_table_insert(by_name, g_steal_pointer(&key), series);
    }
    series->pattern->digits = MIN(series->pattern->digits, pattern->digits);
    g_array_append_vals(series->files, &(RvNumbered){number, g_strdup(name)}, 1);
}

static GPtrArray *group(const char *folder, const RvPattern *only, int skipped)
{
    GPtrArray *all = g_ptr_array_new_with_free_func(free_series);
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        RvPattern *pattern = NULL;
        if (!only)
            pattern = pattern_of_name(folder, name, skipped);
        else if (rv_pattern_number_in(only, name) >= 0)
            pattern = new_pattern(folder, name, (int)strlen(only->prefix),
                                  (int)(strlen(name) - strlen(only->suffix)), only->digits);
        add_file(all, by_name, pattern, name);
    }
    for (guint i = 0; i < all->len; i++)
        g_array_sort(((RvSeries *)all->pdata[i])->files, compare_numbers);
    g_ptr_array_sort(all, compare_series);
    return all;
}

/* In "frame_0001_v2.png" the frame's number is not the last. It is the one that leaves the fewest series. */
static GPtrArray *group_best(const char *folder, const RvPattern *only)
{
    GPtrArray *best = group(folder, only, 0);
    for (int skipped = 1; skipped < NUMBERS_TRIED && best->len > 1; skipped++) {
        GPtrArray *other = group(folder, only, skipped);
        const gboolean is_better = other->len < best->len;
        g_ptr_array_unref(is_better ? best : other);
        best = is_better ? other : best;
    }
    return best;
}

typedef struct {
    GPtrArray *all;
    RvKey revision;     /* Of the folder. */
    gint64 fresh_until; /* For a caller that can bear a listing a moment old. */
} Listing;

static void free_listing(gpointer listing)
{
    g_ptr_array_unref(((Listing *)listing)->all);
    g_free(listing);
}

/* Listing a folder for each of its frames would take a time that grows with the square of their number. */
static GPtrArray *list(const char *path, gboolean may_be_old)
{
    static GMutex lock;
    static GHashTable *listings;
    g_autoptr(RvPattern) only = g_file_test(path, G_FILE_TEST_IS_DIR) ? NULL : rv_pattern_parse(path);
    const char *folder = only ? only->folder : path;
    RvKey revision = 0;
    rv_key_add_revision(&revision, folder, NULL);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!listings)
        listings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_listing);
    const Listing *known = g_hash_table_lookup(listings, path);
    const gint64 start = g_get_monotonic_time();
    if (known && (known->revision == revision || (may_be_old && start < known->fresh_until)))
        return g_ptr_array_ref(known->all);
    if (g_hash_table_size(listings) > MOST_LISTINGS)
        g_hash_table_remove_all(listings);
    Listing listing = {.all = group_best(folder, only), .revision = revision};
    listing.fresh_until = start + LISTING_LASTS * (g_get_monotonic_time() - start);
    g_hash_table_insert(listings, g_strdup(path), g_memdup2(&listing, sizeof listing));
    return g_ptr_array_ref(listing.all);
}

GPtrArray *rv_series_list(const char *path)
{
    return list(path, FALSE);
}

GPtrArray *rv_series_list_lately(const char *path)
{
    return list(path, TRUE);
}

RvPattern *rv_pattern_of_file(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(GPtrArray) all = rv_series_list(folder);
    for (guint i = 0; i < all->len; i++) {
        const RvPattern *pattern = ((RvSeries *)all->pdata[i])->pattern;
        if (rv_pattern_number_in(pattern, name) >= 0)
            return new_pattern(folder, name, (int)strlen(pattern->prefix),
                               (int)(strlen(name) - strlen(pattern->suffix)), pattern->digits);
    }
    return NULL;
}

char *rv_series_path(const RvSeries *series, int number)
{
    guint index;
    return g_array_binary_search(series->files, &(RvNumbered){.number = number}, compare_numbers, &index)
               ? g_build_filename(series->pattern->folder, rv_series_at(series, index)->name, NULL)
               : rv_pattern_path(series->pattern, number);
}

gboolean rv_series_check_distinct(const RvSeries *series, GError **error)
{
    for (guint i = 1; i < series->files->len; i++)
        if (rv_series_at(series, i)->number == rv_series_at(series, i - 1)->number)
            return rv_fail(error, RV_ERROR_FAILED, _("Two files have the number %d"),
                           rv_series_at(series, i)->number);
    return TRUE;
}

static char *describe(const RvSeries *series)
{
    g_autofree char *path = rv_pattern_format(series->pattern);
    return g_filename_display_basename(path);
}

gboolean rv_fail_several_series(const RvSeries *first, const RvSeries *second, GError **error)
{
    g_autofree char *one = describe(first);
    g_autofree char *other = describe(second);
    return rv_fail(error, RV_ERROR_FAILED,
                   _("This folder holds several sequences, such as “%s” and “%s”. Name one of them"), one,
                   other);
}
