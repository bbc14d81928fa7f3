#include "rv-prediction.h"

#include "rv-spread.h"

/* Its square still fits a float. */
static const float largest_value = 1e18f;

const RvChoice rv_uncertainty_meanings[] = {RV_UNCERTAINTY_CHOICES, {0}};

void rv_prediction_clear(RvPrediction *prediction)
{
    g_clear_pointer(&prediction->values, rv_image_unref);
    g_clear_pointer(&prediction->uncertainty, rv_image_unref);
}

gboolean rv_prediction_read(const RvPredictionFiles *files, const RvSource *source, int frame,
                            RvPrediction *prediction, GError **error)
{
    RvStoredMap map, uncertainty;
    if (!rv_map_read_stored_frame(files->maps, source, frame, &map, error))
        return FALSE;
    rv_image_rescale(map.values, map.white, 0);
    *prediction = (RvPrediction){.values = map.values,
                                 .is_distance = rv_map_holds_distance(&map, files->holds),
                                 .zero_is_sky = map.zero_is_sky,
                                 .uncertainty_is = files->uncertainty_is};
    if (!files->uncertainty || !*files->uncertainty)
        return TRUE;
    if (!rv_map_read_stored_frame(files->uncertainty, source, frame, &uncertainty, error))
        return FALSE;
    /* Whole numbers count a distance's unit. In a picture of nearness, white is the whole range. */
    if (uncertainty.white > 1)
        rv_image_rescale(uncertainty.values, prediction->is_distance ? uncertainty.white : map.white, 0);
    prediction->uncertainty = uncertainty.values;
    return TRUE;
}

static void forget_unusable(RvImage *map)
{
    for (gsize i = 0; i < rv_image_area(map); i++)
        if (!(fabsf(map->data[i]) < largest_value))
            map->data[i] = NAN;
}

RvImage *rv_prediction_nearness(const RvPrediction *prediction)
{
    RvImage *nearness = rv_image_copy(prediction->values);
    if (prediction->is_distance)
        rv_distance_to_nearness(nearness, prediction->zero_is_sky);
    for (gsize i = 0; i < rv_image_area(nearness); i++)
        if (isnan(prediction->values->data[i]))
            nearness->data[i] = NAN;
    forget_unusable(nearness);
    return nearness;
}

static float largest_of(const RvImage *map)
{
    float largest = -INFINITY;
    for (gsize i = 0; i < rv_image_area(map); i++)
        if (isfinite(map->data[i]))
            largest = rv_max(largest, map->data[i]);
    return isfinite(largest) ? largest : 0;
}

static float deviation_of(float value, RvUncertaintyIs meaning)
{
    switch (meaning) {
    case RV_TWICE_DEVIATION:
        return value / 2;
    case RV_VARIANCE:
        return sqrtf(value);
    case RV_LOG_VARIANCE:
        return expf(value / 2);
    default:
        return value;
    }
}

typedef struct {
    float confidence;
    guint pixel;
} Rank;

static int compare_surest_first(const void *a, const void *b)
{
    const float first = ((const Rank *)a)->confidence, second = ((const Rank *)b)->confidence;
    return (first < second) - (first > second);
}

/* Each becomes the share of the pixels that are surer, so that no outlier squeezes the rest. */
static void rank_confidences(RvImage *map)
{
    g_autofree Rank *ranks = g_new(Rank, rv_image_area(map));
    gsize count = 0;
    for (guint i = 0; i < rv_image_area(map); i++)
        if (!isnan(map->data[i]))
            ranks[count++] = (Rank){map->data[i], i};
    qsort(ranks, count, sizeof *ranks, compare_surest_first);
    gsize surer = 0;
    for (gsize i = 0; i < count; i++) {
        if (ranks[i].confidence < ranks[surer].confidence)
            surer = i;
        map->data[ranks[i].pixel] = (float)surer / (float)count;
    }
}

RvImage *rv_prediction_deviation(const RvPrediction *prediction, const RvImage *nearness)
{
    if (!prediction->uncertainty)
        return NULL;
    RvImage *deviation = rv_image_copy(prediction->uncertainty);
    if (prediction->uncertainty_is == RV_CONFIDENCE)
        rank_confidences(deviation);
    for (gsize i = 0; i < rv_image_area(deviation); i++) {
        const float value = deviation_of(deviation->data[i], prediction->uncertainty_is);
        deviation->data[i] = value >= 0 ? value : NAN;
    }
    forget_unusable(deviation);
    if (deviation->width != nearness->width || deviation->height != nearness->height)
        rv_image_replace(&deviation, rv_resize_known(deviation, nearness->width, nearness->height));
    if (!prediction->is_distance || prediction->uncertainty_is == RV_CONFIDENCE)
        return deviation;
    /* The slope of 1 / distance. */
    for (gsize i = 0; i < rv_image_area(deviation); i++)
        deviation->data[i] = deviation->data[i] * nearness->data[i] * nearness->data[i];
    forget_unusable(deviation);
    return deviation;
}

void rv_distrust_unknown(RvImage *deviation)
{
    const float largest = largest_of(deviation);
    for (gsize i = 0; i < rv_image_area(deviation); i++)
        if (isnan(deviation->data[i]))
            deviation->data[i] = largest;
}
