#include "rv-exr-window.h"

#include "rv-parallel.h"
#include "rv-photo.h"

RvExrFile *rv_exr_open(const char *path, GError **error)
{
    g_autofree char *cause = NULL;
    rv_exr_use_threads(rv_parallel_threads());
    RvExrFile *file = rv_exr_file_open(path, &cause);
    if (!file)
        rv_fail_damaged_picture(error, cause);
    return file;
}

static gint64 width_of(RvExrWindow window)
{
    return (gint64)window.right - window.left + 1;
}

static gint64 height_of(RvExrWindow window)
{
    return (gint64)window.bottom - window.top + 1;
}

static gsize index_in(RvExrWindow window, int x, int y)
{
    return (gsize)((y - window.top) * width_of(window) + (x - window.left));
}

float *rv_exr_read_shown(RvExrFile *file, const RvExrChannel *const *channels, int count, RvExrWindow shown,
                         int *width, int *height, GError **error)
{
    const RvExrWindow data = channels[0]->data;
    if (!rv_check_picture_size(width_of(data), height_of(data), error) ||
        !rv_check_picture_size(width_of(shown), height_of(shown), error))
        return NULL;
    *width = (int)width_of(shown);
    *height = (int)height_of(shown);
    g_autofree float *stored = g_new0(float, count *width_of(data) * height_of(data));
    g_autofree char *cause = NULL;
    if (!rv_exr_file_read(file, channels, count, stored, &cause)) {
        rv_fail_damaged_picture(error, cause);
        return NULL;
    }
    if (memcmp(&data, &shown, sizeof data) == 0)
        return g_steal_pointer(&stored);
    float *placed = g_new0(float, count *width_of(shown) * height_of(shown));
    const int left = MAX(data.left, shown.left), right = MIN(data.right, shown.right);
    for (int y = MAX(data.top, shown.top); left <= right && y <= MIN(data.bottom, shown.bottom); y++)
        memcpy(placed + count * index_in(shown, left, y), stored + count * index_in(data, left, y),
               sizeof(float) * count * (right - left + 1));
    return placed;
}
