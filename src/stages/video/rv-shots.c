#include "rv-shots.h"

#include "rv-handles.h"

gboolean rv_find_key_frame(const RvRun *run, int shots, int frame, int direction, int *key, GError **error)
{
    *key = RV_NO_FRAME;
    if (frame + direction < 0 || frame + direction >= run->source->extent.frames)
        return TRUE;
    g_autoptr(RvResult) result = rv_run_fetch(run, shots, MIN(frame, frame + direction), error);
    if (!result)
        return FALSE;
    /* Both ends of a shot are key frames, so only the first step can cross a cut. */
    if (rv_stretch_has(rv_stretch_of(result), MAX(frame, frame + direction), RV_FRAME_STARTS_SHOT) ||
        rv_stretch_has(rv_stretch_of(result), frame + direction, RV_FRAME_DISSOLVES))
        return TRUE;
    for (*key = frame + direction; !rv_stretch_has(rv_stretch_of(result), *key, RV_FRAME_KEY);
         *key += direction)
        if (*key == (direction < 0 ? rv_stretch_of(result)->first : rv_stretch_of(result)->last))
            return rv_find_key_frame(run, shots, *key, direction, key, error);
    return TRUE;
}

gboolean rv_fetch_dissolve(const RvRun *run, int shots, int frame, RvSpan *dissolve, GError **error)
{
    g_autoptr(RvResult) result = rv_run_fetch(run, shots, frame, error);
    if (result)
        *dissolve = rv_stretch_of(result)->dissolves[frame - rv_stretch_of(result)->first];
    return result != NULL;
}

gboolean rv_fetch_marks(const RvRun *run, int shots, int frame, RvFrameMark *marks, GError **error)
{
    g_autoptr(RvResult) result = rv_run_fetch(run, shots, frame, error);
    if (result)
        *marks = rv_stretch_of(result)->marks[frame - rv_stretch_of(result)->first];
    return result != NULL;
}

/* An input without a window is looked through for a whole shot at each of its frames, so there the marks are
 * kept apart, for as long as checkpoints are. */
static gboolean find_stretch(const RvRun *run, int shots, RvKey key, int frame, RvStretch *stretch,
                             GError **error)
{
    static const RvDetailsType marks_type = {.size = sizeof(RvStretch)};
    rv_key_add_number(&key, frame);
    const gboolean has_window = run->step->windows[shots].after > 0;
    g_autoptr(RvResult) marks = has_window ? NULL : rv_run_recall(run, key);
    if (!marks) {
        g_autoptr(RvResult) whole = rv_run_fetch(run, shots, frame, error);
        if (!whole)
            return FALSE;
        *stretch = *rv_stretch_of(whole);
        if (has_window)
            return TRUE;
        marks = rv_result_new(0);
        *(RvStretch *)rv_result_add_details(marks, &marks_type) = *stretch;
        marks = rv_run_remember(run, key, marks, RV_KEEP_AS_CHECKPOINT, error);
    }
    if (marks)
        *stretch = *(const RvStretch *)rv_result_details(marks, &marks_type);
    return marks != NULL;
}

static gboolean narrow_one_end(const RvRun *run, int shots, int frame, int direction, RvFrameMark avoided,
                               int *end, GError **error)
{
    RvKey key = rv_key_for_work("marks", run->source);
    rv_key_add_number(&key, rv_run_key_of_input(run, shots));
    RvStretch stretch = {.first = 0, .last = -1};
    for (; frame != *end; frame += direction) {
        const int earlier = MIN(frame, frame + direction);
        if ((earlier < stretch.first || earlier >= stretch.last) &&
            !find_stretch(run, shots, key, earlier, &stretch, error))
            return FALSE;
        const gboolean enters =
            rv_stretch_has(&stretch, frame + direction, avoided) && !rv_stretch_has(&stretch, frame, avoided);
        if (enters || rv_stretch_has(&stretch, earlier + 1, RV_FRAME_STARTS_SHOT))
            break;
    }
    *end = frame;
    return TRUE;
}

