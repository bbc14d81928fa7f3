#include "rv-other-model.h"

#include "rv-further-opinion.h"
#include "rv-plan.h"
#include "rv-resample.h"
#include "rv-spread.h"
#include "rv-statistics.h"

static const float largest_value = 1e18f;

RvImage *rv_ask_model(const RvRun *run, const RvDepthModel *model, const RvImage *view, GError **error)
{
    RvKey key = rv_key_for_work("model's answer", NULL);
    rv_graph_key(&model->graph, &key, NULL);
    rv_key_add_number(&key, model->input);
    rv_key_add_view(&key, view);
    g_autoptr(RvResult) result = rv_run_recall_stored(run, key, NULL, RV_KEEP_BRIEFLY_AND_ON_DISK);
    RvImage *answer = result ? NULL : rv_depth_model_run(model, view, error);
    if (answer) {
        result = rv_result_new(1);
        result->images[0] = answer;
        result = rv_run_remember(run, key, result, RV_KEEP_BRIEFLY_AND_ON_DISK, error);
    }
    return result ? rv_image_ref(result->images[0]) : NULL;
}

/* Distances whose nearest stay well above 0 are taken to be true ones. Others have been shifted, and are only
 * flipped. The far end has no say, since a sky may lie at any distance. */
static void invert(RvImage *map)
{
    const gsize area = rv_image_area(map);
    const float nearest = rv_quantile(map->data, area, 0.002f);
    const gboolean has_true_zero = nearest > 0 && nearest > 0.03f * rv_quantile(map->data, area, 0.2f);
    for (gsize i = 0; i < area; i++)
        map->data[i] = has_true_zero ? 1 / rv_max(map->data[i], nearest) : -map->data[i];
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
