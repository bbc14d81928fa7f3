#include "rv-other-model.h"

#include "rv-extra-pass.h"
#include "rv-plan.h"
#include "rv-resample.h"
#include "rv-spread.h"
#include "rv-statistics.h"

static const float largest_value = 1e18f, nearest_share = 0.002f;

RvImage *rv_ask_model(const RvRun *run, const RvDepthModel *model, const RvImage *view, RvImage **uncertainty,
                      GError **error)
{
    RvKey key = rv_key_for_work("model's answer", NULL);
    rv_graph_key(&model->graph, &key, NULL);
    rv_key_add_number(&key, model->input);
    rv_key_add_number(&key, uncertainty != NULL);
    rv_key_add_view(&key, view);
    g_autoptr(RvResult) result = rv_run_recall_stored(run, key, NULL, RV_KEEP_BRIEFLY_AND_ON_DISK);
    if (!result) {
        result = rv_result_new(uncertainty ? 2 : 1);
        result->images[0] = rv_depth_model_run(model, view, uncertainty ? &result->images[1] : NULL, error);
        if (!result->images[0])
            return NULL;
        result = rv_run_remember(run, key, result, RV_KEEP_BRIEFLY_AND_ON_DISK, error);
    }
    if (result && uncertainty)
        *uncertainty = rv_image_ref(result->images[1]);
    return result ? rv_image_ref(result->images[0]) : NULL;
}

/* Distances whose nearest stay well above 0 are taken to be true ones. Others have been shifted, and are only
 * flipped. The far end has no weight, since a sky may lie at any distance. */
static gboolean has_true_zero(const RvImage *map)
{
    const float nearest = rv_quantile(map->data, rv_image_area(map), nearest_share);
    return nearest > 0 && nearest > 0.03f * rv_quantile(map->data, rv_image_area(map), 0.2f);
}

static void invert(RvImage *map)
{
    const gsize area = rv_image_area(map);
    const float nearest = rv_quantile(map->data, area, nearest_share);
    const gboolean is_true = has_true_zero(map);
    for (gsize i = 0; i < area; i++)
        map->data[i] = is_true ? 1 / rv_max(map->data[i], nearest) : -map->data[i];
}

RvImage *rv_answer_as_nearness(const RvImage *answer, gboolean is_distance)
{
    RvImage *map = rv_image_copy(answer);
    /* A distance may be infinite, and a nearness may not. */
    for (gsize i = 0; i < rv_image_area(map); i++)
        if (fabsf(map->data[i]) >= largest_value)
            map->data[i] = is_distance ? copysignf(largest_value, map->data[i]) : NAN;
    rv_fill_unknown(map, 0);
    if (is_distance)
        invert(map);
    return map;
}

RvUncertaintyIs rv_uncertainty_by_name(const char *output)
{
    g_autofree char *name = g_ascii_strdown(output, -1);
    if (strstr(name, "conf"))
        return RV_CONFIDENCE;
    if (strstr(name, "var"))
        return strstr(name, "log") ? RV_LOG_VARIANCE : RV_VARIANCE;
    return RV_DEVIATION;
}

RvImage *rv_answer_deviation(const RvPrediction *answer, const RvImage *nearness)
{
    /* Distances that were only flipped keep their deviation. */
    RvPrediction read = *answer;
    read.is_distance = answer->is_distance && has_true_zero(answer->values);
    RvImage *deviation = rv_prediction_deviation(&read, nearness);
    rv_distrust_unknown(deviation);
    return deviation;
}

static double agreement(const RvImage *answer, gboolean is_distance, const RvImage *nearness)
{
    g_autoptr(RvImage) own = rv_answer_as_nearness(answer, is_distance);
    g_autoptr(RvImage) fitted = rv_image_resize_like(own, nearness);
    return rv_correlation(fitted->data, nearness->data, rv_image_area(nearness));
}

gboolean rv_answer_seems_distance(const RvImage *answer, const RvImage *nearness)
{
    return agreement(answer, FALSE, nearness) < 0 && agreement(answer, TRUE, nearness) > 0.3;
}
