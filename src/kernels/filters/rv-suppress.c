#include "rv-suppress.h"

#include "rv-filters.h"
#include "rv-parallel.h"

enum { MOST_LANES = 16, GROUP = 3 };

typedef struct {
    const RvImage *padded; /* The luminance, then each cue's nearness and posterior. */
    int radius;
    float space_falloff, luminance_falloff;
    const RvSuppressedCue *cues;
    int n_cues;
} Suppression;

#define LANES 8
#define TARGET RV_VECTORISED
#include "rv-suppress-row.inc"

#ifdef __x86_64__
#define LANES 16
#define TARGET __attribute__((target("avx512f,fma")))
#include "rv-suppress-row.inc" /* NOLINT(readability-duplicate-include) */
#endif

static RvRowFunc choose_row_function(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
        return suppress_row_16;
#endif
    return suppress_row_8;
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
        g_autoptr(RvImage) padded = rv_image_new(luminance->width + 2 * radius + MOST_LANES,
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
        rv_parallel_rows(luminance->height, choose_row_function(),
                         &(Suppression){.padded = padded,
                                        .radius = radius,
                                        .space_falloff = half / rv_square(rv_max(sigma_space, 0.05f)),
                                        .luminance_falloff = half / rv_square(sigma_luminance),
                                        .cues = cues,
                                        .n_cues = count});
    }
}
