#include "rv-score.h"

#include "rv-resample.h"
#include "rv-statistics.h"

typedef struct {
    float distrust, error;
} Ranked;

static int compare_distrust(const void *a, const void *b)
{
    const float first = ((const Ranked *)a)->distrust, second = ((const Ranked *)b)->distrust;
    return (first > second) - (first < second);
}

/* The area under the sparsification curve. Tied pixels share their errors, so a flat map scores as chance. */
static double error_kept(Ranked *pixels, gsize count, float curve[RV_SCORE_STEPS])
{
    qsort(pixels, count, sizeof *pixels, compare_distrust);
    const gsize skipped = count / 50;
    double sum = 0, area = 0;
    for (gsize first = 0, end; first < count; first = end) {
        /* A cancelled run may bring NaN, which does not even tie with itself. */
        double tied = pixels[first].error;
        for (end = first + 1; end < count && pixels[end].distrust == pixels[first].distrust; end++)
            tied += pixels[end].error;
        for (gsize i = first; i < end; i++) {
            sum += tied / (double)(end - first);
            area += i >= skipped ? sum / (double)(i + 1) : 0;
            curve[i * RV_SCORE_STEPS / count] = (float)(sum / (double)(i + 1));
        }
    }
    return area / (double)(count - skipped);
}

static void compare_with_errors(const Ranked *sorted, gsize count, RvScore *score)
{
    for (gsize step = 0; step < RV_SCORE_STEPS; step++) {
        const gsize first = count * step / RV_SCORE_STEPS,
                    end = MAX(count * (step + 1) / RV_SCORE_STEPS, first + 1);
        double predicted = 0, found = 0;
        for (gsize i = first; i < end; i++) {
            predicted += rv_square(sorted[i].distrust);
            found += rv_square(sorted[i].error);
        }
        score->predicted[step] = (float)sqrt(predicted / (double)(end - first));
        score->found[step] = (float)sqrt(found / (double)(end - first));
    }
}

static double skill_of(Ranked *pixels, gsize count, RvScore *score)
{
    const double by_distrust = error_kept(pixels, count, score->kept);
    compare_with_errors(pixels, count, score);
    double mean = 0;
    for (gsize i = 0; i < count; i++) {
        pixels[i].distrust = pixels[i].error;
        mean += pixels[i].error / (double)count;
    }
    const double possible = mean - error_kept(pixels, count, score->oracle);
    return possible > 0 ? (mean - by_distrust) / possible : 0;
}

static double edges_of(const RvImage *truth, const RvImage *guess)
{
    const int gap = MAX(1, (int)rint(truth->width / 100.0));
    g_autofree float *true_steps = g_new(float, 2 * rv_image_area(truth));
    g_autofree float *steps = g_new(float, 2 * rv_image_area(truth));
    gsize count = 0;
    for (int down = 0; down < 2; down++) {
        const gsize reach = down ? (gsize)gap * truth->width : (gsize)gap;
        for (gsize i = 0; i + reach < rv_image_area(truth); i++) {
            true_steps[count] = truth->data[i + reach] - truth->data[i];
            steps[count] = guess->data[i + reach] - guess->data[i];
            count += !isnan(true_steps[count]) && (down || (int)(i % truth->width) + gap < truth->width);
        }
    }
    return count > 1 ? rv_correlation(steps, true_steps, count) : 0;
}

static double deviation_of(const float *values, gsize count, double mean)
{
    double sum = 0;
    for (gsize i = 0; i < count; i++)
        sum += (values[i] - mean) * (values[i] - mean);
    return sqrt(sum / (double)count);
}

gboolean rv_score(const RvImage *truth, const RvImage *nearness, const RvImage *uncertainty, RvScore *score)
{
    g_autoptr(RvImage) guess_map = rv_image_resize_like(nearness, truth);
    g_autoptr(RvImage) distrust = rv_image_resize_like(uncertainty, truth);
    g_autofree float *real = g_new(float, rv_image_area(truth));
    g_autofree float *guess = g_new(float, rv_image_area(truth));
    g_autofree Ranked *ranked = g_new(Ranked, rv_image_area(truth));
    gsize count = 0;
    double farthest = INFINITY;
    for (gsize i = 0; i < rv_image_area(truth); i++) {
        real[count] = truth->data[i];
        guess[count] = guess_map->data[i];
        /* At the 16 bits of a file, so that rounding errors do not rank pixels. */
        ranked[count].distrust = roundf(distrust->data[i] * 65535) / 65535;
        farthest = fmin(farthest, truth->data[i]);
        count += !isnan(truth->data[i]);
    }
    if (count < 2)
        return FALSE;
    *score = (RvScore){.c = rv_correlation(guess, real, count), .edges = edges_of(truth, guess_map)};
    const double real_mean = rv_mean(real, count), guess_mean = rv_mean(guess, count),
                 spread = deviation_of(guess, count, guess_mean);
    /* An inverted map must not be rescued by a negative scale. */
    const double scale = spread > 0 ? fmax(score->c, 0) * deviation_of(real, count, real_mean) / spread : 0;
    for (gsize i = 0; i < count; i++) {
        const double fitted = fmax(scale * (guess[i] - guess_mean) + real_mean, farthest),
                     ratio = fitted > 0 ? real[i] / fitted : 1;
        score->absrel += fabs(ratio - 1) / (double)count;
        score->delta1 += (ratio < 1.25 && ratio > 1 / 1.25) / (double)count;
        ranked[i].error = (float)fabs(fitted - real[i]);
    }
    score->skill = skill_of(ranked, count, score);
    const float predicted = rv_dot(score->predicted, score->predicted, RV_SCORE_STEPS);
    /* Against the truth brought to the map's mean and spread, whose mean squared error is 2 (1 − C) spread².
     */
    score->error_ratio = predicted > 0 && score->c < 1
                             ? sqrt(2 * (1 - score->c) * spread * spread * RV_SCORE_STEPS / predicted)
                             : 0;
    score->gain = (float)scale;
    score->offset = (float)(real_mean - scale * guess_mean);
    return TRUE;
}
