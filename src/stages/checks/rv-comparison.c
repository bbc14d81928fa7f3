#include "rv-comparison.h"

#include "rv-moments.h"
#include "rv-spread.h"

/* A prediction is held within this many times the farthest true distance, so that a sky is no infinite error.
 */
static const float farthest_factor = 10;

static double find_missing(const RvImage *truth, const RvImage *nearness, const RvImage *deviation)
{
    g_autoptr(RvImage) holes = rv_image_new_like(nearness, 1);
    gboolean has_holes = FALSE;
    for (gsize i = 0; i < rv_image_area(holes); i++) {
        holes->data[i] = isnan(nearness->data[i]) || (deviation && isnan(deviation->data[i]));
        has_holes |= holes->data[i] > 0;
    }
    if (!has_holes)
        return 0;
    g_autoptr(RvImage) fitted = rv_image_fit(holes, truth);
    RvMoments sums = {0};
    for (gsize i = 0; i < rv_image_area(truth); i++)
        if (!isnan(truth->data[i]))
            rv_moments_add(&sums, fitted->data[i], 0);
    return sums.x / sums.count;
}

static float least_above(const RvImage *map, float bound)
{
    float least = INFINITY;
    for (gsize i = 0; i < rv_image_area(map); i++)
        if (map->data[i] > bound)
            least = rv_min(least, map->data[i]);
    return least;
}

static void fit(RvComparison *c)
{
    const RvImage *truth = c->truth.nearness;
    RvMoments m = {0};
    for (gsize i = 0; i < rv_image_area(truth); i++)
        if (!isnan(truth->data[i]))
            rv_moments_add(&m, c->nearness->data[i], truth->data[i]);
    const double spread = rv_deviation_from_sums(m.count, m.x, m.xx);
    const double stretch = spread > 0 ? rv_deviation_from_sums(m.count, m.y, m.yy) / spread : 0;
    /* An inverted map must not be rescued by a negative scale. */
    const double gain = stretch * fmax(rv_moments_correlation(&m), 0);
    const float farthest = least_above(truth, -INFINITY);
    for (gsize i = 0; i < rv_image_area(truth); i++)
        c->aligned->data[i] =
            rv_max((float)(gain * (c->nearness->data[i] - m.x / m.count) + m.y / m.count), farthest);
    /* Not the gain: under that, the true deviation of a noisy map would fall short of the error that the fit
     * leaves. */
    if (c->deviation && spread > 0)
        rv_image_rescale(c->deviation, (float)stretch, 0);
    c->is_ordinal |= spread == 0;
}

static void take_as_it_is(RvComparison *c, float gain)
{
    const float farthest = c->truth.kind == RV_TRUE_DISTANCE ? c->farthest : -INFINITY;
    for (gsize i = 0; i < rv_image_area(c->aligned); i++)
        c->aligned->data[i] = rv_max(gain * c->nearness->data[i], farthest);
    if (c->deviation)
        rv_image_rescale(c->deviation, gain, 0);
}

static void subtract(RvComparison *c, gboolean in_distance, gboolean is_confidence)
{
    RvMoments m = {0};
    for (gsize i = 0; i < rv_image_area(c->error); i++) {
        float real = c->truth.nearness->data[i], guess = c->aligned->data[i];
        if (in_distance) {
            real = 1 / real;
            guess = 1 / guess;
            if (c->deviation && !is_confidence)
                c->deviation->data[i] = c->deviation->data[i] * guess * guess;
        }
        c->error->data[i] = isfinite(real) ? guess - real : NAN;
        if (isfinite(real))
            rv_moments_add(&m, real, 0);
    }
    c->spread = rv_deviation_from_sums(m.count, m.x, m.xx);
}

RvComparison rv_compare(const RvTruth *truth, const RvPrediction *prediction, double metric_scale)
{
    const RvImage *size = truth->nearness;
    g_autoptr(RvImage) nearness = rv_prediction_nearness(prediction);
    g_autoptr(RvImage) deviation = rv_prediction_deviation(prediction, nearness);
    const gboolean is_confidence = prediction->uncertainty_is == RV_CONFIDENCE;
    RvComparison c = {.truth = {rv_image_ref(size), truth->kind},
                      .aligned = rv_image_new_like(size, 1),
                      .error = rv_image_new_like(size, 1),
                      .farthest = least_above(size, 0) / farthest_factor,
                      .is_ordinal = is_confidence,
                      .missing = find_missing(size, nearness, deviation)};
    rv_fill_unknown(nearness, 0);
    c.nearness = rv_image_fit(nearness, size);
    if (deviation && deviation->width == size->width && deviation->height == size->height)
        c.deviation = rv_image_ref(deviation);
    else if (deviation)
        c.deviation = rv_resize_known(deviation, size->width, size->height);
    const gboolean is_metric = metric_scale > 0 && truth->kind != RV_TRUE_DISPARITY;
    const gboolean has_distances = truth->kind == RV_TRUE_DISTANCE;
    if (is_metric)
        take_as_it_is(&c, (float)(has_distances ? 1 / metric_scale : metric_scale));
    else
        fit(&c);
    subtract(&c, is_metric && has_distances, is_confidence);
    if (c.deviation)
        rv_distrust_unknown(c.deviation);
    return c;
}

void rv_comparison_clear(RvComparison *comparison)
{
    rv_truth_clear(&comparison->truth);
    g_clear_pointer(&comparison->nearness, rv_image_unref);
    g_clear_pointer(&comparison->aligned, rv_image_unref);
    g_clear_pointer(&comparison->error, rv_image_unref);
    g_clear_pointer(&comparison->deviation, rv_image_unref);
}

RvImage *rv_comparison_overconfidence(const RvComparison *comparison)
{
    if (!comparison->deviation || comparison->is_ordinal)
        return NULL;
    RvImage *map = rv_image_new_like(comparison->error, 1);
    for (gsize i = 0; i < rv_image_area(map); i++)
        map->data[i] = (float)(fabsf(comparison->error->data[i]) / rv_comparison_deviation_at(comparison, i));
    return map;
}
