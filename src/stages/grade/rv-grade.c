#include "rv-grade.h"

#include "rv-parallel.h"
#include "rv-statistics.h"

enum { BINS = RV_GRADE_BINS, BLOCK = 64 };

static float middle_of(int bin)
{
    return ((float)bin + 0.5f) / BINS;
}

static float bell(float distance, float deviation)
{
    return rv_decay(rv_square(distance / deviation) / 2);
}

/* To a mean of 1. */
static void normalise(float values[BINS])
{
    const float mean = rv_mean(values, BINS);
    for (int i = 0; i < BINS; i++)
        values[i] = mean > 0 ? values[i] / mean : 1;
}

static void blur(const float values[BINS], float deviation, float out[BINS])
{
    float kernel[BINS];
    for (int i = 0; i < BINS; i++)
        kernel[i] = bell((float)i / BINS, deviation);
    for (int i = 0; i < BINS; i++) {
        float sum = 0, total = 0;
        for (int j = 0; j < BINS; j++) {
            sum += kernel[ABS(i - j)] * values[j];
            total += kernel[ABS(i - j)];
        }
        out[i] = sum / total;
    }
    normalise(out);
}

void rv_depth_summary_add(RvDepthSummary *sum, const RvDepthSummary *part, float weight)
{
    for (int i = 0; i < BINS; i++) {
        sum->subject[i] += weight * part->subject[i];
        sum->picture[i] += weight * part->picture[i];
    }
    sum->scenery += weight * part->scenery;
    for (int side = 0; side < 2; side++)
        sum->edges[side] += weight * part->edges[side];
}

void rv_depth_summary_pull(RvDepthSummary *summary, const RvPull *pull)
{
    float object[BINS];
    for (int i = 0; i < BINS; i++)
        object[i] = bell(middle_of(i) - pull->nearness, rv_max(pull->spread, 1.0f / BINS));
    normalise(object);
    for (int i = 0; i < BINS; i++)
        summary->subject[i] = rv_mix(summary->subject[i], object[i] / BINS, pull->strength);
    summary->scenery *= 1 - pull->strength;
}

float rv_edge_nearness(const RvImage *nearness, RvRect place, RvEye side)
{
    enum { ROWS = 60 };
    const int inset = place.width / 100;
    const int x = place.x + (side == RV_LEFT ? inset : place.width - 1 - inset);
    float column[ROWS];
    for (int i = 0; i < ROWS; i++)
        column[i] = rv_image_at(nearness, 0, x, place.y + (2 * i + 1) * place.height / (2 * ROWS));
    return rv_quantile(column, ROWS, 5.0f / 6);
}

/* Of two things at different depths, the weightier is taken. Neither wins suddenly. */
static void keep_main_peak(const float histogram[BINS], float out[BINS])
{
    float smooth[BINS], sum = 0, total = 0;
    blur(histogram, 0.05f, smooth);
    for (int i = 0; i < BINS; i++) {
        sum += rv_square(smooth[i]) * middle_of(i);
        total += rv_square(smooth[i]);
    }
    for (int i = 0; i < BINS; i++)
        out[i] = histogram[i] * (bell(middle_of(i) - sum / total, 0.2f) + 1e-3f);
    normalise(out);
}

/* Of a histogram with a mean of 1. */
static float find_median(const float histogram[BINS])
{
    float rest = BINS / 2.0f;
    int bin = 0;
    while (bin < BINS - 1 && rest > histogram[bin])
        rest -= histogram[bin++];
    return ((float)bin + rv_clamp(rest / (histogram[bin] + 1e-9f), 0, 1)) / BINS;
}

/* Empty gaps get little of the range, and so does the ground before the subject, which would stand in front
 * of the screen. */
static void find_background_slopes(const float picture[BINS], float subject, float slopes[BINS])
{
    blur(picture, 0.04f, slopes);
    for (int i = 0; i < BINS; i++) {
        const float in_front = rv_clamp((middle_of(i) - subject) / 0.15f, 0, 1);
        slopes[i] = (sqrtf(slopes[i]) + 0.3f) * (1 - in_front / 2);
    }
    normalise(slopes);
}

