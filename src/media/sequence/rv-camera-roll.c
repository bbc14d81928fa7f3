#include "rv-camera-roll.h"

#include "rv-converter.h"
#include "rv-output-file.h"
#include "rv-picture-file.h"
#include "rv-resample.h"
#include "rv-still.h"

enum { SIDE = 16, MOST_PAIRS = 3 };

/* Of brightness, in the mean over a thumbnail. Two photos of different things differ by about twice as much.
 */
static const float greatest_change = 0.08f;

static gboolean is_made_for_video(const char *path)
{
    return rv_has_ending(path, "exr") || rv_has_ending(path, "dpx");
}

gboolean rv_is_camera_photo(const char *path, const RvInventory *inventory)
{
    g_autofree char *name = g_path_get_basename(path);
    if (g_regex_match_simple("^(IMG[-_]|_?DSC[_FN]?|_MG_|DJI_|GOPR|PXL_|PICT|P(?=\\d{7}))\\d", name,
                             G_REGEX_RAW, 0))
        return !is_made_for_video(path);
    return inventory && rv_is_jpeg_name(path) && rv_inventory_has(inventory, "exif:DateTimeOriginal");
}

gboolean rv_series_is_dense(const RvSeries *series)
{
    const gint64 count = series->files->len;
    return count > 1 && rv_series_span(series) < 2 * count;
}

static char *path_at(const RvSeries *series, guint index)
{
    return rv_series_path(series, rv_series_at(series, index)->number);
}

static gboolean is_from_camera(const RvSeries *series)
{
    g_autofree char *path = path_at(series, 0);
    g_autoptr(RvInventory) inventory = rv_inventory_new();
    if (rv_is_jpeg_name(path) && !rv_is_camera_photo(path, NULL))
        rv_picture_unref(rv_photo_read(path, &(RvPhotoFacts){.inventory = inventory}, NULL));
    return rv_is_camera_photo(path, inventory);
}

static RvPicture *read_at(const RvSeries *series, guint index)
{
    g_autofree char *path = path_at(series, index);
    return rv_still_read(path, NULL);
}

/* But for their exposure, or only in size. A damaged one is left for the sequence to name. */
static gboolean is_like_next(const RvSeries *series, guint index, gboolean only_in_size)
{
    g_autoptr(RvPicture) first = read_at(series, index);
    g_autoptr(RvPicture) next = read_at(series, index + 1);
    if (!first || !next)
        return TRUE;
    if (first->width != next->width || first->height != next->height)
        return FALSE;
    if (only_in_size)
        return TRUE;
    g_autoptr(RvImage) change = rv_picture_to_luma(first, RV_WHOLE, SIDE, SIDE);
    g_autoptr(RvImage) after = rv_picture_to_luma(next, RV_WHOLE, SIDE, SIDE);
    float mean = 0, spread = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        change->data[i] -= after->data[i];
        mean += change->data[i] / (SIDE * SIDE);
    }
    for (int i = 0; i < SIDE * SIDE; i++)
        spread += fabsf(change->data[i] - mean) / (SIDE * SIDE);
    return spread < greatest_change;
}

gboolean rv_series_is_footage(const RvSeries *series)
{
    if (!rv_series_is_dense(series) || is_from_camera(series))
        return FALSE;
    const char *name = rv_series_at(series, 0)->name;
    if (is_made_for_video(name))
        return TRUE;
    /* Renderers and scanners pad their numbers, and keep to lossless files. */
    const gboolean seems_rendered = series->pattern->digits >= 3 && !rv_is_jpeg_name(name);
    const guint steps = series->files->len - 1, pairs = MIN(steps, MOST_PAIRS);
    guint alike = 0;
    for (guint i = 0; i < pairs && 2 * alike < pairs; i++)
        alike += is_like_next(series, (2 * i + 1) * steps / (2 * pairs), seems_rendered);
    return 2 * alike >= pairs;
}

gboolean rv_check_not_camera_roll(const char *path, GError **error)
{
    g_autoptr(GPtrArray) listing = g_file_test(path, G_FILE_TEST_IS_DIR) ? rv_series_list(path) : NULL;
    return !listing || listing->len == 0 || !is_from_camera(listing->pdata[0]) ||
           rv_fail_on(error, path,
                      _("These are a camera's photos. Convert them into a folder, ending in /, or for a "
                        "time-lapse give --rate"));
}
