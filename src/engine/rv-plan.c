#include "rv-plan.h"

#include "rv-code-hash.h"

RvKey rv_key_for_work(const char *id, const RvSource *source)
{
    RvKey key = RV_CODE_HASH;
    rv_key_add_text(&key, id);
    rv_key_add_number(&key, source ? source->key : 0);
    return key;
}

gboolean rv_plan_reading_frame(RvPlanning *planning, GError **error G_GNUC_UNUSED)
{
    rv_key_add_number(&planning->key, planning->source->key);
    rv_key_add_number(&planning->key, planning->frame);
    return TRUE;
}

static guint hash_step(gconstpointer data)
{
    const RvStep *step = data;
    return (guint)step->frame * 251 + (guint)step->stage->index;
}

static gboolean steps_are_equal(gconstpointer first, gconstpointer second)
{
    const RvStep *a = first, *b = second;
    return a->stage == b->stage && a->frame == b->frame && a->output == b->output && a->width == b->width &&
           a->height == b->height;
}

static void free_step(gpointer data)
{
    RvStep *step = data;
    g_clear_error(&step->absence);
    g_clear_error(&step->missing);
    g_free(step->inputs);
    g_free(step->omits);
    g_free(step->windows);
    g_free(step);
}

static gboolean *find_cues_that_are_off(const RvSettings *settings)
{
    GArray *is_off = g_array_new(FALSE, FALSE, sizeof(gboolean));
    for (RvPipeline stage = rv_settings_pipeline(settings); *stage; stage++)
        g_array_append_vals(is_off, &(gboolean){(*stage)->is_on && !(*stage)->is_on(settings, *stage)}, 1);
    return (gpointer)g_array_free(is_off, FALSE);
}

RvPlan *rv_plan_new(const RvSettings *settings, const RvSource *source, int frame)
{
    RvPlan *plan = g_atomic_rc_box_new(RvPlan);
    *plan = (RvPlan){.settings = rv_settings_copy(settings),
                     .source = rv_source_ref(source),
                     .frame = frame,
                     .steps = g_ptr_array_new_with_free_func(free_step),
                     .known = g_hash_table_new(hash_step, steps_are_equal)};
    for (RvPipeline stage = rv_settings_pipeline(settings); *stage; stage++)
        if ((*stage)->class->constrain)
            (*stage)->class->constrain(*stage, source, plan->settings);
    plan->is_off = find_cues_that_are_off(plan->settings);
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
    g_hash_table_unref(plan->known);
    g_free(plan->is_off);
    g_ptr_array_unref(plan->steps);
    rv_plan_unref(plan->sketch);
    rv_plan_unref(plan->without_plate);
}

void rv_plan_unref(RvPlan *plan)
{
    if (plan)
        g_atomic_rc_box_release_full(plan, clear_plan);
}

static gboolean can_do_without(const GError *absence)
{
    return g_error_matches(absence, RV_ERROR, RV_ERROR_ABSENT) ||
           g_error_matches(absence, RV_ERROR, RV_ERROR_MISSING);
}

static void note_missing(RvStep *step, const GError *reason)
{
    if (!step->missing && g_error_matches(reason, RV_ERROR, RV_ERROR_MISSING))
        step->missing = g_error_copy(reason);
}

static gboolean step_reads(const RvStep *step, RvLayerId layer)
{
    for (int i = 0; step && i < step->stage->n_inputs; i++)
        if (step->inputs[i] && rv_layer_id_equal(step->stage->inputs[i].from, layer))
            return TRUE;
    return FALSE;
}

static gboolean has_what_it_stands_in_for(const RvStep *step, int input)
{
    for (; step->stage->inputs[input].is_fallback; input--)
        if (step->inputs[input - 1])
            return TRUE;
    return FALSE;
}

static gboolean is_wanted(const RvStep *step, const RvPlanning *planning, int index)
{
    const RvStageClass *class = step->stage->class;
    const RvInput *input = &step->stage->inputs[index];
    if (input->optional && step->plan->is_off[input->from.stage->index])
        return FALSE;
    if (class->needs_input && !class->needs_input(planning, index))
        return FALSE;
    if (input->if_first_reads && !step_reads(step->inputs[0], input->from))
        return FALSE;
    return !has_what_it_stands_in_for(step, index);
}

/* FALSE if @step is absent for want of this input. */
static gboolean link_input(RvPlan *plan, RvStep *step, int index, RvPlanning *planning)
{
    const RvInput *input = &step->stage->inputs[index];
    const int frame = step->frame + input->frame;
    if (frame < 0 || frame >= plan->source->extent.frames)
        return input->optional ||
               rv_fail(&step->absence, RV_ERROR_ABSENT, _("This needs a neighbouring frame"));

    const RvStep *upstream = rv_plan_add_input(plan, step, index, frame);
    if (upstream->absence && !(input->optional && can_do_without(upstream->absence))) {
        step->absence = g_error_copy(upstream->absence);
        note_missing(step, upstream->missing ? upstream->missing : upstream->absence);
        return FALSE;
    }
    note_missing(step, upstream->absence ? upstream->absence : upstream->missing);
    if (!planning->absence || g_error_matches(upstream->absence, RV_ERROR, RV_ERROR_MISSING))
        planning->absence = upstream->absence;
    if (rv_step_makes(upstream, input->from.output))
        step->inputs[index] = upstream;
    return TRUE;
}

