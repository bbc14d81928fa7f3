#include "rv-stereo.h"

#include "rv-converter.h"
#include "rv-parallel.h"
#include "rv-planes.h"

/* Halving the height of a band needs this many more rows either side. */
enum { HALVING_MARGIN = RV_ROW_MARGIN - 1 };

typedef struct {
    const RvStereoPair *pair;
    const RvLayout *layout;
    int width, height;      /* Of each view as it is packed. */
    RvConverter *converter; /* NULL unless the colours change. */
    RvPicture *out;
} Packing;

/* One thread's memory. */
typedef struct {
    const Packing *packing;
    RvEyeRows *eyes;
    RvRgba *wide;        /* A row before it is halved, with the margin that sampling needs. */
    RvRgba *views[2][2]; /* By side, two rows as they are packed, since they may share their chroma. */
    guint8 *bytes[2];    /* By side, a row for an anaglyph. */
} Band;

static Band start_band(const Packing *packing)
{
    Band band = {.packing = packing,
                 .eyes = rv_eye_rows_new(packing->pair),
                 .wide = g_new(RvRgba, packing->pair->picture->width + 2 * RV_ROW_MARGIN)};
    for (int side = 0; side < 2; side++) {
        band.views[side][0] = g_new(RvRgba, packing->width);
        band.views[side][1] = g_new(RvRgba, packing->width);
        band.bytes[side] = g_new(guint8, (gsize)4 * packing->width);
    }
    return band;
}

static void clear_band(Band *band)
{
    rv_eye_rows_free(band->eyes);
    g_free(band->wide);
    for (int side = 0; side < 2; side++) {
        g_free(band->views[side][0]);
        g_free(band->views[side][1]);
        g_free(band->bytes[side]);
    }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Band, clear_band)

static void store_interleaved(const Packing *packing, RvRgba *pixels, void *out)
{
    if (packing->converter)
        rv_converter_pixels(packing->converter, (float *)pixels, out);
    else
        rv_samples_pack(packing->out->format, (const float *)pixels, packing->width, out);
}

/* That side's two rows, of which the first is row @y of the view. */
static void store(const Band *band, int side, int y)
{
    const Packing *packing = band->packing;
    RvRgba *const *rows = band->views[side];
    const int count = MIN(2, packing->height - y);
    const int left = packing->layout->packing == RV_PACK_BESIDE ? side * packing->width : 0;
    const int top = packing->layout->packing == RV_PACK_ABOVE ? side * packing->height + y : y;
    if (rv_picture_is_planar(packing->out)) {
        rv_picture_write_rows(packing->out, left, top, packing->width,
                              (const float *[]){(float *)rows[0], count > 1 ? (float *)rows[1] : NULL});
        return;
    }
    for (int i = 0; i < count; i++)
        store_interleaved(packing, rows[i], rv_picture_at(packing->out, left, top + i));
}

static gboolean is_encoded(const Packing *packing)
{
    return packing->pair->picture->format->transfer != RV_TRANSFER_LINEAR;
}

static void read_light(const Band *band, RvEye eye, int y, RvRgba *pixels)
{
    rv_eye_rows_view(band->eyes, eye, y, &(RvViewRow){.pixels = pixels});
    if (is_encoded(band->packing))
        rv_row_to_light(pixels, band->packing->pair->picture->width);
}

static void make_row(const Band *band, RvEye eye, int y, RvRgba *out)
{
    const Packing *packing = band->packing;
    const int width = packing->pair->picture->width;
    if (packing->width == width) {
        rv_eye_rows_view(band->eyes, eye, y, &(RvViewRow){.pixels = out});
        return;
    }
    RvRgba *pixels = band->wide + RV_ROW_MARGIN;
    read_light(band, eye, y, pixels);
    rv_row_extend(pixels, width);
    rv_halve_pixels(pixels - HALVING_MARGIN, 1, 2, packing->width, out);
    if (is_encoded(packing))
        rv_row_from_light(out, packing->width);
}

static void pack_halved_band(const void *job, int index)
{
    const Packing *packing = job;
    g_auto(Band) band = start_band(packing);
    const int side = index % 2, top = index / 2 * RV_EYE_BAND, width = packing->width;
    const int count = MIN(RV_EYE_BAND, packing->height - top), rows = 2 * (count + HALVING_MARGIN);
    g_autofree RvRgba *light = g_new(RvRgba, (gsize)rows * width);
    for (int i = 0; i < rows; i++)
        read_light(&band, packing->layout->first ^ side,
                   rv_clamp_index(2 * top - HALVING_MARGIN + i, packing->pair->picture->height),
                   light + (gsize)i * width);
    for (int i = 0; i < count; i++) {
        RvRgba *halved = band.views[side][i % 2];
        rv_halve_pixels(light + (gsize)2 * i * width, width, 1, width, halved);
        if (is_encoded(packing))
            rv_row_from_light(halved, width);
        if (i % 2 || i + 1 == count)
            store(&band, side, top + i - i % 2);
    }
}

