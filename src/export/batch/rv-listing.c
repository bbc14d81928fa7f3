#include "rv-listing.h"

#include "rv-folder.h"
#include "rv-numbering.h"
#include "rv-output-file.h"
#include "rv-output-names.h"
#include "rv-video-reader.h"

#include <glib/gstdio.h>

typedef struct {
    RvListing *listing;
    GHashTable *passed_over; /* By their identities. */
    GHashTable *searched;    /* Likewise, since links may lead in a circle. */
} Search;

static void clear_listed(gpointer data)
{
    RvListed *item = data;
    g_free(item->path);
    g_free(item->folder);
    g_free(item->name);
}

static void clear_skipped(gpointer skipped)
{
    g_free(((RvSkipped *)skipped)->path);
}

static void clear_listing(gpointer data)
{
    RvListing *listing = data;
    g_array_unref(listing->items);
    g_array_unref(listing->skipped);
}

static RvListing *new_listing(void)
{
    RvListing *listing = g_atomic_rc_box_new(RvListing);
    *listing = (RvListing){g_array_new(FALSE, FALSE, sizeof(RvListed)),
                           g_array_new(FALSE, FALSE, sizeof(RvSkipped))};
    g_array_set_clear_func(listing->items, clear_listed);
    g_array_set_clear_func(listing->skipped, clear_skipped);
    return listing;
}

RvListing *rv_listing_ref(const RvListing *listing)
{
    return g_atomic_rc_box_acquire((gpointer)listing);
}

void rv_listing_unref(RvListing *listing)
{
    g_atomic_rc_box_release_full(listing, clear_listing);
}

/* Roughly, on two cores. */
static double guess_seconds(const char *path, gboolean is_video)
{
    if (rv_path_names_series(path)) {
        g_autoptr(GPtrArray) all = rv_series_list(path);
        return all->len > 0 ? 0.1 * ((const RvSeries *)all->pdata[0])->files->len : 1;
    }
    GStatBuf status;
    if (!is_video)
        return 1 + (g_stat(path, &status) == 0 ? fmin((double)status.st_size / 4e6, 4) : 0);
    const RvExtent size = rv_video_guess_extent(path);
    return 1 + size.frames * (0.01 + 0.025e-6 * size.width * size.height);
}

static void add_item(RvListing *listing, const char *path, const char *folder, const char *name,
                     gboolean was_found, gboolean is_video)
{
    const RvListed item = {g_strdup(path), g_strdup(folder), g_strdup(name),
                           was_found,      is_video,         guess_seconds(path, is_video)};
    g_array_append_val(listing->items, item);
}

static void skip(RvListing *listing, const char *path, const char *reason)
{
    g_array_append_vals(listing->skipped, &(RvSkipped){g_strdup(path), reason}, 1);
}

static gboolean holds_one_video(const char *path, const GArray *entries)
{
    int sequences = 0, others = 0;
    for (guint i = 0; entries && i < entries->len; i++) {
        const RvEntryKind kind = g_array_index(entries, RvEntry, i).kind;
        sequences += kind == RV_ENTRY_SEQUENCE;
        others += kind < RV_ENTRY_SEQUENCE;
    }
    g_autoptr(GPtrArray) all = sequences == 1 && others == 0 ? rv_series_list(path) : NULL;
    return all && all->len == 1;
}

gboolean rv_is_folder_of_frames(const char *path)
{
    g_autoptr(GArray) entries = rv_folder_read(path);
    return holds_one_video(path, entries);
}

static gboolean is_passed_over(const Search *search, const char *path)
{
    g_autofree char *identity = rv_file_identity(path);
    return identity && g_hash_table_contains(search->passed_over, identity);
}

static void skip_beside_frames(const Search *search, const GArray *entries)
{
    for (guint i = 0; i < entries->len; i++) {
        const RvEntry *entry = &g_array_index(entries, RvEntry, i);
        if (entry->kind != RV_ENTRY_SEQUENCE && !is_passed_over(search, entry->path))
            skip(search->listing, entry->path, _("This lies among the frames of a sequence."));
    }
}

