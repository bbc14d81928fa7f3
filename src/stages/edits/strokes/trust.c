/* The fusion reads the trust strokes through this stage, so that no other stroke makes it run again. */
#include "rv-marks.h"
#include "rv-stages.h"

enum { BRUSH };

static gboolean plan(RvPlanning *planning, GError **error)
{
    return planning->inputs[BRUSH] ||
           rv_fail(error, RV_ERROR_ABSENT, _("No stroke trusts or distrusts a cue"));
}

static gboolean find_edits(const RvRun *run, RvKey *key, gboolean *is_idle, GError **error)
{
    g_autoptr(RvResult) brush = rv_run_fetch(run, BRUSH, run->frame, error);
    const GArray *marks = rv_marks_of(brush);
    *is_idle = TRUE;
    for (guint i = 0; marks && i < marks->len; i++) {
        const RvMark *mark = &g_array_index(marks, RvMark, i);
        if (!rv_tool_weighs_cue(mark->tool))
            continue;
        *is_idle = FALSE;
        rv_key_add(key, mark, offsetof(RvMark, box) + sizeof mark->box);
        rv_key_add_text(key, mark->cue);
        rv_key_add(key, mark->mask->data, rv_image_area(mark->mask) * sizeof(float));
        rv_key_add_number(key, rv_image_area(brush->images[0]));
    }
    return brush != NULL;
}

static gboolean run(RvRun *run, GError **error)
{
    g_autoptr(RvResult) brush = rv_run_fetch(run, BRUSH, run->frame, error);
    if (!brush)
        return FALSE;
    GArray *marks = rv_marks_add_to(run->result, 0);
    for (guint i = 0; i < rv_marks_of(brush)->len; i++) {
        RvMark mark = g_array_index(rv_marks_of(brush), RvMark, i);
        if (rv_tool_weighs_cue(mark.tool)) {
            mark.mask = rv_image_ref(mark.mask);
            mark.points = NULL;
            g_array_append_val(marks, mark);
        }
    }
    run->result->images[0] = rv_image_ref(brush->images[run->stage->inputs[BRUSH].from.output]);
    run->result->region = brush->region;
    return TRUE;
}

const RvStageClass rv_trust_class = {
    .id = "trust",
    .title = N_("Trust"),
    .summary = N_("Where your strokes change the weight of a cue in the fusion."),
    .inputs = (const RvInput[]){{"brush.trust", .any_frame = TRUE}, {0}},
    .outputs = (const RvOutput[]){{"cover", N_("Trust strokes"), RV_KIND_MASK}, {0}},
    .plan = plan,
    .find_edits = find_edits,
    .run = run,
};
