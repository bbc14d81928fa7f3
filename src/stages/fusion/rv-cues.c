#include "rv-cues.h"

#include "rv-stages.h"
#include "rv-statistics.h"

/* By class, so that they serve any pipeline. */
static RvSetting setting_of(const RvSettings *settings, const RvStageClass *class, const char *id)
{
    const RvStage *stage = rv_pipeline_find_class(rv_settings_pipeline(settings), class);
    return rv_setting_of(stage, id);
}

static double number_of(const RvSettings *settings, const RvStageClass *class, const char *id)
{
    return rv_settings_number(settings, setting_of(settings, class, id));
}

static gboolean is_calibrated(const RvSettings *settings)
{
    return number_of(settings, &rv_fusion_class, "rule") == RV_RULE_CALIBRATED;
}

gboolean rv_cue_is_on(const RvSettings *settings, const RvStage *cue)
{
    const char *family = cue->class->family ? cue->class->family : cue->id;
    if (is_calibrated(settings) && (number_of(settings, &rv_calibration_class, cue->id) == 0 ||
                                    number_of(settings, &rv_fusion_class, family) == 0))
        return FALSE;
    return number_of(settings, &rv_fusion_class, cue->id) > 0;
}

static void lift_from_zero(RvSettings *settings, const RvSettings *method_values, RvSetting setting)
{
    const double value = rv_settings_number(method_values, setting);
    if (rv_settings_number(settings, setting) == 0)
        rv_settings_set_number(settings, setting, value > 0 ? value : 1);
}

void rv_cue_set_on(RvSettings *settings, const RvSettings *method_values, const RvStage *cue, gboolean is_on)
{
    const RvSetting weight = setting_of(settings, &rv_fusion_class, cue->id);
    const RvSetting error = setting_of(settings, &rv_calibration_class, cue->id);
    const char *family = is_calibrated(settings) ? cue->class->family : NULL;
    if (!is_on) {
        rv_settings_set_number(settings, g_strcmp0(family, cue->id) == 0 ? error : weight, 0);
        return;
    }
    lift_from_zero(settings, method_values, weight);
    lift_from_zero(settings, method_values, error);
    if (family)
        lift_from_zero(settings, method_values, setting_of(settings, &rv_fusion_class, family));
}

static gboolean network_runs(const RvSettings *settings)
{
    const RvSetting model = setting_of(settings, &rv_network_class, "model");
    return is_calibrated(settings) && rv_cue_is_on(settings, model.stage) &&
           !g_str_equal(rv_network_model(rv_settings_text(settings, model)), "none");
}

void rv_spare_weak_cues(RvSettings *settings)
{
    static const char *const weak[] = {"motion", "defocus", "height"};
    const char *strokes = rv_settings_text(settings, setting_of(settings, &rv_brush_class, "strokes"));
    if (!network_runs(settings) || strstr(strokes, "trust:"))
        return;
    for (gsize i = 0; i < G_N_ELEMENTS(weak); i++) {
        /* The height cue's weight switches its whole family, so its error is the switch. */
        if (number_of(settings, &rv_fusion_class, weak[i]) == 1)
            rv_settings_set_number(settings, setting_of(settings, &rv_calibration_class, weak[i]), 0);
    }
}

gboolean rv_cue_has_posterior(const RvStage *cue)
{
    return rv_stage_find_layer(cue, "posterior").stage != NULL;
}

gboolean rv_cue_was_skipped(const RvStage *cue, const RvImage *variance)
{
    return g_strcmp0(cue->class->family, rv_network_class.id) == 0 &&
           rv_variance_is_silent(rv_quantile(variance->data, rv_image_area(variance), 0.01f));
}

void rv_stage_add_vote(RvStage *stage, const RvStage *cue, RvInput model)
{
    const gboolean is_suppressed = rv_cue_has_posterior(cue);
    const char *const layers[RV_VOTE_INPUTS] = {
        [RV_VOTE_OWN] = "%s.nearness",
        "%s.variance",
        [RV_VOTE_SUPPRESSED] = is_suppressed ? "reliability.%s-suppressed" : "%s.nearness",
        is_suppressed ? "reliability.%s-rv" : "%s.variance",
        [RV_VOTE_CALIBRATED] = "calibration.%s-aligned",
        "calibration.%s-variance"};
    for (int i = 0; i < RV_VOTE_INPUTS; i++) {
        model.layer = rv_lasting_text(layers[i], cue->id);
        rv_stage_add_input(stage, model);
    }
}

int rv_find_vote(const RvStep *const *group)
{
    for (int pair = RV_VOTE_CALIBRATED; pair >= RV_VOTE_OWN; pair -= 2)
        if (group[pair + 1])
            return pair;
    return -1;
}
