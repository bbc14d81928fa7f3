#include "rv-migration.h"

#include "rv-cues.h"
#include "rv-hand-grades.h"
#include "rv-strokes.h"

/* Version 1 stretched a map of any shape, and took even an EXR's Z for nearness. */
static void keep_maps_as_in_version_1(RvSettings *settings)
{
    for (RvMapUse use = 0; use < RV_N_MAP_USES; use++) {
        const RvMapSettings *map = &rv_parameters()->maps[use];
        if (!*rv_settings_text(settings, map->file))
            continue;
        rv_settings_set(settings, map->stretch, "true");
        if (use != RV_TRUE_MAP)
            rv_settings_set(settings, map->holds, "nearness");
    }
}

/* They came with version 5, and would change the depth under an older project's edits. */
static void leave_out_pictorial_cues(RvSettings *settings)
{
    const RvStage *fusion = rv_layers()->fusion.stage;
    for (RvPipeline cue = rv_cues(); *cue; cue++)
        if (g_strcmp0((*cue)->class->family, "height") == 0)
            rv_settings_set_number(settings, rv_setting_of(fusion, (*cue)->id), 0);
}

/* Up to version 3 the network was one cue. Its extra passes and models count as it does, and only in a
 * calibrated fusion, where they leave the other cues their share. */
static void weigh_family_as_in_version_3(RvSettings *settings)
{
    const RvStage *network = rv_layers()->network.stage;
    const RvStage *fusion = rv_layers()->fusion.stage;
    const RvStage *calibration = rv_layers()->calibration.stage;
    const RvSetting rule = rv_setting_of(fusion, "rule");
    for (RvPipeline cue = rv_cues(); *cue; cue++) {
        if (*cue == network || g_strcmp0((*cue)->class->family, network->class->family) != 0)
            continue;
        for (int i = 0; i < 2; i++) {
            const RvStage *stage = i ? fusion : calibration;
            const RvSetting own = rv_setting_of(stage, (*cue)->id);
            const RvSetting first = rv_setting_of(stage, network->id);
            rv_settings_set_number(settings, own,
                                   rv_settings_number(settings, own) * rv_settings_number(settings, first));
        }
        if (rv_settings_number(settings, rule) != RV_RULE_CALIBRATED)
            rv_cue_set_on(settings, settings, *cue, FALSE);
    }
}

/* The grade came with version 7. What was left at its default is the same when it is automatic, and follows
 * the grade if the user asks for that. */
static void leave_ungraded(RvSettings *settings)
{
    const RvParameters *p = rv_parameters();
    const struct {
        RvSetting setting;
        double value;
    } defaults[] = {{p->stereo.parallax, RV_USUAL_STRENGTH},
                    {p->stereo.convergence, 0.5},
                    {p->stereo.window_left, 0},
                    {p->stereo.window_right, 0}};
    rv_settings_set(settings, p->grade.when, "never");
    for (gsize i = 0; i < G_N_ELEMENTS(defaults); i++)
        if (rv_settings_number(settings, defaults[i].setting) == defaults[i].value)
            rv_settings_set(settings, defaults[i].setting, RV_AUTOMATIC);
}

/* Up to version 7 a push had a plateau. */
static void keep_pushes_flat(RvSettings *settings)
{
    g_autoptr(GArray) strokes =
        rv_strokes_parse(rv_settings_text(settings, rv_parameters()->brush.strokes), NULL);
    gboolean has_any = FALSE;
    for (guint i = 0; i < strokes->len; i++) {
        RvStroke *stroke = &g_array_index(strokes, RvStroke, i);
        has_any |= rv_tool_pushes(stroke->tool);
        stroke->softness = rv_tool_pushes(stroke->tool) ? 0 : stroke->softness;
    }
    g_autofree char *text = rv_strokes_format(strokes);
    if (has_any)
        rv_settings_set(settings, rv_parameters()->brush.strokes, text);
}

void rv_project_migrate(RvSettings *settings, gboolean has_source, int version)
{
    if (version == 1)
        keep_maps_as_in_version_1(settings);
    if (version <= 4 && has_source)
        leave_out_pictorial_cues(settings);
    if (version <= 3)
        weigh_family_as_in_version_3(settings);
    /* Its strokes were painted on an estimate. */
    if (version <= 4 && has_source)
        rv_cue_set_on(settings, settings, rv_layers()->embedded.stage, FALSE);
    if (version <= 6)
        leave_ungraded(settings);
    if (version <= 7)
        keep_pushes_flat(settings);
}
