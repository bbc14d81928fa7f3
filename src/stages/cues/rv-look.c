#include "rv-look.h"

#include "rv-effort.h"
#include "rv-network-cue.h"
#include "rv-networks.h"

gboolean rv_plan_look(RvPlanning *planning, GError **error)
{
    return g_str_equal(rv_network_choices(planning->inputs[RV_FURTHER_FIRST]).model, "builtin") ||
           rv_fail(error, RV_ERROR_ABSENT, _("Another model leads"));
}

gboolean rv_plan_best_look(RvPlanning *planning, GError **error)
{
    return rv_plan_look(planning, error) && rv_check_best_effort(planning->inputs[RV_FURTHER_COLOUR], error);
}

/* Kept by what they show, so that a slider does not run DINOv2 again. */
static RvResult *describe(const RvRun *run, const RvImage *view, int patches, GError **error)
{
    RvKey key = rv_key_for_work("look", NULL);
    rv_key_add_number(&key, (guint64)patches);
    rv_key_add_view(&key, view);
    RvResult *known = rv_run_recall(run, key);
    RvImage *features = known ? NULL : rv_features(view, patches, error);
    if (!features)
        return known;
    RvResult *result = rv_result_new(1);
    result->images[0] = features;
    return rv_run_remember(run, key, result, RV_KEEP_BRIEFLY, error);
}

RvImage *rv_take_look(const RvRun *run, const RvImage *view, float share, GError **error)
{
    const int patches =
        MAX(rv_round(share * (float)rv_image_area(run->images[RV_FURTHER_INPUTS])), RV_FEWEST_PATCHES);
    const RvHeadOptions options = rv_network_choices(run->step->inputs[RV_FURTHER_FIRST]).head;
    g_autoptr(RvResult) features = describe(run, view, patches, error);
    return features ? rv_head_depth(view, features->images[0], &options, NULL, error) : NULL;
}
