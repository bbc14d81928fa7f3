/* "FRAMES ASPECT FRAME LUMA": the aspect in thousandths, and that frame's mean luma in each cell as Base64.
 */
#include "rv-fingerprint.h"

#include "rv-srgb.h"

enum { SIDE = 16, CELLS = SIDE * SIDE, SAMPLES_ALONG = 32, TOLERATED_LEVELS = 10 };

static guint8 mean_luma(const RvPicture *picture, int column, int row)
{
    const int along = SIDE * SAMPLES_ALONG;
    float sum = 0;
    for (int j = row * SAMPLES_ALONG; j < (row + 1) * SAMPLES_ALONG; j++) {
        const int y = (int)((j + 0.5) * picture->height / along);
        for (int i = column * SAMPLES_ALONG; i < (column + 1) * SAMPLES_ALONG; i++) {
            const RvPixel pixel = rv_picture_get(picture, (int)((i + 0.5) * picture->width / along), y);
            sum += rv_luma(pixel.colour[0], pixel.colour[1], pixel.colour[2]) * pixel.alpha / RV_LEVELS;
        }
    }
    return (guint8)rv_round(sum / (SAMPLES_ALONG * SAMPLES_ALONG));
}

static gboolean measure(RvSource *source, int frame, guint8 luma[CELLS], GError **error)
{
    g_autoptr(RvPicture) picture = rv_source_frame(source, frame, error);
    for (int i = 0; picture && i < CELLS; i++)
        luma[i] = mean_luma(picture, i % SIDE, i / SIDE);
    return picture != NULL;
}

static gint64 aspect_of(const RvSource *source)
{
    return (gint64)1000 * source->extent.width / source->extent.height;
}

char *rv_fingerprint_take(RvSource *source, GError **error)
{
    guint8 luma[CELLS];
    if (!measure(source, source->reader->handy_frame, luma, error))
        return NULL;
    g_autofree char *encoded = g_base64_encode(luma, CELLS);
    return g_strdup_printf("%d %" G_GINT64_FORMAT " %d %s", source->extent.frames, aspect_of(source),
                           source->reader->handy_frame, encoded);
}

gboolean rv_fingerprint_matches(const char *fingerprint, RvSource *source)
{
    g_auto(GStrv) words = g_strsplit(fingerprint, " ", 4);
    const gint64 frames = source->extent.frames, aspect = aspect_of(source), leeway = 1 + aspect / 100;
    gint64 frame;
    if (g_strv_length(words) != 4 || !g_ascii_string_to_signed(words[0], 10, frames, frames, NULL, NULL) ||
        !g_ascii_string_to_signed(words[1], 10, aspect - leeway, aspect + leeway, NULL, NULL) ||
        !g_ascii_string_to_signed(words[2], 10, 0, frames - 1, &frame, NULL))
        return FALSE;
    gsize size;
    g_autofree guint8 *stored = g_base64_decode(words[3], &size);
    guint8 luma[CELLS];
    if (size != CELLS || !measure(source, (int)frame, luma, NULL))
        return FALSE;
    for (int i = 0; i < CELLS; i++)
        if (abs(luma[i] - stored[i]) > TOLERATED_LEVELS)
            return FALSE;
    return TRUE;
}
