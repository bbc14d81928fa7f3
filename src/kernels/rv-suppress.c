#include "rv-suppress.h"

#include "rv-filters.h"
#include "rv-parallel.h"

/* The sums of this many pixels and cues stay in registers while the neighbours go by. */
enum { LANES = 8, GROUP = 3 };

typedef float Lanes __attribute__((vector_size(4 * LANES), aligned(4)));
typedef gint32 Bits __attribute__((vector_size(4 * LANES)));

typedef struct {
    const RvImage *padded; /* The luminance, then each cue's nearness and posterior. */
    int radius;
    float space_falloff, luminance_falloff;
    const RvSuppressedCue *cues;
    int n_cues;
} Suppression;

static inline __attribute__((always_inline)) void suppress_lanes(const Suppression *s, int x, int y,
                                                                 const int n_cues)
{
    const gsize area = rv_image_area(s->padded);
    const float *centre = rv_image_row(s->padded, 0, y + s->radius) + x + s->radius;
    const Lanes own = *(const Lanes *)centre;
    Lanes total = {0}, votes[GROUP] = {{0}}, voted[GROUP] = {{0}}, spread[GROUP] = {{0}};
    for (int dy = -s->radius; dy <= s->radius; dy++) {
        for (int dx = -s->radius; dx <= s->radius; dx++) {
            const float *other = centre + dy * s->padded->width + dx;
            const Lanes unlike = *(const Lanes *)other - own;
            /* rv_decay(), in powers of two. What is too small to count becomes 0. */
            const Lanes power =
                (float)(dx * dx + dy * dy) * s->space_falloff + unlike * unlike * s->luminance_falloff;
            const Bits whole = __builtin_convertvector(power + 0.5f, Bits);
            const Lanes f = __builtin_convertvector(whole, Lanes) - power;
            const Lanes similarity = RV_EXP2_NEAR_0(f) * (Lanes)(((127 - whole) & (whole < 60)) << 23);
            total += similarity;
#pragma GCC unroll 3
            for (int c = 0; c < n_cues; c++) {
                const Lanes nearness = *(const Lanes *)(other + (1 + 2 * c) * area),
                            vote = similarity * *(const Lanes *)(other + (2 + 2 * c) * area);
                const Lanes apart = nearness - *(const Lanes *)(centre + (1 + 2 * c) * area);
                votes[c] += vote;
                voted[c] += vote * nearness;
                spread[c] += similarity * apart * apart;
            }
        }
    }
#pragma GCC unroll 3
    for (int c = 0; c < n_cues; c++) {
        const Lanes suppressed = voted[c] / votes[c], variance = RV_LEVELS * RV_LEVELS * spread[c] / total;
        const gsize size = MIN(LANES, s->cues[c].variance->width - x) * sizeof(float);
        memcpy(rv_image_row(s->cues[c].suppressed, 0, y) + x, &suppressed,
               size == sizeof(Lanes) ? sizeof(Lanes) : size);
        memcpy(rv_image_row(s->cues[c].variance, 0, y) + x, &variance,
               size == sizeof(Lanes) ? sizeof(Lanes) : size);
    }
}

RV_VECTORISED static void suppress_row(const void *job, int y)
{
    const Suppression *s = job;
    for (int x = 0; x < s->cues[0].variance->width; x += LANES) {
        if (s->n_cues == GROUP)
            suppress_lanes(s, x, y, GROUP);
        else if (s->n_cues == 2)
            suppress_lanes(s, x, y, 2);
        else
            suppress_lanes(s, x, y, 1);
    }
}

static void copy_inside(RvImage *padded, int channel, const RvImage *map, int margin)
{
    for (int y = 0; y < map->height; y++)
        memcpy(rv_image_row(padded, channel, y + margin) + margin, rv_image_row(map, 0, y),
               map->width * sizeof(float));
}

void rv_suppress(const RvImage *luminance, int radius, float sigma_space, float sigma_luminance,
                 RvSuppressedCue *cues, int n_cues)
{
    for (; n_cues > 0; cues += GROUP, n_cues -= GROUP) {
        const int count = MIN(n_cues, GROUP);
        g_autoptr(RvImage) padded = rv_image_new(luminance->width + 2 * radius + LANES,
                                                 luminance->height + 2 * radius, 1 + 2 * count);
        /* Outside the picture lies a luminance that nothing is similar to. */
        rv_image_rescale(&(RvImage){padded->width, padded->height, 1, padded->data}, 0,
                         -20 * sigma_luminance);
        copy_inside(padded, 0, luminance, radius);
        for (int c = 0; c < count; c++) {
            copy_inside(padded, 1 + 2 * c, cues[c].nearness, radius);
            copy_inside(padded, 2 + 2 * c, cues[c].posterior, radius);
            cues[c].suppressed = rv_image_new_like(luminance, 1);
            cues[c].variance = rv_image_new_like(luminance, 1);
        }
        const float half = 0.5f / (float)G_LN2;
        rv_parallel_rows(luminance->height, suppress_row,
                         &(Suppression){padded, radius, half / rv_square(rv_max(sigma_space, 0.05f)),
                                        half / rv_square(sigma_luminance), cues, count});
    }
}
