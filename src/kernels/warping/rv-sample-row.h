/* Reading rows of RGBA floats between their pixels' centres. */
#pragma once

#include "rv-srgb.h"

/* One pixel, for arithmetic on all its channels at once. */
typedef float RvRgba __attribute__((vector_size(16), aligned(4)));

static inline RvRgba rv_rgba_min(RvRgba a, RvRgba b)
{
#pragma omp simd
    for (int c = 0; c < 4; c++)
        ((float *)&a)[c] = rv_min(((const float *)&a)[c], ((const float *)&b)[c]);
    return a;
}

static inline RvRgba rv_rgba_max(RvRgba a, RvRgba b)
{
#pragma omp simd
    for (int c = 0; c < 4; c++)
        ((float *)&a)[c] = rv_max(((const float *)&a)[c], ((const float *)&b)[c]);
    return a;
}

/* A row that is sampled must have this many more pixels before its start and after its end. */
enum { RV_ROW_MARGIN = 4 };

/* Fills those with copies of its ends. */
void rv_row_extend(RvRgba *pixels, int width);

/* A windowed sinc of eight taps, for each of this many places between two pixels. */
enum { RV_PHASES = 128 };

typedef struct {
    RvRgba weights[RV_PHASES][2 * RV_ROW_MARGIN];
} RvSampler;

/* It is made on the first call. */
const RvSampler *rv_sampler(void);

/* A place in a row, in phases. */
static inline guint rv_sample_step(float place)
{
    return (guint)(int)(place * RV_PHASES + 0.5f); // NOLINT(bugprone-incorrect-roundings): never negative.
}

/* One pixel of what rv_sample_row() gives. */
static inline RvRgba rv_sample_at(const RvSampler *sampler, const RvRgba *pixels, guint step,
                                  gboolean is_linear)
{
    typedef float FourPixels __attribute__((vector_size(64), aligned(4)));
    typedef float TwoPixels __attribute__((vector_size(32)));
    const RvRgba *nearest = pixels + step / RV_PHASES;
    const FourPixels *taps = (const FourPixels *)(nearest - RV_ROW_MARGIN + 1);
    const FourPixels *shares = (const FourPixels *)sampler->weights[step % RV_PHASES];
    const FourPixels four = taps[0] * shares[0] + taps[1] * shares[1];
    const TwoPixels sum = __builtin_shufflevector(four, four, 0, 1, 2, 3, 4, 5, 6, 7) +
                          __builtin_shufflevector(four, four, 8, 9, 10, 11, 12, 13, 14, 15);
    RvRgba value =
        __builtin_shufflevector(sum, sum, 0, 1, 2, 3) + __builtin_shufflevector(sum, sum, 4, 5, 6, 7);
    if (is_linear) {
        for (int c = 0; c < 4; c++) {
            const float low = rv_min(nearest[0][c], nearest[1][c]), leeway = 0.2f * fabsf(low);
            value[c] = rv_clamp(value[c], low - leeway, rv_max(nearest[0][c], nearest[1][c]) + leeway);
        }
    }
    return value;
}

/* rv_rough_light() and its inverse, on all four channels. */
static inline RvRgba rv_rgba_to_light(RvRgba pixel)
{
    RvRgba light;
#pragma omp simd
    for (int c = 0; c < 4; c++)
        ((float *)&light)[c] = rv_rough_light(((const float *)&pixel)[c]);
    return light;
}

static inline RvRgba rv_rgba_from_light(RvRgba light)
{
    RvRgba pixel;
#pragma omp simd
    for (int c = 0; c < 4; c++)
        ((float *)&pixel)[c] = rv_rough_encoded(((const float *)&light)[c]);
    return pixel;
}

/* Pixel x of the @count in @out is that of @pixels at @places[x], by a windowed sinc of eight taps, which
 * keeps the grain that a cubic would smooth. Whole places are copied exactly. @is_linear says that
 * neighbours may differ a thousandfold, and holds the ringing to a small part of the darker. */
void rv_sample_row(const RvRgba *pixels, int width, const float *places, int count, gboolean is_linear,
                   RvRgba *out);

/* Each of the @count pixels of @out is the low-passed middle of eight, @stride apart. Those of the first
 * start at @pixels, and of each next @step further on. */
void rv_halve_pixels(const RvRgba *pixels, gssize stride, int step, int count, RvRgba *out);

/* In place, between encoded colours and light. */
void rv_row_to_light(RvRgba *pixels, int count);
void rv_row_from_light(RvRgba *pixels, int count);
