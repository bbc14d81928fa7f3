#include "rv-effort.h"

#include "rv-stages.h"
#include "rv-warp.h"

typedef struct {
    const char *name;
    double low, high;
} Limit;

static const Limit draft_limits[] = {
    {"overlays.detect", FALSE, FALSE},
    {"working.megapixels", 0, 0.045},
    {"luma.megapixels", 0, 0.02},
    {"features.patches", 0, 220},
    {"shots.interval", 18, INFINITY},
    {"shots.failure", 12, 100},
    {"settled.smoothing", 0, 1},
    {"settled.window", 0, 2},
    {"steady.recover", FALSE, FALSE},
    {"depth.edge-tolerance", 0, 0},
    {"stereo.fill", RV_FILL_BLEND, INFINITY},
    {0},
};
static const Limit standard_limits[] = {{0}};
static const Limit best_limits[] = {{"working.megapixels", 0.6, INFINITY}, {0}};

static RvEffort effort_of(const RvSettings *settings, const RvStage *working)
{
    g_assert(working->class == &rv_working_class);
    return (RvEffort)rv_settings_number(settings,
                                        (RvSetting){working, rv_stage_find_parameter(working, "effort")});
}

void rv_effort_constrain(const RvStage *working, const RvSource *source G_GNUC_UNUSED, RvSettings *settings)
{
    static const Limit *const limits[] = {draft_limits, standard_limits, best_limits};
    for (const Limit *limit = limits[effort_of(settings, working)]; limit->name; limit++) {
        const RvSetting setting = rv_setting_find(rv_settings_pipeline(settings), limit->name, NULL);
        rv_settings_set_number(settings, setting,
                               CLAMP(rv_settings_number(settings, setting), limit->low, limit->high));
    }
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
