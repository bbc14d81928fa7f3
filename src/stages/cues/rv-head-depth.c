#include "rv-head-depth.h"

#include "rv-align.h"
#include "rv-filters.h"
#include "rv-networks.h"
#include "rv-resample.h"
#include "rv-stages.h"
#include "rv-statistics.h"

enum { SURROUNDING_CELLS = 36 };

/* The head learnt its error on the pictures that it was fitted on, and cannot know what it has never seen. */
void rv_uncertainty_by_size(const RvImage *log_error, const RvImage *sizes, float power)
{
    const gsize area = rv_image_area(log_error);
    g_autoptr(RvImage) around = rv_gaussian(sizes, rv_image_length(log_error, 2));
    const float typical = rv_mean(around->data, area), least = 0.3f * typical + 1e-9f;
    for (gsize i = 0; i < area; i++)
        log_error->data[i] += power * logf((around->data[i] + least) / (typical + least));
}

static void share_with_surroundings(const RvImage *log_error, float share)
{
    /* Blurring at full size would give the outermost pixels half the weight near the borders. */
    g_autoptr(RvImage) cells = rv_image_shrink(log_error, SURROUNDING_CELLS);
    g_autoptr(RvImage) smooth = rv_gaussian(cells, 1);
    g_autoptr(RvImage) around = rv_image_resize_like(smooth, log_error);
    for (gsize i = 0; i < rv_image_area(log_error); i++)
        log_error->data[i] = rv_mix(log_error->data[i], around->data[i], share);
}

RvImage *rv_head_depth(const RvImage *colour, const RvImage *features, const RvHeadOptions *options,
                       float *roll, GError **error)
{
    g_auto(RvHeadAnswer) answer = {0};
    if (!rv_head(features, colour, &answer, error))
        return NULL;
    const RvImage *log_error = answer.log_error;
    share_with_surroundings(log_error, options->surroundings);
    g_autoptr(RvImage) small = rv_image_resize_like(answer.nearness, log_error);
    g_autoptr(RvImage) gradient = rv_gradient(small, 0);
    g_autoptr(RvImage) slope = rv_magnitude(gradient);
    rv_uncertainty_by_size(log_error, slope, options->steepness);

    RvImage *estimate = rv_image_new_like(colour, RV_ESTIMATE_CHANNELS);
    for (int c = 0; c < RV_ESTIMATE_CHANNELS; c++) {
        g_autoptr(RvImage) map =
            rv_image_resize_like(c == RV_ESTIMATE_NEARNESS ? answer.nearness : log_error, colour);
        memcpy(rv_image_plane(estimate, c), map->data, rv_image_area(map) * sizeof(float));
    }
    if (roll)
        *roll = answer.roll;
    return estimate;
}

float rv_estimate_error(const RvImage *estimate)
{
    return expf(rv_mean(rv_image_plane(estimate, RV_ESTIMATE_LOG_ERROR), rv_image_area(estimate)));
}

/* A head predicts the scale b of a Laplace distribution, whose variance is 2b². */
RvImage *rv_estimate_variance(const RvImage *estimate, float gain)
{
    RvImage *variance = rv_image_copy_channel(estimate, RV_ESTIMATE_LOG_ERROR);
    for (gsize i = 0; i < rv_image_area(variance); i++)
        variance->data[i] =
            rv_min(2 * rv_square(RV_LEVELS * gain * expf(variance->data[i])), RV_SILENT_VARIANCE);
    return variance;
}
