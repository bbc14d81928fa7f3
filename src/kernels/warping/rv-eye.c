#include "rv-eye.h"

#include "rv-layered-warp.h"
#include "rv-parallel.h"

float rv_rig_share(const RvRig *rig, int y, int height)
{
    return rig->is_sphere ? rv_max(sinf(RV_PI * (float)y / (float)MAX(height - 1, 1)), 0) : 1;
}

/* The columns of the picture that are warped as one row. Those of a ring go on past both of its ends. */
typedef struct {
    int first, count;
} Columns;

static void read_columns(const RvStereoPair *pair, Columns columns, int y, RvRgba *pixels, float *nearness)
{
    const int width = pair->picture->width;
    for (int done = 0, length; done < columns.count; done += length) {
        const int x = (columns.first + done + width) % width;
        length = MIN(columns.count - done, width - x);
        rv_samples_unpack(pair->picture->format, rv_picture_at(pair->picture, x, y), length,
                          (float *)(pixels + done));
        memcpy(nearness + done, rv_image_row(pair->nearness, 0, y) + x, length * sizeof(float));
    }
    rv_row_extend(pixels, columns.count);
}

/* The plate's row, with its ends going on round the ring. */
static RvPlateRow wrap_plate(const RvStereoPair *pair, const RvPlateRow *flat, Columns columns)
{
    RvPlateRow ring = rv_plate_row_new(pair->plate, columns.count);
    for (int i = 0; i < columns.count; i++) {
        const int x = (columns.first + i + pair->picture->width) % pair->picture->width;
        if (!flat->origin[x])
            continue;
        ring.behind[i] = flat->behind[x];
        ring.near[i] = flat->near[x];
        ring.far[i] = flat->far[x];
        ring.clear[i] = flat->clear[x];
        ring.origin[i] = flat->origin[x];
    }
    return ring;
}

static void warp_with_plate(const RvStereoPair *pair, const RvWarp *warp, const RvSourceRow *source,
                            Columns columns, int y, RvRgba *out)
{
    g_auto(RvPlateRow) plate = rv_plate_row_new(pair->plate, pair->rig.place.width);
    rv_plate_read_row(pair->plate, pair->picture, pair->rig.place, y, &plate);
    if (pair->rig.is_sphere) {
        g_auto(RvPlateRow) ring = wrap_plate(pair, &plate, columns);
        rv_warp_layers(warp, source, &ring, out);
    } else {
        rv_warp_layers(warp, source, &plate, out);
    }
}

static void warp_columns(const RvStereoPair *pair, const RvWarp *warp, Columns columns, int y,
                         const RvViewRow *view)
{
    g_autofree RvRgba *padded = g_new(RvRgba, columns.count + 2 * RV_ROW_MARGIN);
    g_autofree float *nearness = g_new(float, columns.count);
    read_columns(pair, columns, y, padded + RV_ROW_MARGIN, nearness);
    const RvSourceRow source = {.pixels = padded + RV_ROW_MARGIN,
                                .nearness = nearness,
                                .width = columns.count,
                                .is_linear = pair->picture->format->transfer == RV_TRANSFER_LINEAR};
    if (pair->plate && warp->gain != 0)
        warp_with_plate(pair, warp, &source, columns, y, view->pixels);
    else
        rv_warp_row(warp, &source, view);
}

static void warp_ring(const RvStereoPair *pair, const RvWarp *warp, int y, const RvViewRow *view)
{
    const int width = pair->picture->width, overlap = MIN(2 * (int)fabsf(warp->gain) + 16, width);
    const Columns columns = {-overlap, width + 2 * overlap};
    g_autofree RvRgba *pixels = g_new(RvRgba, columns.count);
    g_autofree float *floats = g_new0(float, 2 * (gsize)columns.count);
    const RvViewRow wide = {pixels, floats, floats + columns.count};
    warp_columns(pair, warp, columns, y, &wide);
    memcpy(view->pixels, pixels + overlap, width * sizeof *pixels);
    for (int x = 0; view->holes && x < width; x++)
        view->holes[x] = wide.holes[overlap + x];
    for (int x = 0; view->origins && x < width; x++)
        view->origins[x] = fmodf(wide.origins[overlap + x] + (float)(width - overlap), (float)width);
}

static void warp_between_bars(const RvStereoPair *pair, const RvWarp *warp, int y, const RvViewRow *view)
{
    const RvRect place = pair->rig.place;
    const gboolean in_bar = y < place.y || y >= place.y + place.height;
    if (in_bar || place.width < pair->picture->width)
        rv_samples_unpack(pair->picture->format, rv_picture_at(pair->picture, 0, y), pair->picture->width,
                          (float *)view->pixels);
    for (int x = 0; view->origins && x < pair->picture->width; x++)
        view->origins[x] = (float)x;
    if (in_bar)
        return;
    const RvViewRow inside = {view->pixels + place.x, view->holes ? view->holes + place.x : NULL,
                              view->origins ? view->origins + place.x : NULL};
    warp_columns(pair, warp, (Columns){place.x, place.width}, y, &inside);
    for (int x = 0; inside.origins && x < place.width; x++)
        inside.origins[x] += (float)place.x;
}

/* In HDR, writing is as bright as paper, not as the sun. */
static float encode_ink(const RvSampleFormat *format, float srgb)
{
    return format->transfer == RV_TRANSFER_LINEAR ? rv_rough_light(srgb)
           : format->transfer == RV_TRANSFER_PQ   ? 0.58f * srgb
           : format->transfer == RV_TRANSFER_HLG  ? 0.75f * srgb
                                                  : srgb;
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

void rv_eye_row(const RvStereoPair *pair, RvEye eye, int y, const RvViewRow *view)
{
    const RvRig *rig = &pair->rig;
    RvWarp warp = rig->warps[eye];
    warp.gain *= rv_rig_share(rig, y, pair->picture->height);
    if (rig->is_sphere)
        warp_ring(pair, &warp, y, view);
    else
        warp_between_bars(pair, &warp, y, view);
    for (int x = 0; x < MIN(rig->window[eye], rig->place.width); x++)
        view->pixels[rig->place.x + (eye == RV_LEFT ? x : rig->place.width - 1 - x)] *= (RvRgba){0, 0, 0, 1};
    draw_caption(pair, &rig->warps[eye], y, view->pixels);
}

typedef struct {
    const RvStereoPair *pair;
    RvEye eye;
    RvImage *out;
} Tracing;

static void trace_row(const void *job, int y)
{
    const Tracing *tracing = job;
    g_autofree RvRgba *pixels = g_new(RvRgba, tracing->out->width);
    rv_eye_row(tracing->pair, tracing->eye, y,
               &(RvViewRow){pixels, rv_image_row(tracing->out, RV_EYE_HOLES, y),
                            rv_image_row(tracing->out, RV_EYE_ORIGIN, y)});
}

RvImage *rv_eye_trace(const RvStereoPair *pair, RvEye eye)
{
    RvStereoPair bare = *pair;
    bare.plate = NULL;
    const Tracing tracing = {&bare, eye, rv_image_new_like(pair->nearness, 2)};
    rv_parallel_rows(tracing.out->height, trace_row, &tracing);
    return tracing.out;
}
