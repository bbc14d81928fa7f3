#include "rv-sample-row.h"

#include "rv-resample.h"

/* Sums overshoot 0 to 255 by less than BIAS levels, so with that added they fit 16 bits without a sign. */
enum { PHASES = 256, ONE = 128, BIAS = 64, MARGIN = 2 };

typedef guint8 Bytes __attribute__((vector_size(16)));
typedef guint16 Taps __attribute__((vector_size(32))); /* Four pixels of four channels. */
typedef guint16 Pair __attribute__((vector_size(16)));

static gpointer fill_weights(gpointer data)
{
    Taps *table = data;
    for (int phase = 0; phase < PHASES; phase++) {
        /* Rounding the running sum keeps the total at ONE, so that a flat colour stays as it is. */
        float sum = 0;
        for (int tap = 0, given = 0; tap < 4; tap++) {
            sum += ONE * rv_cubic((float)phase / PHASES - (float)(tap - 1));
            for (int c = 0; c < 4; c++)
                table[phase][4 * tap + c] = (guint16)(rv_round(sum) - given);
            given = rv_round(sum);
        }
    }
    return data;
}

RV_VECTORISED void rv_sample_row(const guint8 *pixels, int width, const float *places, guint8 *out)
{
    static Taps table[PHASES];
    static GOnce once = G_ONCE_INIT;
    const Taps *weights = g_once(&once, fill_weights, table);
    g_autofree guint8 *padded = g_malloc((gsize)4 * (width + 2 * MARGIN));
    g_autofree int *steps = g_new(int, width);
    g_autofree guint16 *sums = g_new(guint16, (gsize)4 * width + 4);
    memcpy(padded + 4 * MARGIN, pixels, (gsize)4 * width);
    for (int i = 0; i < MARGIN; i++) {
        memcpy(padded + 4 * i, pixels, 4);
        memcpy(padded + 4 * (MARGIN + width + i), pixels + 4 * (width - 1), 4);
    }

    const int last = MIN(width - 1, G_MAXINT / PHASES);
#pragma omp simd
    for (int x = 0; x < width; x++)
        steps[x] = (int)((rv_clamp(places[x], 0, (float)last) + 0.5f / PHASES) * PHASES);
    for (int x = 0; x < width; x++) {
        Bytes bytes;
        memcpy(&bytes, padded + 4 * ((guint)steps[x] / PHASES + MARGIN - 1), sizeof bytes);
        const Taps taps = __builtin_convertvector(bytes, Taps) * weights[(guint)steps[x] % PHASES];
        const Pair pair = __builtin_shufflevector(taps, taps, 0, 1, 2, 3, 4, 5, 6, 7) +
                          __builtin_shufflevector(taps, taps, 8, 9, 10, 11, 12, 13, 14, 15);
        const Pair sum = pair + __builtin_shufflevector(pair, pair, 4, 5, 6, 7, 0, 1, 2, 3);
        memcpy(sums + 4 * x, &sum, sizeof sum);
    }
#pragma omp simd
    for (int i = 0; i < 4 * width; i++) {
        const gint16 level = (gint16)((guint16)(sums[i] + BIAS * ONE + ONE / 2) / ONE - BIAS);
        out[i] = (guint8)(level < 0 ? 0 : level > 255 ? 255 : level);
    }
}
