#define _GNU_SOURCE /* NOLINT: for strverscmp(). */

#include "rv-folder.h"

#include "rv-camera-roll.h"
#include "rv-output-file.h"
#include "rv-receipts.h"

static gboolean name_matches(const char *path, const char *expression)
{
    g_autofree char *name = g_path_get_basename(path);
    return g_regex_match_simple(expression, name, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

gboolean rv_is_sidecar_name(const char *path)
{
    return name_matches(path, "\\.(xmp|aae|thm|lrv|lrf|pp3|dop|on1|acr|arp|modd|moff|cpi|mpl|bdm)$");
}

static gboolean is_systems(const char *path)
{
    return name_matches(path, "^(\\..*|thumbs\\.db|desktop\\.ini|@eaDir|__MACOSX|THMBNL|System Volume "
                              "Information|\\$RECYCLE\\.BIN)$");
}

/* All before its first dot, which "a.jpg" shares with "a.jpg.json". */
static char *family_of(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    return g_ascii_strdown(name, (gssize)strcspn(name, "."));
}

static gboolean is_raw(const RvEntry *entry)
{
    g_autofree char *type = g_content_type_guess(entry->path, NULL, 0, NULL);
    return entry->kind == RV_ENTRY_PHOTO && g_content_type_is_a(type, "image/x-dcraw");
}

/* Records of a photo or a clip, such as Google's or a drone's, and depth maps. Sony adds "M01" to the name.
 */
static gboolean accompanies_any(const RvEntry *entry, GHashTable *families)
{
    g_autofree char *family = family_of(entry->path);
    const gboolean is_record = name_matches(entry->path, "\\.(json|xml|srt|relievo)$");
    if (g_str_has_suffix(family, "_depth"))
        *strrchr(family, '_') = '\0';
    else if (!is_record)
        return FALSE;
    if (is_record && g_str_has_suffix(family, "m01"))
        family[strlen(family) - strlen("m01")] = '\0';
    return g_hash_table_contains(families, family);
}

static RvEntry skip(char *path, const char *reason)
{
    return (RvEntry){path, RV_ENTRY_SKIPPED, reason};
}

/* Takes @path. */
static RvEntry examine(char *path)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return (RvEntry){path, RV_ENTRY_FOLDER};
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return skip(path, _("This link leads nowhere."));
    const RvMedium medium = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? rv_guess_medium(path) : RV_NO_MEDIUM;
    if (medium == RV_NO_MEDIUM)
        return skip(path, _("This is neither a photo nor a video."));
    if (name_matches(path, "_3D_(LR|RL|TB|BT)|\\.(jps|pns)$"))
        return skip(path, _("This is stereo already."));
    return (RvEntry){path, medium == RV_MEDIUM_VIDEO ? RV_ENTRY_VIDEO : RV_ENTRY_PHOTO};
}

static void clear_entry(gpointer entry)
{
    g_free(((RvEntry *)entry)->path);
}

static GArray *new_entries(void)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(RvEntry));
    g_array_set_clear_func(entries, clear_entry);
    return entries;
}

/* Adds the sequences to @entries, and returns the names of their frames. */
static GHashTable *add_sequences(const char *folder, GArray *entries)
{
    GHashTable *frames = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) listing = rv_series_list(folder);
    for (guint i = 0; i < listing->len && rv_check_not_cancelled(NULL); i++) {
        const RvSeries *series = listing->pdata[i];
        g_autofree char *first = rv_series_path(series, rv_series_at(series, 0)->number);
        if (rv_is_batch_result(first) || !rv_series_is_footage(series))
            continue;
        g_array_append_vals(entries, &(RvEntry){rv_pattern_format(series->pattern), RV_ENTRY_SEQUENCE}, 1);
        for (guint j = 0; j < series->files->len; j++)
            g_hash_table_add(frames, g_strdup(rv_series_at(series, j)->name));
    }
    return frames;
}

static GArray *without_companions(const GArray *all)
{
    g_autoptr(GHashTable) families = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) developed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < all->len; i++) {
        const RvEntry *entry = &g_array_index(all, RvEntry, i);
        if (entry->kind <= RV_ENTRY_SEQUENCE)
            g_hash_table_add(families, family_of(entry->path));
        if (entry->kind == RV_ENTRY_PHOTO && !is_raw(entry))
            g_hash_table_add(developed, rv_file_stem(entry->path));
    }
    GArray *kept = new_entries();
    for (guint i = 0; i < all->len; i++) {
        RvEntry entry = g_array_index(all, RvEntry, i);
        g_autofree char *stem = rv_file_stem(entry.path);
        if (accompanies_any(&entry, families))
            continue;
        entry.path = g_strdup(entry.path);
        if (is_raw(&entry) && g_hash_table_contains(developed, stem))
            entry =
                skip(entry.path, _("The photo that has been developed from this raw is converted instead."));
        g_array_append_val(kept, entry);
    }
    return kept;
}

/* "IMG_9" comes before "IMG_10". */
static int compare_entries(gconstpointer first, gconstpointer second)
{
    return strverscmp(((const RvEntry *)first)->path, ((const RvEntry *)second)->path);
}

GArray *rv_folder_read(const char *path)
{
    g_autoptr(GDir) dir = g_dir_open(path, 0, NULL);
    if (!dir)
        return NULL;
    g_autoptr(GArray) all = new_entries();
    g_autoptr(GHashTable) frames = add_sequences(path, all);
    for (const char *name; (name = g_dir_read_name(dir)) && rv_check_not_cancelled(NULL);) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        if (is_systems(name) || rv_is_sidecar_name(name) || g_hash_table_contains(frames, name) ||
            rv_is_batch_result(file))
            continue;
        const RvEntry entry = examine(g_steal_pointer(&file));
        g_array_append_val(all, entry);
    }
    g_array_sort(all, compare_entries);
    return without_companions(all);
}
