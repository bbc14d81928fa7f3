#include "rv-eye.h"

#include "rv-layered-warp.h"
#include "rv-parallel.h"
#include "rv-planes.h"

float rv_rig_share(const RvRig *rig, int y, int height)
{
    return rig->is_sphere ? rv_max(sinf(RV_PI * (float)y / (float)MAX(height - 1, 1)), 0) : 1;
}

struct RvEyeRows {
    const RvStereoPair *pair;
    int y;            /* The row that has been read, or -1. */
    int first, count; /* The columns that are warped. Those of a ring go on past both of its ends. */
    RvRgba *whole;    /* The picture's row, with the margin that sampling needs. */
    RvSourceRow source;
    RvWarper *warper;

    /* Where those columns are not the whole row. */
    RvRgba *pixels;
    float *nearness;
    RvViewRow ring;

    /* With a plate. */
    RvPlateRow plate, ring_plate;
    RvLayeredRow *layers;
    float *eased;
};

RvEyeRows *rv_eye_rows_new(const RvStereoPair *pair)
{
    const RvRig *rig = &pair->rig;
    const int width = pair->picture->width;
    const float gain = rv_max(fabsf(rig->warps[RV_LEFT].gain), fabsf(rig->warps[RV_RIGHT].gain));
    const int overlap = rig->is_sphere ? MIN(2 * (int)gain + 16, width) : 0;
    const int count = rig->place.width + 2 * overlap;
    RvEyeRows *rows = g_new(RvEyeRows, 1);
    *rows = (RvEyeRows){.pair = pair,
                        .y = -1,
                        .first = rig->place.x - overlap,
                        .count = count,
                        .whole = g_new(RvRgba, width + 2 * RV_ROW_MARGIN),
                        .warper = rv_warper_new(count)};
    if (count != width) {
        rows->pixels = g_new(RvRgba, count + 2 * RV_ROW_MARGIN);
        rows->nearness = g_new(float, count);
    }
    if (rig->is_sphere)
        rows->ring = (RvViewRow){g_new(RvRgba, count), g_new(float, count), g_new0(float, count)};
    if (!pair->plate)
        return rows;
    rows->plate = rv_plate_row_new(pair->plate, rig->place.width);
    if (rig->is_sphere)
        rows->ring_plate = rv_plate_row_new(pair->plate, count);
    rows->layers = rv_layered_row_new(count, rows->plate.margin);
    if (pair->plate->eased)
        rows->eased = g_new(float, count);
    return rows;
}

void rv_eye_rows_free(RvEyeRows *rows)
{
    g_free(rows->whole);
    rv_warper_free(rows->warper);
    g_free(rows->pixels);
    g_free(rows->nearness);
    g_free(rows->ring.pixels);
    g_free(rows->ring.holes);
    g_free(rows->ring.origins);
    rv_plate_row_clear(&rows->plate);
    rv_plate_row_clear(&rows->ring_plate);
    g_clear_pointer(&rows->layers, rv_layered_row_free);
    g_free(rows->eased);
    g_free(rows);
}

static int column_of(const RvEyeRows *rows, int index)
{
    return (rows->first + index + rows->pair->picture->width) % rows->pair->picture->width;
}

static void copy_columns(RvEyeRows *rows)
{
    const float *nearness = rv_image_row(rows->pair->nearness, 0, rows->y);
    for (int done = 0, length; done < rows->count; done += length) {
        const int x = column_of(rows, done);
        length = MIN(rows->count - done, rows->pair->picture->width - x);
        memcpy(rows->pixels + RV_ROW_MARGIN + done, rows->whole + RV_ROW_MARGIN + x, length * sizeof(RvRgba));
        memcpy(rows->nearness + done, nearness + x, length * sizeof(float));
    }
}

/* The plate's row, with its ends going on round the ring. */
static const RvPlateRow *wrap_plate(const RvEyeRows *rows)
{
    const RvPlateRow *flat = &rows->plate, *ring = &rows->ring_plate;
    for (int i = 0; i < rows->count; i++) {
        const int x = column_of(rows, i);
        ring->behind[i] = flat->behind[x];
        ring->near[i] = flat->near[x];
        ring->far[i] = flat->far[x];
        ring->clear[i] = flat->clear[x];
        ring->origin[i] = flat->origin[x];
    }
    return ring;
}

static gboolean is_in_bar(const RvRig *rig, int y)
{
    return y < rig->place.y || y >= rig->place.y + rig->place.height;
}

static void read_row(RvEyeRows *rows, int y)
{
    const RvStereoPair *pair = rows->pair;
    rows->y = y;
    rv_picture_read_row(pair->picture, y, (float *)(rows->whole + RV_ROW_MARGIN));
    if (is_in_bar(&pair->rig, y))
        return;
    if (rows->pixels)
        copy_columns(rows);
    RvRgba *pixels = (rows->pixels ? rows->pixels : rows->whole) + RV_ROW_MARGIN;
    rv_row_extend(pixels, rows->count);
    rows->source =
        (RvSourceRow){.pixels = pixels,
                      .nearness = rows->pixels ? rows->nearness : rv_image_row(pair->nearness, 0, y),
                      .width = rows->count,
                      .is_linear = pair->picture->format->transfer == RV_TRANSFER_LINEAR,
                      .is_opaque = !pair->picture->has_alpha};
    if (!pair->plate)
        return;
    if (rows->eased) {
        rv_plate_read_eased(pair->plate, pair->rig.place, y, rows->eased);
        rows->source.nearness = rows->eased;
    }
    rv_plate_read_row(pair->plate, pair->rgb, pair->rig.place, y, &rows->plate);
    rv_layered_row_load(rows->layers, &rows->source, pair->rig.is_sphere ? wrap_plate(rows) : &rows->plate);
}

