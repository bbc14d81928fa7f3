#include "rv-label.h"

#include "rv-effort.h"
#include "rv-evaluate.h"
#include "rv-pipeline.h"

RvImage *rv_label_photo(const RvSettings *settings, const RvPicture *photo, GError **error)
{
    const RvSetting effort = rv_parameters()->working.effort;
    g_autoptr(RvSettings) own = rv_method_settings(
        rv_method_find(rv_settings_number(settings, effort) == RV_EFFORT_BEST ? "auto" : "network", NULL));
    rv_settings_take(own, settings, effort);
    rv_settings_set_number(own, rv_parameters()->fusion.examples, 0);
    for (RvSetting setting = {0}; rv_setting_next(rv_pipeline(), &setting);)
        if (setting.stage == rv_layers()->network.stage)
            rv_settings_take(own, settings, setting);
    g_autoptr(RvSource) source = rv_source_new_for_picture(photo);
    g_autoptr(RvPlan) plan = rv_plan_new(own, source, 0);
    g_autoptr(RvCache) cache = rv_cache_new(0);
    g_autoptr(RvResult) result =
        rv_evaluate(&(RvEvaluator){cache}, rv_plan_add(plan, rv_layers()->depth, 1e5), error);
    return result ? rv_image_ref(result->images[0]) : NULL;
}