float rv_grade_curve_make(RvGradeCurve *curve, const RvDepthSummary *summary, float roundness)
{
    enum { CAPPING_ROUNDS = 8 };
    float peak[BINS], own[BINS], slopes[BINS];
    keep_main_peak(summary->subject, peak);
    const float subject = find_median(peak);
    blur(peak, 0.04f, own);
    find_background_slopes(summary->picture, subject, slopes);
    /* Without a subject, a curve would only bend the ground. */
    const float amount = roundness * (1 - 0.7f * summary->scenery);
    for (int i = 0; i < BINS; i++)
        slopes[i] = rv_mix(rv_mix(1, slopes[i], rv_min(2 * amount, 1)), own[i], 0.8f * amount);
    /* A steep slope enlarges the noise too. */
    for (int round = 0; round < CAPPING_ROUNDS; round++) {
        for (int i = 0; i < BINS; i++)
            slopes[i] = rv_min(slopes[i], 1 + 4 * amount);
        normalise(slopes);
    }
    curve->values[0] = 0;
    for (int i = 0; i < BINS; i++)
        curve->values[i + 1] = rv_min(curve->values[i] + slopes[i] / BINS, 1);
    return subject;
}

static inline float look_up(const float *values, float nearness)
{
    const float place = rv_clamp(nearness, 0, 1) * BINS;
    const int bin = MIN((int)place, BINS - 1);
    return rv_mix(values[bin], values[bin + 1], place - (float)bin);
}

float rv_grade_curve_at(const RvGradeCurve *curve, float nearness)
{
    return look_up(curve->values, nearness);
}

typedef struct {
    const RvGradeCurve *curve;
    const RvImage *in;
    RvImage *out;
} Grading;

/* Neighbours span few of the curve's pieces, and adding those up is quicker than a look-up for each pixel. */
static inline void grade_block(const float *values, const float *in, float *out)
{
    float places[BLOCK], sums[BLOCK], lowest = BINS, highest = 0;
#pragma omp simd reduction(min : lowest) reduction(max : highest)
    for (int i = 0; i < BLOCK; i++) {
        places[i] = rv_clamp(in[i], 0, 1) * BINS;
        lowest = rv_min(lowest, places[i]);
        highest = rv_max(highest, places[i]);
    }
    const int first = (int)lowest, last = MIN((int)highest, BINS - 1);
    for (int i = 0; i < BLOCK; i++)
        sums[i] = values[first];
    for (int bin = first; bin <= last; bin++) {
        const float rise = values[bin + 1] - values[bin], start = (float)bin, end = start + 1;
#pragma omp simd
        for (int i = 0; i < BLOCK; i++)
            sums[i] += rise * (rv_min(rv_max(places[i], start), end) - start);
    }
    memcpy(out, sums, sizeof sums);
}

RV_VECTORISED static void grade_row(const void *job, int y)
{
    const Grading *grading = job;
    const float *values = grading->curve->values, *in = rv_image_row(grading->in, 0, y);
    float *out = rv_image_row(grading->out, 0, y);
    int x = 0;
    for (; x + BLOCK <= grading->in->width; x += BLOCK)
        grade_block(values, in + x, out + x);
    for (; x < grading->in->width; x++)
        out[x] = look_up(values, in[x]);
}

RvImage *rv_grade_curve_apply(const RvGradeCurve *curve, const RvImage *nearness)
{
    const Grading grading = {curve, nearness, rv_image_new_unset(nearness->width, nearness->height, 1)};
    rv_parallel_rows(nearness->height, grade_row, &grading);
    rv_image_clear_if_cancelled(grading.out);
    return grading.out;
}

float rv_grade_curve_undo(const RvGradeCurve *curve, float graded)
{
    const float *values = curve->values;
    int bin = 0;
    while (bin < RV_GRADE_BINS - 1 && values[bin + 1] < graded)
        bin++;
    const float share = (graded - values[bin]) / rv_max(values[bin + 1] - values[bin], 1e-6f);
    return ((float)bin + rv_clamp(share, 0, 1)) / RV_GRADE_BINS;
}