/* A Live Photo's picture and clip share their stem, and so may their results. */
static void name_items(const RvListing *listing, const GArray *places, gboolean are_videos)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; i < places->len; i++) {
        RvListed *item = &g_array_index(listing->items, RvListed, g_array_index(places, guint, i));
        /* An animation passes for a photo until it is opened. */
        const gboolean may_move = rv_has_ending(item->path, "gif");
        if ((item->is_video || may_move) != are_videos)
            continue;
        g_ptr_array_add(items, item);
        g_strv_builder_add(builder, item->path);
    }
    g_auto(GStrv) paths = g_strv_builder_end(builder);
    g_autofree char **names = rv_choose_output_names((const char *const *)paths);
    for (guint i = 0; i < items->len; i++)
        ((RvListed *)items->pdata[i])->name = names[i];
}

static void search_folder(const Search *search, const char *path, const GArray *entries, const char *folder);

/* Returns whether it is a video itself. */
static gboolean search_subfolder(const Search *search, const char *path, const char *parent)
{
    g_autoptr(GArray) entries = rv_folder_read(path);
    if (holds_one_video(path, entries)) {
        skip_beside_frames(search, entries);
        return TRUE;
    }
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *folder = g_build_filename(parent, name, NULL);
    search_folder(search, path, entries, folder);
    return FALSE;
}

static void search_folder(const Search *search, const char *path, const GArray *entries, const char *folder)
{
    char *identity = entries ? rv_file_identity(path) : NULL;
    if (!identity || !g_hash_table_add(search->searched, identity)) {
        skip(search->listing, path,
             identity ? _("This leads to a folder that is in the batch already.")
                      : _("This folder cannot be read."));
        return;
    }
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < entries->len && rv_check_not_cancelled(NULL); i++) {
        const RvEntry *entry = &g_array_index(entries, RvEntry, i);
        if (is_passed_over(search, entry->path))
            continue;
        if (entry->kind == RV_ENTRY_SKIPPED) {
            skip(search->listing, entry->path, entry->reason);
        } else if (entry->kind != RV_ENTRY_FOLDER || search_subfolder(search, entry->path, folder)) {
            g_array_append_val(places, search->listing->items->len);
            add_item(search->listing, entry->path, folder, NULL, TRUE, entry->kind != RV_ENTRY_PHOTO);
        }
    }
    name_items(search->listing, places, FALSE);
    name_items(search->listing, places, TRUE);
}

static void add_input(const Search *search, const char *path, const char *name, gboolean is_alone)
{
    const gboolean is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autoptr(GArray) entries = is_folder ? rv_folder_read(path) : NULL;
    if (is_folder && !holds_one_video(path, entries)) {
        search_folder(search, path, entries, is_alone ? "" : name);
        return;
    }
    if (entries)
        skip_beside_frames(search, entries);
    const gboolean is_video =
        rv_path_names_series(path) ||
        (!is_alone && g_file_test(path, G_FILE_TEST_IS_REGULAR) && rv_guess_medium(path) == RV_MEDIUM_VIDEO);
    add_item(search->listing, path, "", name, FALSE, is_video);
}

RvListing *rv_listing_new(const char *const *inputs, const char *const *passed_over)
{
    g_autoptr(GHashTable) identities = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) searched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const char *const *path = passed_over; *path; path++) {
        char *identity = rv_file_identity(*path);
        if (identity)
            g_hash_table_add(identities, identity);
    }
    /* A shell's wildcard names the sidecars too. */
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const char *const *input = inputs; *input; input++)
        if (!inputs[1] || !rv_is_sidecar_name(*input))
            g_strv_builder_add(builder, *input);
    g_auto(GStrv) paths = g_strv_builder_end(builder);
    g_auto(GStrv) names = rv_choose_output_names((const char *const *)paths);
    const Search search = {new_listing(), identities, searched};
    for (int i = 0; paths[i]; i++)
        add_input(&search, paths[i], names[i], !inputs[1]);
    return search.listing;
}

RvListing *rv_listing_new_for_source(const char *path)
{
    RvListing *listing = new_listing();
    g_autofree char *name = rv_source_stem(path);
    add_item(listing, path, "", name, FALSE, FALSE);
    return listing;
}
