#include "rv-stereo.h"

#include "rv-converter.h"
#include "rv-parallel.h"

/* Halving the height makes this many rows at a time, for which it needs a few more either side. */
enum { BAND = 32, HALVING_MARGIN = RV_ROW_MARGIN - 1 };

typedef struct {
    const RvStereoPair *pair;
    const RvLayout *layout;
    int width, height;      /* Of each view as it is packed. */
    RvConverter *converter; /* NULL unless the format changes. */
    RvPicture *out;
} Packing;

static void store(const Packing *packing, const RvRgba *pixels, void *out)
{
    const RvSampleFormat *format = packing->pair->picture->format;
    g_autofree void *own = packing->converter ? g_malloc(packing->width * rv_pixel_size(format)) : NULL;
    rv_samples_pack(format, (const float *)pixels, packing->width, own ? own : out);
    if (own)
        rv_converter_row(packing->converter, own, out);
}

static gboolean is_encoded(const Packing *packing)
{
    return packing->pair->picture->format->transfer != RV_TRANSFER_LINEAR;
}

static void read_light(const Packing *packing, RvEye eye, int y, RvRgba *pixels)
{
    rv_eye_row(packing->pair, eye, y, &(RvViewRow){.pixels = pixels});
    if (is_encoded(packing))
        rv_row_to_light(pixels, packing->pair->picture->width);
}

static void store_light(const Packing *packing, RvRgba *pixels, void *out)
{
    if (is_encoded(packing))
        rv_row_from_light(pixels, packing->width);
    store(packing, pixels, out);
}

static void make_row(const Packing *packing, RvEye eye, int y, void *out)
{
    const int width = packing->pair->picture->width;
    g_autofree RvRgba *room = g_new(RvRgba, width + 2 * RV_ROW_MARGIN + packing->width);
    RvRgba *pixels = room + RV_ROW_MARGIN, *halved = pixels + width + RV_ROW_MARGIN;
    if (packing->width == width) {
        rv_eye_row(packing->pair, eye, y, &(RvViewRow){.pixels = pixels});
        store(packing, pixels, out);
        return;
    }
    read_light(packing, eye, y, pixels);
    rv_row_extend(pixels, width);
    rv_halve_pixels(pixels - HALVING_MARGIN, 1, 2, packing->width, halved);
    store_light(packing, halved, out);
}

static void pack_halved_band(const void *job, int index)
{
    const Packing *packing = job;
    const int side = index % 2, top = index / 2 * BAND, count = MIN(BAND, packing->height - top),
              width = packing->width;
    const int rows = 2 * (count + HALVING_MARGIN);
    g_autofree RvRgba *light = g_new(RvRgba, (gsize)(rows + 1) * width);
    RvRgba *halved = light + (gsize)rows * width;
    for (int i = 0; i < rows; i++)
        read_light(packing, packing->layout->first ^ side,
                   rv_clamp_index(2 * top - HALVING_MARGIN + i, packing->pair->picture->height),
                   light + (gsize)i * width);
    for (int i = 0; i < count; i++) {
        rv_halve_pixels(light + (gsize)2 * i * width, width, 1, width, halved);
        store_light(packing, halved, rv_picture_at(packing->out, 0, side * packing->height + top + i));
    }
}

static void pack_anaglyph_row(const Packing *packing, int y)
{
    g_autofree guint8 *left = g_new(guint8, (gsize)8 * packing->width);
    guint8 *right = left + (gsize)4 * packing->width;
    make_row(packing, RV_LEFT, y, left);
    make_row(packing, RV_RIGHT, y, right);
    rv_anaglyph_row(packing->layout->glasses, left, right, packing->width, rv_picture_rgba8(packing->out, y));
}

static void pack_row(const void *job, int y)
{
    const Packing *packing = job;
    const RvEye first = packing->layout->first;
    switch (packing->layout->packing) {
    case RV_PACK_ANAGLYPH:
        pack_anaglyph_row(packing, y);
        break;
    case RV_PACK_BESIDE:
        make_row(packing, first, y, rv_picture_at(packing->out, 0, y));
        make_row(packing, !first, y, rv_picture_at(packing->out, packing->width, y));
        break;
    case RV_PACK_ABOVE:
        make_row(packing, first, y, rv_picture_at(packing->out, 0, y));
        make_row(packing, !first, y, rv_picture_at(packing->out, 0, packing->height + y));
        break;
    default:
        make_row(packing, first ^ (packing->layout->packing == RV_PACK_ROWS && y % 2), y,
                 rv_picture_at(packing->out, 0, y));
    }
}

void rv_layout_pack_size(const RvLayout *layout, int *width, int *height)
{
    int *doubled = layout->packing == RV_PACK_BESIDE  ? width
                   : layout->packing == RV_PACK_ABOVE ? height
                                                      : NULL;
    if (doubled)
        *doubled += layout->halved ? *doubled % 2 : *doubled;
}

