#include "rv-notes.h"

#include "rv-comfort.h"
#include "rv-object-list.h"
#include "rv-shapes.h"
#include "rv-shot-stereo.h"
#include "rv-statistics.h"
#include "rv-strokes.h"

static void add_object_notes(const RvPlan *plan, const GArray *strokes, GPtrArray *notes)
{
    g_autoptr(GArray) objects =
        rv_objects_parse(rv_settings_text(plan->settings, rv_parameters()->objects.list), NULL);
    g_autoptr(GArray) keys =
        rv_shape_keys_parse(rv_settings_text(plan->settings, rv_parameters()->shaping.keys), NULL);
    gboolean is_outside = FALSE, is_orphaned = FALSE;
    for (guint i = 0; i < objects->len; i++) {
        const GArray *prompts = g_array_index(objects, RvObject, i).prompts;
        for (guint j = 0; j < prompts->len; j++)
            is_outside |= g_array_index(prompts, RvPrompt, j).frame >= plan->source->extent.frames;
    }
    for (guint i = 0; i < strokes->len; i++) {
        const int object = g_array_index(strokes, RvStroke, i).confinement.object;
        is_orphaned |= object && !rv_objects_find(objects, object);
    }
    for (guint i = 0; i < keys->len; i++)
        is_orphaned |= !rv_objects_find(objects, g_array_index(keys, RvShapeKey, i).object);
    if (is_outside)
        g_ptr_array_add(notes,
                        g_strdup(_("Some objects were picked on frames that this source does not have.")));
    if (is_orphaned)
        g_ptr_array_add(notes,
                        g_strdup(_("Some strokes or keys refer to an object that is not in the list.")));
}

void rv_add_edit_notes(RvPlan *plan, GPtrArray *notes)
{
    const RvStep *depth = rv_plan_add(plan, rv_layers()->depth, RV_FULL_SIZE);
    if (depth->absence)
        return;
    if (*rv_settings_text(plan->settings, rv_parameters()->maps[RV_IMPORTED_MAP].file) &&
        !rv_step_needs_stage(depth, rv_layers()->imported.stage))
        g_ptr_array_add(notes, g_strdup(_("The imported map takes no part here.")));
    g_autoptr(GArray) strokes =
        rv_strokes_parse(rv_settings_text(plan->settings, rv_parameters()->brush.strokes), NULL);
    add_object_notes(plan, strokes, notes);
    gboolean is_idle = FALSE, is_outside = FALSE;
    for (guint i = 0; i < strokes->len; i++) {
        const RvStroke *stroke = &g_array_index(strokes, RvStroke, i);
        is_idle |= stroke->cue && !rv_step_needs_stage(depth, rv_pipeline_find_stage(rv_cues(), stroke->cue));
        is_outside |= stroke->frame >= plan->source->extent.frames;
    }
    if (is_idle)
        g_ptr_array_add(notes, g_strdup(_("Some strokes trust or distrust a cue that takes no part here.")));
    if (is_outside)
        g_ptr_array_add(notes, g_strdup(_("Some strokes lie on frames that this source does not have.")));
}

static void widen(RvComfort *reach, const RvShotStereo *shot, float farthest, float nearest)
{
    reach->front = rv_max(reach->front, shot->parallax * (nearest - shot->convergence));
    reach->behind = rv_max(reach->behind, shot->parallax * (shot->convergence - farthest));
}

static RvComfort find_reach(const RvSettings *settings, int first, int last, float farthest, float nearest)
{
    g_autoptr(GArray) shots =
        rv_shot_stereo_parse(rv_settings_text(settings, rv_parameters()->stereo.shots), NULL);
    RvComfort reach = {0};
    int others = last - first + 1;
    for (guint i = 0; i < shots->len; i++) {
        const RvShotStereo *shot = &g_array_index(shots, RvShotStereo, i);
        const int shared = MIN(shot->last, last) - MAX(shot->first, first) + 1;
        if (shared > 0)
            widen(&reach, shot, farthest, nearest);
        others -= MAX(shared, 0);
    }
    const RvShotStereo whole_film = {
        .parallax = (float)rv_settings_number(settings, rv_parameters()->stereo.parallax),
        .convergence = (float)rv_settings_number(settings, rv_parameters()->stereo.convergence)};
    if (others > 0)
        widen(&reach, &whole_film, farthest, nearest);
    return reach;
}

char *rv_comfort_note(const RvSettings *settings, int first, int last, const RvImage *nearness)
{
    const float farthest = nearness ? rv_quantile(nearness->data, rv_image_area(nearness), 0.001f) : 0;
    const float nearest = nearness ? rv_quantile(nearness->data, rv_image_area(nearness), 0.999f) : 1;
    const RvComfort reach = find_reach(settings, first, last, farthest, nearest),
                    limits = rv_comfort_limits(settings);
    /* Less would not show in the sentence's figures. */
    const float leeway = 0.05f;
    if (reach.front <= limits.front + leeway && reach.behind <= limits.behind + leeway)
        return NULL;
    const RvSetting screen = rv_parameters()->comfort.screen;
    return g_strdup_printf(_("The parallax reaches %.1f %% in front of the screen and %.1f %% behind it. The "
                             "limits of comfort are %g %% and %g %% (%s)."),
                           reach.front, reach.behind, limits.front, limits.behind,
                           _(screen.parameter->choices[(int)rv_settings_number(settings, screen)].label));
}