static void make_keys(RvStep *step, RvPlanning *planning)
{
    const RvStage *stage = step->stage;
    const RvSettings *settings = step->plan->settings;
    /* Which frames it fetches depends on where it stands, and which it can fetch on the plan. */
    for (int i = 0; i < stage->n_inputs; i++) {
        if (stage->inputs[i].any_frame && step->inputs[i]) {
            rv_plan_reading_frame(planning, NULL);
            rv_key_add_number(&planning->key, i);
        }
    }
    const int shape[] = {step->output, step->width, step->height};
    step->own_key = planning->key;
    rv_key_add(&step->own_key, shape, sizeof shape);
    for (int i = 0; i < stage->n_parameters; i++)
        if (!stage->parameters[i].keyed_by_stage)
            rv_settings_add_to_key(settings, rv_setting_at(stage, i), &step->own_key);

    step->key = step->own_key;
    rv_key_add_text(&step->key, "planned");
    for (int i = 0; i < stage->n_inputs; i++)
        if (step->inputs[i])
            rv_key_add(&step->key, (RvKey[]){i, step->inputs[i]->key}, 2 * sizeof(RvKey));
    for (int i = 0; i < stage->n_parameters && stage->class->find_edits; i++)
        if (stage->parameters[i].keyed_by_stage)
            rv_settings_add_to_key(settings, rv_setting_at(stage, i), &step->key);
}

static void work_out(RvPlan *plan, RvStep *step)
{
    const RvStage *stage = step->stage;
    step->inputs = g_new0(const RvStep *, stage->n_inputs);
    step->omits = g_new0(gboolean, stage->n_outputs);
    step->windows = g_new(RvFrameWindow, stage->n_inputs);
    for (int i = 0; i < stage->n_inputs; i++)
        step->windows[i] = stage->inputs[i].window;
    RvPlanning planning = {.stage = stage,
                           .parameters = rv_settings_of(plan->settings, stage),
                           .settings = plan->settings,
                           .source = plan->source,
                           .frame = step->frame,
                           .output = step->output,
                           .inputs = step->inputs,
                           .omits = step->omits,
                           .windows = step->windows,
                           .key = rv_key_for_work(stage->id, NULL)};
    step->input_size = (RvExtent){step->width, step->height};
    if (stage->class->choose_input_size)
        stage->class->choose_input_size(&planning, &step->input_size);
    for (int i = 0; i < stage->n_inputs; i++)
        if (is_wanted(step, &planning, i) && !link_input(plan, step, i, &planning))
            return;
    if (!stage->class->plan || stage->class->plan(&planning, &step->absence))
        make_keys(step, &planning);
}

const RvStep *rv_plan_add_sized(RvPlan *plan, RvLayerId layer, int frame, int width, int height)
{
    const RvStageClass *class = layer.stage->class;
    RvExtent size = {0};
    if (class->full_size || class->choose_size)
        size = width > 0 ? (RvExtent){width, height} : plan->source->extent;
    if (class->choose_size)
        class->choose_size(plan->source, &size);
    const int frames =
        class->count_frames ? class->count_frames(rv_settings_of(plan->settings, layer.stage)) : 1;
    const RvStep wanted = {.plan = plan,
                           .stage = layer.stage,
                           .frame = frame / frames * frames,
                           .last_frame = frame / frames * frames + frames - 1,
                           .output = class->full_size || class->one_output ? layer.output : -1,
                           .width = size.width,
                           .height = size.height};
    RvStep *step = g_hash_table_lookup(plan->known, &wanted);
    if (step)
        return step;
    step = g_memdup2(&wanted, sizeof wanted);
    work_out(plan, step);
    g_ptr_array_add(plan->steps, step);
    g_hash_table_add(plan->known, step);
    return step;
}

const RvStep *rv_plan_add(RvPlan *plan, RvLayerId layer, double pixels)
{
    int width = plan->source->extent.width, height = plan->source->extent.height;
    rv_fit_area(&width, &height, pixels);
    return rv_plan_add_sized(plan, layer, plan->frame, width, height);
}

const RvStep *rv_plan_add_input(RvPlan *plan, const RvStep *reader, int input, int frame)
{
    const RvExtent size = reader->input_size;
    return rv_plan_add_sized(plan, reader->stage->inputs[input].from, frame, size.width, size.height);
}

const RvStep *rv_plan_add_at(RvPlan *plan, RvLayerId layer, int frame)
{
    return rv_plan_add_sized(plan, layer, frame, 0, 0);
}

static const RvStep *find(const RvStep *step, const RvStage *stage, RvKey key, GHashTable *seen)
{
    if (!step || !g_hash_table_add(seen, (gpointer)step))
        return NULL;
    const RvStep *found = (stage ? step->stage == stage : step->key == key) ? step : NULL;
    for (int i = 0; !found && i < step->stage->n_inputs; i++)
        found = find(step->inputs[i], stage, key, seen);
    return found;
}

gboolean rv_step_needs_key(const RvStep *step, RvKey key)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return !step->absence && find(step, NULL, key, seen);
}

const RvStep *rv_step_find_stage(const RvStep *step, const RvStage *stage)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return find(step, stage, 0, seen);
}

gboolean rv_step_needs_stage(const RvStep *step, const RvStage *stage)
{
    return rv_step_find_stage(step, stage) != NULL;
}

gboolean rv_step_makes(const RvStep *step, int output)
{
    return !step->absence && !step->omits[output];
}