static gboolean narrow(const RvRun *run, int shots, int frame, RvFrameMark avoided, RvSpan *span,
                       GError **error)
{
    *span = (RvSpan){MAX(span->first, 0), MIN(span->last, run->source->extent.frames - 1)};
    return narrow_one_end(run, shots, frame, -1, avoided, &span->first, error) &&
           narrow_one_end(run, shots, frame, 1, avoided, &span->last, error);
}

gboolean rv_narrow_to_shot(const RvRun *run, int shots, int frame, RvSpan *span, GError **error)
{
    return narrow(run, shots, frame, 0, span, error);
}

gboolean rv_narrow_to_unmixed(const RvRun *run, int shots, int frame, RvSpan *span, GError **error)
{
    return narrow(run, shots, frame, RV_FRAME_DISSOLVES, span, error);
}

gboolean rv_find_cuts_at(const RvEvaluator *evaluator, const RvSettings *settings, const RvSource *source,
                         int frame, RvStretch *stretch, GError **error)
{
    /* Cuts do not depend on these, and choosing key frames is most of the work. */
    g_autoptr(RvSettings) quick = rv_settings_copy(settings);
    rv_settings_set_number(quick, rv_parameters()->shots.interval, RV_LONGEST_INTERVAL);
    rv_settings_set_number(quick, rv_parameters()->shots.failure, 100);
    g_autoptr(RvPlan) plan = rv_plan_new(quick, source, frame);
    const RvLayerId marks = rv_layers()->shots_marks;
    RvEvaluator thrifty = *evaluator;
    thrifty.stores_only_target = TRUE;
    g_autoptr(RvResult) result =
        rv_evaluate_output(&thrifty, rv_plan_add_at(plan, marks, frame), marks.output, error);
    if (result)
        *stretch = *rv_stretch_of(result);
    return result != NULL;
}

/* @stretch is the last that was looked at. */
static gboolean find_start(const RvEvaluator *evaluator, const RvPlan *plan, int frame, RvStretch *stretch,
                           gboolean *starts, GError **error)
{
    *starts = frame == 0 || frame == plan->source->extent.frames;
    if (*starts)
        return TRUE;
    if (frame < stretch->first || frame > stretch->last) {
        rv_progress_report(&evaluator->progress, _("Looking for cuts"),
                           (double)frame / plan->source->extent.frames);
        if (!rv_find_cuts_at(evaluator, plan->settings, plan->source, frame, stretch, error))
            return FALSE;
    }
    *starts = rv_stretch_has(stretch, frame, RV_FRAME_STARTS_SHOT);
    return TRUE;
}

GArray *rv_list_shots(const RvEvaluator *evaluator, const RvPlan *plan, RvSpan frames, GError **error)
{
    g_autoptr(GArray) shots = g_array_new(FALSE, FALSE, sizeof(RvSpan));
    int earliest = 0;
    for (int frame = frames.first; frame <= frames.last; frame = earliest) {
        RvSpan shot = {earliest, plan->source->extent.frames - 1};
        if (!rv_find_shot_within(evaluator, plan, frame, &shot, error))
            return NULL;
        g_array_append_val(shots, shot);
        earliest = shot.last + 1;
    }
    return g_steal_pointer(&shots);
}

gboolean rv_find_shot_within(const RvEvaluator *evaluator, const RvPlan *plan, int frame, RvSpan *span,
                             GError **error)
{
    RvStretch stretch = {.last = -1};
    gboolean starts = FALSE;
    for (int first = frame; first > span->first; first--) {
        if (!find_start(evaluator, plan, first, &stretch, &starts, error))
            return FALSE;
        if (starts)
            span->first = first;
    }
    for (int next = frame + 1; next <= span->last; next++) {
        if (!find_start(evaluator, plan, next, &stretch, &starts, error))
            return FALSE;
        if (starts)
            span->last = next - 1;
    }
    return TRUE;
}
