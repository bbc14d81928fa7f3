#include "rv-map-file.h"

#include "rv-exr.h"
#include "rv-png.h"
#include "rv-still.h"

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

static RvImage *read_by_signature(const char *path, FILE *stream, GError **error)
{
    char signature[5] = "";
    if (fread(signature, 4, 1, stream) == 1)
        rewind(stream);
    if (g_str_equal(signature, "\x89PNG"))
        return rv_png_read_map(stream, error);
    if (g_str_has_prefix(signature, "Pf") || g_str_has_prefix(signature, "PF"))
        return read_pfm(stream, error);
    if (g_str_equal(signature, "v/1\x01"))
        return rv_exr_read_map(path, error);
    rv_fail(error, RV_ERROR_FAILED, _("A depth map must be a PNG, EXR or PFM file"));
    return NULL;
}

RvImage *rv_map_read(const char *path, GError **error)
{
    RvImage *map = NULL;
    if (rv_check_readable(path, error)) {
        FILE *stream = g_fopen(path, "rbe");
        if (stream) {
            map = read_by_signature(path, stream, error);
            fclose(stream);
        } else {
            rv_fail_errno(error);
        }
    }
    if (!map)
        rv_blame(error, path);
    return map;
}

RvImage *rv_map_read_nearness(const char *path, gboolean invert, GError **error)
{
    RvImage *map = rv_map_read(path, error);
    if (!map)
        return NULL;
    /* Renderers mark the background with infinity or with a number such as 1e10. */
    const float beyond = 1e9f;
    float low = INFINITY, high = -INFINITY;
    for (gsize i = 0; i < rv_image_area(map); i++) {
        if (fabsf(map->data[i]) < beyond) {
            low = rv_min(low, map->data[i]);
            high = rv_max(high, map->data[i]);
        }
    }
    if (low >= -0.01f && high <= 1.01f) {
        low = 0;
        high = 1;
    }
    for (gsize i = 0; i < rv_image_area(map); i++) {
        const float value = rv_clamp((map->data[i] - low) / rv_max(high - low, 1e-20f), 0, 1);
        map->data[i] = fabsf(map->data[i]) < beyond ? (invert ? 1 - value : value) : 0;
    }
    return map;
}