static void pack_anaglyph_band(const void *job, int index)
{
    const Packing *packing = job;
    g_auto(Band) band = start_band(packing);
    for (int y = index * RV_EYE_BAND; y < MIN((index + 1) * RV_EYE_BAND, packing->height); y++) {
        for (int side = 0; side < 2; side++) {
            make_row(&band, packing->layout->first ^ side, y, band.views[side][0]);
            store_interleaved(packing, band.views[side][0], band.bytes[side]);
        }
        rv_anaglyph_row(packing->layout->glasses, band.bytes[0], band.bytes[1], packing->width,
                        rv_picture_rgba8(packing->out, y));
    }
}

static void pack_band(const void *job, int index)
{
    const Packing *packing = job;
    const RvLayout *layout = packing->layout;
    g_auto(Band) band = start_band(packing);
    const int sides = layout->packing == RV_PACK_BESIDE || layout->packing == RV_PACK_ABOVE ? 2 : 1;
    const int end = MIN((index + 1) * RV_EYE_BAND, packing->height);
    for (int y = index * RV_EYE_BAND; y < end; y++) {
        for (int side = 0; side < sides; side++) {
            const gboolean is_second = layout->packing == RV_PACK_ROWS ? y % 2 : side;
            make_row(&band, layout->first ^ is_second, y, band.views[side][y % 2]);
            if (y % 2 || y + 1 == end)
                store(&band, side, y - y % 2);
        }
    }
}

void rv_layout_view_size(const RvLayout *layout, int *width, int *height)
{
    if (layout->halved && layout->packing == RV_PACK_BESIDE)
        *width = (*width + 1) / 2;
    if (layout->halved && layout->packing == RV_PACK_ABOVE)
        *height = (*height + 1) / 2;
}

void rv_layout_pack_size(const RvLayout *layout, int *width, int *height)
{
    rv_layout_view_size(layout, width, height);
    if (layout->packing == RV_PACK_BESIDE)
        *width *= 2;
    if (layout->packing == RV_PACK_ABOVE)
        *height *= 2;
}

/* No sample of chroma may belong to both views. */
static gboolean needs_full_chroma(const Packing *packing)
{
    const RvPacking kind = packing->layout->packing;
    return kind == RV_PACK_ROWS || (kind == RV_PACK_BESIDE && packing->width % 2) ||
           (kind == RV_PACK_ABOVE && packing->height % 2);
}

static const RvSampleFormat *choose_format(const Packing *packing, RvStereoSamples samples)
{
    const RvPicture *picture = packing->pair->picture;
    if (samples == RV_STEREO_SRGB || packing->layout->packing == RV_PACK_ANAGLYPH)
        return &rv_srgb8;
    if (samples == RV_STEREO_RGB || !rv_picture_is_planar(picture))
        return rv_sample_format_as_rgb(picture->format);
    return needs_full_chroma(packing) ? rv_sample_format_with_full_chroma(picture->format) : picture->format;
}

RvPicture *rv_stereo_pack(const RvStereoPair *pair, const RvLayout *layout, RvStereoSamples samples)
{
    const RvPicture *picture = pair->picture;
    Packing packing = {.pair = pair, .layout = layout, .width = picture->width, .height = picture->height};
    rv_layout_view_size(layout, &packing.width, &packing.height);
    int width = picture->width, height = picture->height;
    rv_layout_pack_size(layout, &width, &height);
    const RvSampleFormat *format = choose_format(&packing, samples);
    const RvSampleFormat *own = rv_sample_format_as_rgb(picture->format);
    g_autoptr(RvConverter) converter =
        format == &rv_srgb8 && own != format ? rv_converter_new(own, format, packing.width) : NULL;
    packing.converter = converter;
    packing.out = rv_picture_new_in(format, width, height, picture->has_alpha);
    const int bands = (packing.height + RV_EYE_BAND - 1) / RV_EYE_BAND;
    if (packing.height < picture->height)
        rv_parallel_rows(2 * bands, pack_halved_band, &packing);
    else
        rv_parallel_rows(bands, layout->packing == RV_PACK_ANAGLYPH ? pack_anaglyph_band : pack_band,
                         &packing);
    rv_picture_clear_if_cancelled(packing.out);
    return packing.out;
}

RvPicture *rv_stereo_quilt(const RvStereoPair *pair, int columns, int rows, int width, int height,
                           gboolean in_srgb)
{
    const RvPicture *whole = pair->picture;
    const float scale = (float)width / (float)whole->width;
    g_autoptr(RvPicture) picture = rv_picture_resize(whole, width, height);
    g_autoptr(RvPicture) rgb = rv_picture_own_as_rgb(picture);
    g_autoptr(RvImage) nearness = rv_image_resize(pair->nearness, width, height, RV_FILTER_LINEAR);
    RvStereoPair small = {
        .picture = picture,
        .nearness = nearness,
        .plate = pair->plate,
        .rgb = rgb,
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
    RvPicture *quilt = rv_picture_new_in(in_srgb ? &rv_srgb8 : rgb->format, columns * width, rows * height,
                                         picture->has_alpha);
    for (int i = 0; i < columns * rows; i++) {
        warp->gain = scale * rv_mix(pair->rig.warps[RV_LEFT].gain, pair->rig.warps[RV_RIGHT].gain,
                                    (float)i / (float)MAX(columns * rows - 1, 1));
        g_autoptr(RvPicture) view = rv_stereo_pack(&small, &(RvLayout){RV_PACK_ALONE, RV_LEFT},
                                                   in_srgb ? RV_STEREO_SRGB : RV_STEREO_RGB);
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
