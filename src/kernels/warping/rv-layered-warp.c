#include "rv-layered-warp.h"

/* The near side goes on for this many pixels past the plate, so that no gap can open between the two layers.
 */
enum { OVERLAP = 3 };

/* In nearness: the ground hides only what is behind it by more than rounding and slope explain. */
static const float leeway = 0.012f;

typedef struct {
    const RvWarp *warp;
    const RvSourceRow *source;
    const RvPlateRow *plate;
    const float *ground; /* By pixel of the view: the nearness of what is seen of it. */
    RvRgba *out;
} Laying;

static inline RvRgba to_light(const Laying *l, RvRgba pixel)
{
    for (int c = 0; c < 4 && !l->source->is_linear; c++)
        pixel[c] = rv_rough_light(pixel[c]);
    return pixel;
}

static inline RvRgba from_light(const Laying *l, RvRgba light)
{
    for (int c = 0; c < 4 && !l->source->is_linear; c++)
        light[c] = rv_rough_encoded(light[c]);
    return light;
}

static inline float clear_at(const Laying *l, int x)
{
    return l->plate->origin[x] ? l->plate->clear[x] : 0;
}

static inline float nearness_at(const Laying *l, int x)
{
    return l->plate->origin[x] ? rv_max(l->source->nearness[x], l->plate->near[x]) : l->source->nearness[x];
}

static inline float target_of(const Laying *l, int x)
{
    return (float)x + l->warp->gain * (nearness_at(l, x) - l->warp->convergence);
}

/* The near side's light alone: the pixel without what showed through it. */
static inline RvRgba own_light(const Laying *l, int x)
{
    const RvRgba whole = to_light(l, l->source->pixels[x]);
    const float clear = clear_at(l, x);
    return clear > 0 ? whole - clear * to_light(l, l->plate->behind[x]) : whole;
}

/* A step within the near side is stretched over, or the plate would show through the crack. */
static inline gboolean is_one_thing(const Laying *l, int x, int other)
{
    return (l->plate->origin[x] || l->plate->origin[other]) && clear_at(l, x) < 0.95f &&
           clear_at(l, other) < 0.95f;
}

/* Half the way to where its neighbour lands, or half a pixel at a tear. @neighbour becomes @x itself there.
 */
static inline float reach_towards(const Laying *l, int x, int *neighbour)
{
    const float side = (float)(*neighbour - x);
    const float length = *neighbour >= 0 && *neighbour < l->source->width
                             ? side * (target_of(l, *neighbour) - target_of(l, x))
                             : 0;
    if (length > 0 && (length < 2.5f || is_one_thing(l, x, *neighbour)))
        return length / 2;
    *neighbour = x;
    return 0.5f;
}

static inline void lay_pixel(const Laying *l, int x)
{
    int before = x - 1, after = x + 1;
    const float nearness = nearness_at(l, x), centre = target_of(l, x);
    const float back = reach_towards(l, x, &before), on = reach_towards(l, x, &after);
    for (int to = MAX((int)ceilf(centre - back), 0); (float)to < centre + on && to < l->source->width; to++) {
        if (nearness < l->ground[to] - leeway)
            continue;
        const gboolean is_before = (float)to < centre;
        const int other = is_before ? before : after;
        const float share = fabsf((float)to - centre) / (2 * (is_before ? back : on));
        const float clear = rv_mix(clear_at(l, x), clear_at(l, other), share),
                    place = (float)x + share * (float)(other - x);
        if (clear == 0) {
            rv_sample_row(l->source->pixels, l->source->width, &place, 1, l->source->is_linear, l->out + to);
        } else if (clear < 1) {
            const RvRgba own = own_light(l, x);
            l->out[to] =
                from_light(l, own + share * (own_light(l, other) - own) + clear * to_light(l, l->out[to]));
        }
    }
}

/* Whether the pixel has any of a near side, or borders on one that has. */
static inline gboolean is_laid(const Laying *l, int x)
{
    const int last = l->source->width - 1;
    if (l->plate->origin[x])
        return l->plate->clear[x] < 1 ||
               (l->plate->origin[MAX(x - 1, 0)] && l->plate->clear[MAX(x - 1, 0)] < 1) ||
               (l->plate->origin[MIN(x + 1, last)] && l->plate->clear[MIN(x + 1, last)] < 1);
    for (int i = -OVERLAP; i <= OVERLAP; i += 1 + (i == -1)) {
        const int other = rv_clamp_index(x + i, l->source->width);
        if (l->plate->origin[other] && l->plate->clear[other] == 0)
            return l->source->pixels[x][3] > 0;
    }
    return FALSE;
}

/* Of all that lands on one pixel, the nearer has come from further against the shift. So in this order it is
 * laid last. */
RV_VECTORISED static void lay_near_sides(const Laying *l)
{
    const int width = l->source->width, step = l->warp->gain > 0 ? -1 : 1;
    const guint8 *origin = l->plate->origin;
    g_autofree guint8 *is_close = g_new0(guint8, width);
#pragma omp simd
    for (int x = OVERLAP; x < width - OVERLAP; x++)
        is_close[x] = origin[x - OVERLAP] | origin[x] | origin[x + OVERLAP];
    for (int x = step > 0 ? 0 : width - 1; x >= 0 && x < width; x += step)
        if ((is_close[x] || origin[x]) && is_laid(l, x))
            lay_pixel(l, x);
}

void rv_warp_layers(const RvWarp *warp, const RvSourceRow *source, const RvPlateRow *plate, RvRgba *out)
{
    const int width = source->width,
              margin = plate->origin[-plate->margin] && plate->origin[width + plate->margin - 1]
                           ? plate->margin
                           : 0;
    const int wide = width + 2 * margin;
    g_autofree RvRgba *room = g_new(RvRgba, 2 * ((gsize)wide + RV_ROW_MARGIN));
    g_autofree float *nearness = g_new(float, 2 * (gsize)wide);
    RvRgba *pixels = room + RV_ROW_MARGIN, *view = pixels + wide + RV_ROW_MARGIN;
    memcpy(pixels + margin, source->pixels, width * sizeof *pixels);
    memcpy(nearness + margin, source->nearness, width * sizeof *nearness);
    for (int x = -margin; x < width + margin; x++) {
        const gboolean is_inside = x >= 0 && x < width;
        if (!plate->origin[x] && is_inside)
            continue;
        const float own = source->nearness[rv_clamp_index(x, width)];
        pixels[margin + x] = plate->origin[x] ? plate->behind[x] : source->pixels[rv_clamp_index(x, width)];
        nearness[margin + x] = is_inside ? rv_min(own, plate->far[x]) : own;
    }
    rv_row_extend(pixels, wide);
    rv_warp_row(warp, &(RvSourceRow){pixels, nearness, wide, source->is_linear},
                &(RvViewRow){.pixels = view, .nearness = nearness + wide});
    memcpy(out, view + margin, width * sizeof *out);
    lay_near_sides(&(Laying){warp, source, plate, nearness + wide + margin, out});
}
