#include "rv-matte-file.h"

#include "rv-exr-map.h"
#include "rv-map-file.h"
#include "rv-map-video.h"
#include "rv-output-file.h"
#include "rv-resample.h"
#include "rv-still.h"

typedef struct {
    gint64 number;
    char *name;
} Numbered;

/* Listing a folder for each of its frames would take a time that grows with the square of their number. */
static GMutex lock;
static GHashTable *listings; /* Arrays of Numbered, in order, by the key of their folder's revision. */

/* -1 unless it is a picture whose stem ends in a number. */
static gint64 number_in(const char *name)
{
    static const char *const endings[] = {"png", "exr", "tif", "tiff", "jpg", "jpeg", "tga", "webp"};
    gboolean is_picture = FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(endings); i++)
        is_picture |= name[0] != '.' && rv_has_ending(name, endings[i]);
    const char *end = strrchr(name, '.'), *digits = end;
    while (is_picture && digits > name && g_ascii_isdigit(digits[-1]))
        digits--;
    return digits != end ? g_ascii_strtoll(digits, NULL, 10) : -1;
}

gboolean rv_matte_file_is_numbered(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    return number_in(name) >= 0;
}

static void clear_numbered(gpointer numbered)
{
    g_free(((Numbered *)numbered)->name);
}

static int compare_numbers(gconstpointer first, gconstpointer second)
{
    const Numbered *a = first, *b = second;
    return (a->number > b->number) - (a->number < b->number);
}

static GArray *list_pictures(const char *folder)
{
    GArray *pictures = g_array_new(FALSE, FALSE, sizeof(Numbered));
    g_array_set_clear_func(pictures, clear_numbered);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));)
        if (number_in(name) >= 0)
            g_array_append_vals(pictures, &(Numbered){number_in(name), g_strdup(name)}, 1);
    g_array_sort(pictures, compare_numbers);
    return pictures;
}

/* As many pictures as the film has frames may start at any number. Fewer must bear their frames' own. */
static const char *choose_picture(const GArray *pictures, int frame, int frames)
{
    const Numbered *all = (gconstpointer)pictures->data;
    if ((int)pictures->len == frames && all[frames - 1].number - all[0].number == frames - 1)
        return all[frame].name;
    const Numbered *found = pictures->len ? bsearch(&(Numbered){.number = frame}, all, pictures->len,
                                                    sizeof *all, compare_numbers)
                                          : NULL;
    const gboolean has_twin = found && ((found > all && found[-1].number == frame) ||
                                        (found + 1 < all + pictures->len && found[1].number == frame));
    return found && !has_twin ? found->name : NULL;
}

static char *find_file(const char *path, const RvSource *source, int frame, GError **error)
{
    RvKey key = 0;
    if (!g_file_test(path, G_FILE_TEST_IS_DIR) || !rv_key_add_revision(&key, path, NULL))
        return g_strdup(path);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!listings)
        listings = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, (GDestroyNotify)g_array_unref);
    if (g_hash_table_size(listings) > 64)
        g_hash_table_remove_all(listings);
    if (!g_hash_table_contains(listings, &key))
        g_hash_table_insert(listings, g_memdup2(&key, sizeof key), list_pictures(path));
    const char *name = choose_picture(g_hash_table_lookup(listings, &key), frame, source->extent.frames);
    if (name)
        return g_build_filename(path, name, NULL);
    rv_fail(error, RV_ERROR_FAILED,
            _("This folder has no single matte for frame %d. It needs a numbered picture for each of the %d "
              "frames"),
            frame, source->extent.frames);
    rv_blame(error, path);
    return NULL;
}

gboolean rv_matte_file_add_to_key(const char *path, const RvSource *source, int frame, RvKey *key,
                                  GError **error)
{
    g_autofree char *file = find_file(path, source, frame, error);
    return file && (rv_key_add_revision(key, file, error) || rv_blame(error, file));
}

static RvImage *read_picture(const char *path, GError **error)
{
    g_autoptr(RvPicture) picture = rv_still_read(path, error);
    if (!picture)
        return NULL;
    g_autoptr(RvImage) matte = rv_image_new(picture->width, picture->height, 1);
    gsize coloured = 0;
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            const RvPixel pixel = rv_picture_get(picture, x, y);
            rv_image_row(matte, 0, y)[x] = (picture->has_alpha ? pixel.alpha : pixel.colour[1]) / RV_LEVELS;
            coloured +=
                fabsf(pixel.colour[0] - pixel.colour[1]) + fabsf(pixel.colour[2] - pixel.colour[1]) > 40;
        }
    }
    if (picture->has_alpha || coloured <= rv_image_area(matte) / 1000)
        return g_steal_pointer(&matte);
    rv_fail(error, RV_ERROR_FAILED,
            _("This picture is in colour. A matte must be grey, or have transparency"));
    return NULL;
}

RvImage *rv_matte_file_read(const char *path, const RvSource *source, int frame, GError **error)
{
    g_autofree char *file = find_file(path, source, frame, error);
    if (!file)
        return NULL;
    const gboolean is_video = rv_is_video_name(file);
    g_autoptr(RvImage) matte = is_video ? rv_map_video_read(file, frame, source->extent.frames, TRUE, error)
                               : rv_has_ending(file, "exr") ? rv_exr_read_matte(file, error)
                                                            : read_picture(file, error);
    if (!matte && is_video)
        return NULL;
    if (!matte || !rv_check_map_shape(matte, source->extent.width, source->extent.height,
                                      source->reader->stretch, error)) {
        rv_blame(error, file);
        return NULL;
    }
    for (gsize i = 0; i < rv_image_area(matte); i++)
        matte->data[i] = rv_clamp(matte->data[i], 0, 1);
    return g_steal_pointer(&matte);
}