static void warp_columns(const RvEyeRows *rows, const RvWarp *warp, const RvViewRow *view)
{
    if (rows->layers && warp->gain != 0)
        rv_layered_row_warp(rows->layers, warp, view->pixels);
    else
        rv_warp_row(rows->warper, warp, &rows->source, view);
}

static void warp_ring(const RvEyeRows *rows, const RvWarp *warp, const RvViewRow *view)
{
    const int width = rows->pair->picture->width, overlap = -rows->first;
    const RvViewRow *wide = &rows->ring;
    memset(wide->holes, 0, rows->count * sizeof(float));
    warp_columns(rows, warp, wide);
    memcpy(view->pixels, wide->pixels + overlap, width * sizeof(RvRgba));
    for (int x = 0; view->holes && x < width; x++)
        view->holes[x] = wide->holes[overlap + x];
    for (int x = 0; view->origins && x < width; x++)
        view->origins[x] = fmodf(wide->origins[overlap + x] + (float)(width - overlap), (float)width);
}

static void warp_between_bars(const RvEyeRows *rows, const RvWarp *warp, const RvViewRow *view)
{
    const RvRect place = rows->pair->rig.place;
    const int width = rows->pair->picture->width;
    const gboolean in_bar = is_in_bar(&rows->pair->rig, rows->y);
    if (in_bar || place.width < width)
        memcpy(view->pixels, rows->whole + RV_ROW_MARGIN, width * sizeof(RvRgba));
    for (int x = 0; view->origins && x < width; x++)
        view->origins[x] = (float)x;
    if (in_bar)
        return;
    const RvViewRow inside = {view->pixels + place.x, view->holes ? view->holes + place.x : NULL,
                              view->origins ? view->origins + place.x : NULL};
    warp_columns(rows, warp, &inside);
    for (int x = 0; inside.origins && x < place.width; x++)
        inside.origins[x] += (float)place.x;
}

/* In HDR, writing is as bright as paper, not as the sun. */
static float encode_ink(const RvSampleFormat *format, float srgb)
{
    if (format->transfer == RV_TRANSFER_LINEAR)
        return rv_rough_light(srgb);
    if (format->transfer == RV_TRANSFER_PQ)
        return 0.58f * srgb;
    if (format->transfer == RV_TRANSFER_HLG)
        return 0.75f * srgb;
    return srgb;
}

/* It moves by whole pixels, which keeps it crisp, and at least as far as the nearest thing can. */
static void draw_caption(const RvStereoPair *pair, const RvWarp *warp, int y, RvRgba *out)
{
    const RvPicture *caption = pair->caption;
    if (!caption || y < pair->caption_y || y >= pair->caption_y + caption->height)
        return;
    const int left =
        pair->caption_x + (int)copysignf(ceilf(fabsf(warp->gain) * (1 - warp->convergence)), warp->gain);
    for (int x = MAX(-left, 0); x < MIN(caption->width, pair->picture->width - left); x++) {
        const RvPixel pixel = rv_picture_get(caption, x, y - pair->caption_y);
        RvRgba ink = {1, 1, 1, 1};
        for (int c = 0; c < 3; c++)
            ink[c] = encode_ink(pair->picture->format, pixel.colour[c] / RV_LEVELS);
        out[left + x] += pixel.alpha / RV_LEVELS * (ink - out[left + x]);
    }
}

void rv_eye_rows_view(RvEyeRows *rows, RvEye eye, int y, const RvViewRow *view)
{
    if (y != rows->y)
        read_row(rows, y);
    const RvStereoPair *pair = rows->pair;
    const RvRig *rig = &pair->rig;
    RvWarp warp = rig->warps[eye];
    warp.gain *= rv_rig_share(rig, y, pair->picture->height);
    if (rows->ring.holes)
        warp_ring(rows, &warp, view);
    else
        warp_between_bars(rows, &warp, view);
    for (int x = 0; x < MIN(rig->window[eye], rig->place.width); x++)
        view->pixels[rig->place.x + (eye == RV_LEFT ? x : rig->place.width - 1 - x)] *= (RvRgba){0, 0, 0, 1};
    draw_caption(pair, &rig->warps[eye], y, view->pixels);
}

typedef struct {
    const RvStereoPair *pair;
    RvEye eye;
    RvImage *out;
} Tracing;

static void trace_band(const void *job, int band)
{
    const Tracing *tracing = job;
    g_autoptr(RvEyeRows) rows = rv_eye_rows_new(tracing->pair);
    g_autofree RvRgba *pixels = g_new(RvRgba, tracing->out->width);
    for (int y = band * RV_EYE_BAND; y < MIN((band + 1) * RV_EYE_BAND, tracing->out->height); y++)
        rv_eye_rows_view(rows, tracing->eye, y,
                         &(RvViewRow){pixels, rv_image_row(tracing->out, RV_EYE_HOLES, y),
                                      rv_image_row(tracing->out, RV_EYE_ORIGIN, y)});
}

RvImage *rv_eye_trace(const RvStereoPair *pair, RvEye eye)
{
    RvStereoPair bare = *pair;
    bare.plate = NULL;
    const Tracing tracing = {&bare, eye, rv_image_new_like(pair->nearness, 2)};
    rv_parallel_rows((tracing.out->height + RV_EYE_BAND - 1) / RV_EYE_BAND, trace_band, &tracing);
    return tracing.out;
}
