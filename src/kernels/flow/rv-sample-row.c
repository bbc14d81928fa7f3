#include "rv-sample-row.h"

#include "rv-resample.h"

#include <pthread.h>

/* Sums overshoot 0 to 255 by less than BIAS levels, so with that added they fit 16 bits without a sign. */
enum { PHASES = 256, ONE = 128, BIAS = 64, MARGIN = 2 };

typedef guint8 Bytes __attribute__((vector_size(16)));
typedef guint16 Taps __attribute__((vector_size(32)));   /* Four pixels of four channels. */
typedef guint64 Pixels __attribute__((vector_size(32))); /* The same, a pixel a lane. */

static Taps weights[PHASES];

static void fill_weights(void)
{
    for (int phase = 0; phase < PHASES; phase++) {
        /* Rounding the running sum keeps the total at ONE, so that a flat colour stays as it is. */
        float sum = 0;
        for (int tap = 0, given = 0; tap < 4; tap++) {
            sum += ONE * rv_cubic((float)phase / PHASES - (float)(tap - 1));
            for (int c = 0; c < 4; c++)
                weights[phase][4 * tap + c] = (guint16)(rv_round(sum) - given);
            given = rv_round(sum);
        }
    }
}

RV_VECTORISED void rv_sample_row(const guint8 *pixels, int width, const float *places, guint8 *out)
{
    /* ThreadSanitizer cannot see GLib's own once. */
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_weights);
    g_autofree guint8 *padded = g_malloc((gsize)4 * (width + 2 * MARGIN));
    g_autofree int *steps = g_new0(int, width + 3);
    g_autofree guint16 *sums = g_new(guint16, (gsize)4 * (width + 3));
    memcpy(padded + 4 * MARGIN, pixels, (gsize)4 * width);
    for (int i = 0; i < MARGIN; i++) {
        memcpy(padded + 4 * i, pixels, 4);
        memcpy(padded + 4 * (MARGIN + width + i), pixels + 4 * (width - 1), 4);
    }

    const int last = MIN(width - 1, G_MAXINT / PHASES);
#pragma omp simd
    for (int x = 0; x < width; x++)
        steps[x] = (int)((rv_clamp(places[x], 0, (float)last) + 0.5f / PHASES) * PHASES);
    for (int x = 0; x < width; x += 4) {
        Pixels taps[4];
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            const guint step = steps[x + i];
            Bytes bytes;
            memcpy(&bytes, padded + 4 * (step / PHASES + MARGIN - 1), sizeof bytes);
            taps[i] = (Pixels)(__builtin_convertvector(bytes, Taps) * weights[step % PHASES]);
        }
        /* Adding while transposing leaves each of the four sums in its own lane. */
        const Pixels first = (Pixels)((Taps)__builtin_shufflevector(taps[0], taps[1], 0, 4, 2, 6) +
                                      (Taps)__builtin_shufflevector(taps[0], taps[1], 1, 5, 3, 7)),
                     second = (Pixels)((Taps)__builtin_shufflevector(taps[2], taps[3], 0, 4, 2, 6) +
                                       (Taps)__builtin_shufflevector(taps[2], taps[3], 1, 5, 3, 7));
        const Pixels all = (Pixels)((Taps)__builtin_shufflevector(first, second, 0, 1, 4, 5) +
                                    (Taps)__builtin_shufflevector(first, second, 2, 3, 6, 7));
        memcpy(sums + 4 * x, &all, sizeof all);
    }
#pragma omp simd
    for (int i = 0; i < 4 * width; i++) {
        const gint16 level = (gint16)((guint16)(sums[i] + BIAS * ONE + ONE / 2) / ONE - BIAS);
        out[i] = (guint8)(level < 0 ? 0 : level > 255 ? 255 : level);
    }
}
