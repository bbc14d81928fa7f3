#include "rv-stereo.h"

#include "rv-parallel.h"
#include "rv-resample.h"
#include "rv-srgb.h"

typedef struct {
    const RvStereoPair *pair;
    const RvLayout *layout;
    RvPicture *out;
    RvImage *holes;
} Packing;

static void view_row(const RvStereoPair *pair, RvEye eye, int y, guint8 *out, float *holes)
{
    const RvRect place = pair->place;
    const guint8 *pixels = rv_picture_rgba8(pair->picture, y);
    const gboolean in_bar = y < place.y || y >= place.y + place.height;
    if (in_bar || place.width < pair->picture->width)
        memcpy(out, pixels, (gsize)pair->picture->width * 4);
    if (in_bar)
        return;
    rv_warp_row(&pair->warps[eye], pixels + 4 * place.x, rv_image_row(pair->nearness, 0, y) + place.x,
                place.width, out + 4 * place.x, holes ? holes + place.x : NULL);
    for (int x = 0; x < MIN(pair->window[eye], place.width); x++)
        memset(out + 4 * (place.x + (eye == RV_LEFT ? x : place.width - 1 - x)), 0, 3);
}

static inline void average_pixels(const RvSrgbTables *srgb, const guint8 *a, const guint8 *b, guint8 *out)
{
    const guint8 mean[] = {srgb->mean[a[0]][b[0]], srgb->mean[a[1]][b[1]], srgb->mean[a[2]][b[2]],
                           (guint8)((a[3] + b[3] + 1) / 2)};
    memcpy(out, mean, sizeof mean);
}

static void pack_beside(const Packing *packing, int y, guint8 *scratch)
{
    const RvSrgbTables *srgb = rv_srgb_tables();
    const int width = packing->pair->picture->width, each = packing->out->width / 2;
    for (int side = 0; side < 2; side++) {
        guint8 *out = rv_picture_rgba8(packing->out, y) + 4 * each * side;
        view_row(packing->pair, packing->layout->first ^ side, y, packing->layout->halved ? scratch : out,
                 NULL);
        for (int x = 0; packing->layout->halved && x < each; x++)
            average_pixels(srgb, scratch + 8 * x, scratch + 4 * MIN(2 * x + 1, width - 1), out + 4 * x);
    }
}

static void pack_above(const Packing *packing, int y, guint8 *scratch)
{
    const RvStereoPair *pair = packing->pair;
    const int each = packing->out->height / 2, row = y % each;
    const RvEye eye = packing->layout->first ^ (y >= each);
    guint8 *out = rv_picture_rgba8(packing->out, y);
    view_row(pair, eye, packing->layout->halved ? 2 * row : row, out, NULL);
    if (!packing->layout->halved)
        return;
    const RvSrgbTables *srgb = rv_srgb_tables();
    view_row(pair, eye, MIN(2 * row + 1, pair->picture->height - 1), scratch, NULL);
    for (int x = 0; x < pair->picture->width; x++)
        average_pixels(srgb, out + 4 * x, scratch + 4 * x, out + 4 * x);
}

static void pack_row(const void *job, int y)
{
    const Packing *packing = job;
    const RvLayout *layout = packing->layout;
    const int width = packing->pair->picture->width;
    g_autofree guint8 *scratch = g_new(guint8, (gsize)width * 8);
    guint8 *out = rv_picture_rgba8(packing->out, y);
    switch (layout->packing) {
    case RV_PACK_ANAGLYPH:
        view_row(packing->pair, RV_LEFT, y, scratch, NULL);
        view_row(packing->pair, RV_RIGHT, y, scratch + 4 * width, NULL);
        rv_anaglyph_row(layout->glasses, scratch, scratch + 4 * width, width, out);
        break;
    case RV_PACK_BESIDE:
        pack_beside(packing, y, scratch);
        break;
    case RV_PACK_ABOVE:
        pack_above(packing, y, scratch);
        break;
    default:
        view_row(packing->pair, layout->first ^ (layout->packing == RV_PACK_ROWS && y % 2), y, out, NULL);
    }
}

RvPicture *rv_stereo_pack(const RvStereoPair *pair, const RvLayout *layout)
{
    int width = pair->picture->width, height = pair->picture->height;
    if (layout->packing == RV_PACK_BESIDE)
        width += layout->halved ? width % 2 : width;
    if (layout->packing == RV_PACK_ABOVE)
        height += layout->halved ? height % 2 : height;
    const Packing packing = {
        .pair = pair, .layout = layout, .out = rv_picture_new_unset(width, height, pair->picture->has_alpha)};
    rv_parallel_rows(height, pack_row, &packing);
    rv_picture_clear_if_cancelled(packing.out);
    return packing.out;
}

RvPicture *rv_stereo_quilt(const RvStereoPair *pair, int columns, int rows, int width, int height)
{
    const int whole_width = pair->picture->width, whole_height = pair->picture->height;
    const float scale_x = (float)width / (float)whole_width, scale_y = (float)height / (float)whole_height;
    g_autoptr(RvPicture) picture = rv_picture_resize(pair->picture, width, height);
    g_autoptr(RvImage) nearness = rv_image_resize(pair->nearness, width, height, RV_FILTER_LINEAR);
    const RvRect place = pair->place;
    const RvRegion region = {(float)place.x / (float)whole_width, (float)place.y / (float)whole_height,
                             (float)(place.x + place.width) / (float)whole_width,
                             (float)(place.y + place.height) / (float)whole_height};
    RvStereoPair small = {.picture = picture,
                          .nearness = nearness,
                          .place = rv_region_pixels(region, width, height),
                          .warps = {pair->warps[RV_LEFT]}};
    small.warps[RV_LEFT].margin = (int)ceilf((float)small.warps[RV_LEFT].margin * scale_y);
    RvPicture *quilt = rv_picture_new(columns * width, rows * height, picture->has_alpha);
    for (int i = 0; i < columns * rows; i++) {
        small.warps[RV_LEFT].gain = scale_x * rv_mix(pair->warps[RV_LEFT].gain, pair->warps[RV_RIGHT].gain,
                                                     (float)i / (float)MAX(columns * rows - 1, 1));
        g_autoptr(RvPicture) view = rv_stereo_pack(&small, &(RvLayout){RV_PACK_ALONE, RV_LEFT});
        rv_picture_paste(quilt, view, i % columns * width, (rows - 1 - i / columns) * height);
    }
    return quilt;
}

static void holes_row(const void *job, int y)
{
    const Packing *packing = job;
    g_autofree guint8 *scratch = g_new(guint8, (gsize)packing->holes->width * 4);
    view_row(packing->pair, RV_LEFT, y, scratch, rv_image_row(packing->holes, 0, y));
    view_row(packing->pair, RV_RIGHT, y, scratch, rv_image_row(packing->holes, 0, y));
}

RvImage *rv_stereo_holes(const RvStereoPair *pair)
{
    const Packing packing = {.pair = pair,
                             .holes = rv_image_new(pair->picture->width, pair->picture->height, 1)};
    rv_parallel_rows(packing.holes->height, holes_row, &packing);
    return packing.holes;
}
