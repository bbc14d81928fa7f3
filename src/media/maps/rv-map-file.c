#include "rv-map-file.h"

#include "rv-exr-map.h"
#include "rv-npy.h"
#include "rv-png.h"
#include "rv-vips-map.h"

#include <glib/gstdio.h>

/* FFmpeg 5 reads PFM upside down, and the format is three lines of text and the floats. */
static RvImage *read_pfm(FILE *stream, GError **error)
{
    char kind, words[3][32];
    if (fscanf(stream, "P%c %31s %31s %31s", &kind, words[0], words[1], words[2]) != 4) {
        rv_fail(error, RV_ERROR_FAILED, _("The file's header is damaged"));
        return NULL;
    }
    const gint64 width = g_ascii_strtoll(words[0], NULL, 10), height = g_ascii_strtoll(words[1], NULL, 10);
    if (!rv_check_picture_size(width, height, error))
        return NULL;
    if (fgetc(stream) == '\r')
        fgetc(stream);

    const gsize channels = kind == 'F' ? 3 : 1;
    const gboolean little_endian = g_ascii_strtod(words[2], NULL) < 0;
    g_autoptr(RvImage) map = rv_image_new((int)width, (int)height, 1);
    g_autofree guint32 *row = g_new(guint32, width * channels);
    for (int y = map->height - 1; y >= 0; y--) {
        if (fread(row, 4 * channels, width, stream) != (gsize)width) {
            rv_fail(error, RV_ERROR_FAILED, _("The file is truncated: part of the picture is missing"));
            return NULL;
        }
        for (int x = 0; x < map->width; x++) {
            const guint32 bits =
                little_endian ? GUINT32_FROM_LE(row[x * channels]) : GUINT32_FROM_BE(row[x * channels]);
            memcpy(rv_image_row(map, 0, y) + x, &bits, sizeof bits);
        }
    }
    return g_steal_pointer(&map);
}

static RvImage *read_other(const char *path, gboolean is_npy, float *white, GError **error)
{
    g_autoptr(GBytes) file = rv_map_small_file(path, RV_LARGEST_PHOTO_FILE, error);
    if (!file)
        return NULL;
    return is_npy ? rv_npy_decode(file, white, error) : rv_vips_decode_map(file, TRUE, white, error);
}

static float peek_png_white(FILE *stream)
{
    guint8 header[25];
    const gboolean is_deep = fread(header, sizeof header, 1, stream) == 1 && header[24] == 16;
    rewind(stream);
    return is_deep ? G_MAXUINT16 : G_MAXUINT8;
}

static RvStoredMap read_by_signature(const char *path, FILE *stream, GError **error)
{
    char signature[5] = "";
    if (fread(signature, 4, 1, stream) == 1)
        rewind(stream);
    RvStoredMap map = {.white = 1};
    if (g_str_equal(signature, "\x89PNG")) {
        map.white = peek_png_white(stream);
        map.values = rv_png_read_map(stream, error);
    } else if (g_str_has_prefix(signature, "Pf") || g_str_has_prefix(signature, "PF")) {
        map.values = read_pfm(stream, error);
    } else if (g_str_equal(signature, "v/1\x01")) {
        map.values = rv_exr_read_map(path, &map.says_distance, error);
        map.zero_is_sky = TRUE;
    } else if (g_regex_match_simple("^(\\x93NUM|\\xff\\xd8|II[*+]|MM$)", signature, G_REGEX_RAW, 0)) {
        map.values = read_other(path, signature[1] == 'N', &map.white, error);
    } else {
        rv_fail(error, RV_ERROR_FAILED, _("A depth map must be a PNG, EXR, TIFF, JPEG, PFM or .npy file"));
    }
    return map;
}

gboolean rv_map_read(const char *path, RvStoredMap *map, GError **error)
{
    *map = (RvStoredMap){0};
    if (!rv_check_readable(path, error))
        return rv_blame(error, path);
    FILE *stream = g_fopen(path, "rbe");
    if (stream) {
        *map = read_by_signature(path, stream, error);
        fclose(stream);
    } else {
        rv_fail_errno(error);
    }
    return map->values || rv_blame(error, path);
}

void rv_distance_to_nearness(RvImage *map, gboolean zero_is_sky)
{
    const float at_zero = zero_is_sky ? 0 : NAN;
    for (gsize i = 0; i < rv_image_area(map); i++)
        map->data[i] = map->data[i] > 1e-20f ? 1 / map->data[i] : at_zero;
}

static gboolean has_shape(const RvImage *map, double shape)
{
    /* Sides are rounded to whole pixels, and by networks to whole patches. */
    const double leeway = 1.03;
    return (map->width + 0.5) / (map->height - 0.5) * leeway >= shape &&
           (map->width - 0.5) / (map->height + 0.5) / leeway <= shape;
}

gboolean rv_check_map_shape(const RvImage *map, int width, int height, double stretch, GError **error)
{
    const double shape = (double)width / height;
    /* Make3D's laser swept a 3:4 picture in 305 columns of 55 points. */
    const gboolean is_make3d = map->width == 305 && map->height == 55 && fabs(shape - 0.75) < 0.01;
    if (has_shape(map, shape) || has_shape(map, shape / stretch) || is_make3d)
        return TRUE;
    return rv_fail(error, RV_ERROR_FAILED,
                   _("The map is %d×%d, which is another shape than its picture's %d×%d"), map->width,
                   map->height, width, height);
}
