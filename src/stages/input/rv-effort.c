#include "rv-effort.h"

#include "rv-limits.h"
#include "rv-stages.h"

static RvEffort effort_of(const RvSettings *settings, const RvStage *working)
{
    g_assert(working->class == &rv_working_class);
    return (RvEffort)rv_settings_number(settings, rv_setting_of(working, "effort"));
}

void rv_effort_constrain(const RvStage *working, const RvSource *source G_GNUC_UNUSED, RvSettings *settings)
{
    const RvEffort effort = effort_of(settings, working);
    if (effort == RV_EFFORT_DRAFT)
        rv_settings_limit(settings, RV_LIMITS_DRAFT);
    else if (effort == RV_EFFORT_BEST)
        rv_settings_limit(settings, RV_LIMITS_BEST);
}

gboolean rv_effort_is_draft(const RvStep *working)
{
    return effort_of(working->plan->settings, working->stage) == RV_EFFORT_DRAFT;
}

gboolean rv_effort_is_best(const RvStep *working)
{
    return effort_of(working->plan->settings, working->stage) == RV_EFFORT_BEST;
}

gboolean rv_check_best_effort(const RvStep *working, GError **error)
{
    return rv_effort_is_best(working) || rv_fail(error, RV_ERROR_ABSENT, _("Only at the best effort"));
}
