#include "rv-upsample.h"

#include "rv-filters.h"
#include "rv-parallel.h"

enum { TAPS = 4, MARGIN = 2 };

/* Steps in nearness, across the taps, at which the picture starts to guide and guides wholly. */
static const float gentle_step = 0.02f, steep_step = 0.05f;

typedef struct {
    const RvImage *map, *colour; /* Padded by MARGIN. */
    const RvPicture *picture;
    RvRect place;
    float scale_x, scale_y, falloff;
    RvImage *out;
} Upsampling;

/* @u and @v are the position in the padded map. */
static inline float follow_colour(const Upsampling *up, const guint8 *pixel, float u, float v)
{
    const int left = (int)u - 1, top = (int)v - 1;
    float taps[4][TAPS * TAPS];
    for (int c = 0; c < 4; c++)
        for (int j = 0; j < TAPS; j++)
            memcpy(taps[c] + j * TAPS, rv_image_row(c < 3 ? up->colour : up->map, c % 3, top + j) + left,
                   TAPS * sizeof(float));
    const float red = (float)pixel[0] / 255, green = (float)pixel[1] / 255, blue = (float)pixel[2] / 255;
    float sum = 0, total = 0;
#pragma omp simd reduction(+ : sum, total)
    for (int i = 0; i < TAPS * TAPS; i++) {
        const float apart = rv_square((float)(left + (i & 3)) - u) + rv_square((float)(top + (i >> 2)) - v);
        const float unlike =
            rv_square(taps[0][i] - red) + rv_square(taps[1][i] - green) + rv_square(taps[2][i] - blue);
        /* A heavy tail: a colour unlike all its neighbours still gets a smooth answer. */
        const float weight = rv_decay(0.9f * apart) / rv_square(rv_square(1 + unlike * up->falloff));
        sum += weight * taps[3][i];
        total += weight;
    }
    return sum / total;
}

/* For each column of the padded map, how far the taps that start one to its left make a step. */
static inline void measure_steps(const RvImage *map, int top, float *guidance)
{
    const float *rows = rv_image_row(map, 0, top);
    for (int x = 1; x < map->width - 2; x++) {
        float low = rows[x], high = low;
        for (int j = 0; j < TAPS; j++) {
            for (int i = -1; i < TAPS - 1; i++) {
                low = rv_min(low, rows[j * map->width + x + i]);
                high = rv_max(high, rows[j * map->width + x + i]);
            }
        }
        guidance[x] = rv_smoothstep(gentle_step, steep_step, high - low);
    }
}

RV_VECTORISED static void upsample_row(const void *job, int y)
{
    const Upsampling *up = job;
    const float v = ((float)y + 0.5f) * up->scale_y - 0.5f + MARGIN;
    const float *upper = rv_image_row(up->map, 0, (int)v), *lower = upper + up->map->width;
    g_autofree float *blend = g_new0(float, up->map->width);
    g_autofree float *guidance = g_new0(float, up->map->width);
    for (int x = 0; x < up->map->width; x++)
        blend[x] = rv_mix(upper[x], lower[x], v - (float)(int)v);
    if (up->falloff > 0)
        measure_steps(up->map, (int)v - 1, guidance);

    const guint8 *pixels = rv_picture_row(up->picture, up->place.y + y) + 4 * up->place.x;
    float *out = rv_image_row(up->out, 0, up->place.y + y) + up->place.x;
    for (int x = 0; x < up->place.width; x++) {
        const float u = ((float)x + 0.5f) * up->scale_x - 0.5f + MARGIN;
        const int column = (int)u;
        out[x] = rv_mix(blend[column], blend[column + 1], u - (float)column);
        if (guidance[column] > 0)
            out[x] = rv_mix(out[x], follow_colour(up, pixels + 4 * x, u, v), guidance[column]);
    }
}

void rv_upsample(const RvImage *map, const RvImage *colour, const RvPicture *picture, RvRect place,
                 float sigma_colour, RvImage *out)
{
    if (place.width <= map->width && place.height <= map->height) {
        g_autoptr(RvImage) small = rv_image_resize(map, place.width, place.height, RV_FILTER_LINEAR);
        for (int y = 0; y < place.height; y++)
            memcpy(rv_image_row(out, 0, place.y + y) + place.x, rv_image_row(small, 0, y),
                   place.width * sizeof(float));
        return;
    }
    g_autoptr(RvImage) padded_map = rv_pad(map, MARGIN, 0);
    g_autoptr(RvImage) padded_colour = rv_pad(colour, MARGIN, 0);
    const Upsampling up = {padded_map,
                           padded_colour,
                           picture,
                           place,
                           (float)map->width / (float)place.width,
                           (float)map->height / (float)place.height,
                           sigma_colour > 0 ? 0.125f / rv_square(sigma_colour) : 0,
                           out};
    rv_parallel_rows(place.height, upsample_row, &up);
}
