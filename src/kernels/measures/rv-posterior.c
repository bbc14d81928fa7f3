#include "rv-posterior.h"

#include "rv-parallel.h"
#include "rv-statistics.h"

void rv_posterior_curve(float measured, int lowest, float probability[256])
{
    float sum = 0;
    for (int depth = 0; depth < 256; depth++) {
        probability[depth] =
            depth < lowest ? 0 : expf(-0.5f * rv_square(measured / (float)depth)) / (float)depth;
        sum += probability[depth];
    }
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

/* The posterior depends on αM alone, so one small table serves every pixel. */
typedef struct {
    float posterior[257], variance[257];
} Table;

static const Table *table_for(int lowest)
{
    static Table tables[256];
    static GMutex lock;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    Table *table = &tables[lowest];
    for (int level = 0; table->posterior[256] == 0; level++) {
        float probability[256];
        rv_posterior_curve((float)MIN(level, 255), lowest, probability);
        table->variance[level] = variance_of(probability);
        table->posterior[level] = probability[CLAMP(level, lowest, 255)];
    }
    return table;
}

typedef struct {
    const RvImage *measurement;
    const Table *table;
    float top;
    RvEstimate out;
} Estimating;

RV_VECTORISED static void estimate_row(const void *job, int y)
{
    const Estimating *e = job;
    const float *measured = rv_image_row(e->measurement, 0, y);
    const float *posteriors = e->table->posterior;
    const float *variances = e->table->variance;
    const float top = e->top;
    float *nearness = rv_image_row(e->out.nearness, 0, y);
    float *posterior = rv_image_row(e->out.posterior, 0, y);
    float *variance = rv_image_row(e->out.variance, 0, y);
    const int width = e->measurement->width;
#pragma omp simd
    for (int x = 0; x < width; x++)
        nearness[x] = rv_clamp(measured[x] / top, 0, 1);
#pragma omp simd
    for (int x = 0; x < width; x++) {
        const int level = (int)(nearness[x] * RV_LEVELS);
        posterior[x] =
            rv_mix(posteriors[level], posteriors[level + 1], nearness[x] * RV_LEVELS - (float)level);
        variance[x] = rv_mix(variances[level], variances[level + 1], nearness[x] * RV_LEVELS - (float)level);
    }
}

RvEstimate rv_estimate_from_measurement(const RvImage *measurement, const RvScaling *scaling)
{
    const Estimating estimating = {
        .measurement = measurement,
        .table = table_for(scaling->lowest),
        .top = rv_max(rv_quantile(measurement->data, rv_image_area(measurement), scaling->percentile / 100),
                      scaling->floor),
        .out = {rv_image_new_like(measurement, 1), rv_image_new_like(measurement, 1),
                rv_image_new_like(measurement, 1)}};
    rv_parallel_rows(measurement->height, estimate_row, &estimating);
    return estimating.out;
}
