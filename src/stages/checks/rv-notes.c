#include "rv-notes.h"

#include "rv-object-list.h"
#include "rv-shapes.h"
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
