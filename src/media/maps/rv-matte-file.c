#include "rv-matte-file.h"

#include "rv-exr-map.h"
#include "rv-map-file.h"
#include "rv-map-video.h"
#include "rv-numbered-maps.h"
#include "rv-numbering.h"
#include "rv-output-file.h"
#include "rv-resample.h"
#include "rv-still.h"

static char *find_file(const char *path, const RvSource *source, int frame, GError **error)
{
    return rv_path_names_series(path) ? rv_numbered_map_for(path, source, frame, error) : g_strdup(path);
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
    g_autoptr(RvImage) matte = NULL;
    if (is_video)
        matte = rv_map_video_read(file, frame, source->extent.frames, TRUE, error);
    else if (rv_has_ending(file, "exr"))
        matte = rv_exr_read_matte(file, error);
    else
        matte = read_picture(file, error);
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