static RvPicture *pack(const RvStereoPair *pair, const RvLayout *layout, gboolean in_srgb)
{
    const RvPicture *picture = pair->picture;
    const int across = 1 + (layout->packing == RV_PACK_BESIDE), down = 1 + (layout->packing == RV_PACK_ABOVE);
    int width = picture->width, height = picture->height;
    rv_layout_pack_size(layout, &width, &height);
    width /= across;
    height /= down;
    const RvSampleFormat *format =
        in_srgb || layout->packing == RV_PACK_ANAGLYPH ? &rv_srgb8 : picture->format;
    g_autoptr(RvConverter) converter =
        format != picture->format ? rv_converter_new(picture->format, format, width) : NULL;
    const Packing packing = {
        .pair = pair,
        .layout = layout,
        .width = width,
        .height = height,
        .converter = converter,
        .out = rv_picture_new_in(format, across * width, down * height, picture->has_alpha)};
    if (height < picture->height)
        rv_parallel_rows(2 * ((height + BAND - 1) / BAND), pack_halved_band, &packing);
    else
        rv_parallel_rows(height, pack_row, &packing);
    rv_picture_clear_if_cancelled(packing.out);
    return packing.out;
}

/* Without a plate, a picture can as well be halved once and then warped, which is much less work. */
static RvPicture *pack_from_halved(const RvStereoPair *pair, const RvLayout *layout, gboolean in_srgb)
{
    const int width = pair->picture->width / 2, height = pair->picture->height;
    const RvStereoPair still = {.picture = pair->picture, .nearness = pair->nearness};
    const Packing halving = {.pair = &still,
                             .layout = &(RvLayout){RV_PACK_ALONE},
                             .width = width,
                             .height = height,
                             .out = rv_picture_new_in(pair->picture->format, width, height, FALSE)};
    rv_parallel_rows(height, pack_row, &halving);
    g_autoptr(RvPicture) picture = halving.out;
    rv_picture_clear_if_cancelled(picture);
    g_autoptr(RvImage) nearness = rv_image_resize(pair->nearness, width, height, RV_FILTER_LINEAR);
    RvStereoPair half = {.picture = picture, .nearness = nearness, .rig = pair->rig};
    half.rig.place.width = width;
    for (RvEye eye = RV_LEFT; eye <= RV_RIGHT; eye++) {
        half.rig.warps[eye].gain /= 2;
        half.rig.warps[eye].margin = (half.rig.warps[eye].margin + 1) / 2;
        half.rig.window[eye] /= 2;
    }
    return pack(&half, &(RvLayout){RV_PACK_BESIDE, layout->first}, in_srgb);
}

RvPicture *rv_stereo_pack(const RvStereoPair *pair, const RvLayout *layout, gboolean in_srgb)
{
    const gboolean is_plain = !pair->plate && !pair->caption && !pair->picture->has_alpha &&
                              pair->rig.place.width == pair->picture->width;
    const gboolean halves_width =
        layout->halved && layout->packing == RV_PACK_BESIDE && pair->picture->width % 2 == 0;
    return is_plain && halves_width ? pack_from_halved(pair, layout, in_srgb) : pack(pair, layout, in_srgb);
}

RvPicture *rv_stereo_quilt(const RvStereoPair *pair, int columns, int rows, int width, int height,
                           gboolean in_srgb)
{
    const RvPicture *whole = pair->picture;
    const float scale = (float)width / (float)whole->width;
    g_autoptr(RvPicture) picture = rv_picture_resize(whole, width, height);
    g_autoptr(RvImage) nearness = rv_image_resize(pair->nearness, width, height, RV_FILTER_LINEAR);
    RvStereoPair small = {
        .picture = picture,
        .nearness = nearness,
        .plate = pair->plate,
        .rig = {.place = rv_region_pixels(rv_rect_region(pair->rig.place, whole->width, whole->height), width,
                                          height),
                .warps = {pair->rig.warps[RV_LEFT]},
                .is_sphere = pair->rig.is_sphere}};
    g_autoptr(RvPicture) caption =
        !pair->caption
            ? NULL
            : rv_picture_resize(pair->caption, MAX(rv_round(scale * (float)pair->caption->width), 1),
                                MAX(rv_round(scale * (float)pair->caption->height), 1));
    small.caption = caption;
    small.caption_x = rv_round(scale * (float)pair->caption_x);
    small.caption_y = rv_round(scale * (float)pair->caption_y);
    RvWarp *warp = &small.rig.warps[RV_LEFT];
    warp->margin = (int)ceilf((float)warp->margin * scale);
    RvPicture *quilt = rv_picture_new_in(in_srgb ? &rv_srgb8 : picture->format, columns * width,
                                         rows * height, picture->has_alpha);
    for (int i = 0; i < columns * rows; i++) {
        warp->gain = scale * rv_mix(pair->rig.warps[RV_LEFT].gain, pair->rig.warps[RV_RIGHT].gain,
                                    (float)i / (float)MAX(columns * rows - 1, 1));
        g_autoptr(RvPicture) view = rv_stereo_pack(&small, &(RvLayout){RV_PACK_ALONE, RV_LEFT}, in_srgb);
        rv_picture_paste(quilt, view, i % columns * width, (rows - 1 - i / columns) * height);
    }
    return quilt;
}

RvImage *rv_stereo_holes(const RvStereoPair *pair)
{
    RvImage *holes = rv_image_new_like(pair->nearness, 1);
    for (RvEye eye = RV_LEFT; eye <= RV_RIGHT; eye++) {
        g_autoptr(RvImage) trace = rv_eye_trace(pair, eye);
        for (gsize i = 0; i < rv_image_area(holes); i++)
            holes->data[i] = rv_max(holes->data[i], rv_image_plane(trace, RV_EYE_HOLES)[i]);
    }
    return holes;
}
