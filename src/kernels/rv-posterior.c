#include "rv-posterior.h"

#include "rv-statistics.h"

void rv_posterior_curve(float measured, int lowest, float probability[256])
{
    float sum = 0;
    for (int depth = 0; depth < 256; depth++)
        sum += probability[depth] =
            depth < lowest ? 0 : expf(-0.5f * rv_square(measured / (float)depth)) / (float)depth;
    for (int depth = 0; depth < 256; depth++)
        probability[depth] /= sum;
}

static float variance_of(const float probability[256])
{
    double mean = 0, square = 0;
    for (int depth = 0; depth < 256; depth++) {
        mean += (double)probability[depth] * depth;
        square += (double)probability[depth] * depth * depth;
    }
    return (float)(square - mean * mean);
}

RvEstimate rv_estimate_from_measurement(const RvImage *measurement, const RvScaling *scaling)
{
    /* The posterior depends on αM alone, so one small table serves every pixel. */
    g_autoptr(RvImage) table = rv_image_new(256, 1, 2);
    for (int level = 0; level < 256; level++) {
        float probability[256];
        rv_posterior_curve((float)level, scaling->lowest, probability);
        rv_image_plane(table, 0)[level] = probability[MAX(level, scaling->lowest)];
        rv_image_plane(table, 1)[level] = variance_of(probability);
    }

    const gsize area = rv_image_area(measurement);
    const float top = rv_max(rv_quantile(measurement->data, area, scaling->percentile / 100), scaling->floor);
    const RvEstimate estimate = {rv_image_new_like(measurement, 1), rv_image_new_like(measurement, 1),
                                 rv_image_new_like(measurement, 1)};
    for (gsize i = 0; i < area; i++) {
        const float nearness = rv_clamp(measurement->data[i] / top, 0, 1);
        estimate.nearness->data[i] = nearness;
        estimate.posterior->data[i] = rv_image_sample(table, 0, nearness * RV_LEVELS, 0);
        estimate.variance->data[i] = rv_image_sample(table, 1, nearness * RV_LEVELS, 0);
    }
    return estimate;
}
