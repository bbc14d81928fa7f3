#include "rv-plan.h"

static void free_step(gpointer data)
{
    RvStep *step = data;
    g_clear_error(&step->absence);
    g_clear_error(&step->lack);
    g_free(step);
}

RvPlan *rv_plan_new(const RvSettings *settings, const RvSource *source, int frame)
{
    RvPlan *plan = g_atomic_rc_box_new(RvPlan);
    *plan = (RvPlan){rv_settings_copy(settings), rv_source_ref(source), frame,
                     g_ptr_array_new_with_free_func(free_step)};
    return plan;
}

RvPlan *rv_plan_ref(const RvPlan *plan)
{
    return g_atomic_rc_box_acquire((gpointer)plan);
}

static void clear_plan(gpointer data)
{
    RvPlan *plan = data;
    rv_settings_free(plan->settings);
    rv_source_unref(plan->source);
    g_ptr_array_unref(plan->steps);
    rv_plan_unref(plan->sketch);
}

void rv_plan_unref(RvPlan *plan)
{
    if (plan)
        g_atomic_rc_box_release_full(plan, clear_plan);
}

static const RvStep *add_step(RvPlan *plan, RvLayerId layer, int frame, int width, int height);

static gboolean can_do_without(const GError *absence)
{
    return g_error_matches(absence, RV_ERROR, RV_ERROR_ABSENT) ||
           g_error_matches(absence, RV_ERROR, RV_ERROR_MISSING);
}

static void note_lack(RvStep *step, const GError *reason)
{
    if (!step->lack && g_error_matches(reason, RV_ERROR, RV_ERROR_MISSING))
        step->lack = g_error_copy(reason);
}

static gboolean is_read_by(const RvStep *step, const char *layer)
{
    for (int i = 0; i < RV_MOST_PORTS; i++)
        if (step->inputs[i] && g_str_equal(step->stage->inputs[i].layer, layer))
            return TRUE;
    return FALSE;
}

static gboolean link_input(RvPlan *plan, RvStep *step, int index, RvSurvey *survey)
{
    const RvInput *input = &step->stage->inputs[index];
    const int frame = step->frame + input->frame;
    if ((input->unless & step->present) || (input->shadows && !is_read_by(step->inputs[0], input->layer)))
        return TRUE;
    if (frame < 0 || frame >= plan->source->extent.frames)
        return input->optional ||
               rv_fail(&step->absence, RV_ERROR_ABSENT, _("This needs a neighbouring frame"));

    const RvLayerId layer = rv_pipeline_find_layer(rv_settings_pipeline(plan->settings), input->layer);
    g_assert(layer.stage);
    const RvStep *upstream = add_step(plan, layer, frame, step->width, step->height);
    if (upstream->absence && !(input->optional && can_do_without(upstream->absence))) {
        step->absence = g_error_copy(upstream->absence);
        note_lack(step, upstream->lack ? upstream->lack : upstream->absence);
        return FALSE;
    }
    note_lack(step, upstream->absence ? upstream->absence : upstream->lack);
    if (!survey->absence || g_error_matches(upstream->absence, RV_ERROR, RV_ERROR_MISSING))
        survey->absence = upstream->absence;
    if (rv_step_makes(upstream, layer.output)) {
        step->inputs[index] = upstream;
        step->input_outputs[index] = layer.output;
        step->present |= G_GUINT64_CONSTANT(1) << index;
        rv_key_add_number(&survey->key, upstream->key);
    }
    return TRUE;
}

static void work_out(RvPlan *plan, RvStep *step)
{
    const RvStage *stage = step->stage;
    RvSurvey survey = {
        .parameters = rv_settings_of(plan->settings, stage), .source = plan->source, .frame = step->frame};
    for (int i = 0; stage->inputs && stage->inputs[i].layer; i++)
        if ((!stage->reads || stage->reads(survey.parameters, i, step->output)) &&
            !link_input(plan, step, i, &survey))
            return;
    survey.present = step->present;
    if (stage->survey && !stage->survey(&survey, &step->absence))
        return;
    step->unmade = survey.unmade;
    const gint64 shape[] = {step->output, step->width, step->height, (gint64)step->present};
    step->key = survey.key;
    rv_key_add_text(&step->key, stage->id);
    rv_key_add(&step->key, shape, sizeof shape);
    rv_settings_add_to_key(plan->settings, stage, &step->key);
}

static const RvStep *add_step(RvPlan *plan, RvLayerId layer, int frame, int width, int height)
{
    RvStep wanted = {.plan = plan, .stage = layer.stage, .frame = frame, .output = -1};
    if (layer.stage->full_size) {
        wanted.output = layer.output;
        wanted.width = width;
        wanted.height = height;
    }
    for (guint i = 0; i < plan->steps->len; i++) {
        const RvStep *step = plan->steps->pdata[i];
        if (step->stage == wanted.stage && step->frame == frame && step->output == wanted.output &&
            step->width == wanted.width && step->height == wanted.height)
            return step;
    }
    RvStep *step = g_memdup2(&wanted, sizeof wanted);
    work_out(plan, step);
    g_ptr_array_add(plan->steps, step);
    return step;
}

const RvStep *rv_plan_add(RvPlan *plan, RvLayerId layer, double pixels)
{
    int width = plan->source->extent.width, height = plan->source->extent.height;
    rv_fit_area(&width, &height, pixels);
    return add_step(plan, layer, plan->frame, width, height);
}

const RvStep *rv_plan_add_at(RvPlan *plan, RvLayerId layer, int frame)
{
    return add_step(plan, layer, frame, 0, 0);
}

static gboolean needs(const RvStep *step, const RvStage *stage, RvKey key, GHashTable *seen)
{
    if (!step || !g_hash_table_add(seen, (gpointer)step))
        return FALSE;
    gboolean found = stage ? step->stage == stage : step->key == key;
    for (int i = 0; !found && i < RV_MOST_PORTS; i++)
        found = needs(step->inputs[i], stage, key, seen);
    return found;
}

gboolean rv_step_needs_key(const RvStep *step, RvKey key)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return !step->absence && needs(step, NULL, key, seen);
}

gboolean rv_step_needs_stage(const RvStep *step, const RvStage *stage)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return needs(step, stage, 0, seen);
}

gboolean rv_step_makes(const RvStep *step, int output)
{
    const guint64 only_with = step->stage->outputs[output].only_with;
    return !step->absence && !(step->unmade >> output & 1) && (!only_with || (only_with & step->present));
}
