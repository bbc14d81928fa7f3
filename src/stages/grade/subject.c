#include "rv-grade.h"
#include "rv-stages.h"
#include "rv-statistics.h"
#include "rv-subject.h"

enum { ESTIMATE, GAZE };
enum { SEARCHED_PIXELS = 160 * 90 };

static const RvDetailsType summary_type = {.size = sizeof(RvDepthSummary)};

const RvDepthSummary *rv_depth_summary_of(const RvResult *subject)
{
    return rv_result_details(subject, &summary_type);
}

static void choose_size(const RvSource *source, RvExtent *size)
{
    *size = source->extent;
    rv_fit_area(&size->width, &size->height, SEARCHED_PIXELS);
}

static gboolean needs_input(const RvPlanning *planning, int input)
{
    return input != GAZE || !rv_depth_is_given(planning->settings, planning->source);
}

static void count_depths(const RvImage *nearness, const RvImage *subject, RvDepthSummary *summary)
{
    const gsize area = rv_image_area(nearness);
    const float total = rv_mean(subject->data, area) * (float)area + 1e-20f;
    for (gsize i = 0; i < area; i++) {
        const int bin = (int)rv_clamp(nearness->data[i] * RV_GRADE_BINS, 0, RV_GRADE_BINS - 1);
        summary->subject[bin] += subject->data[i] / total;
        summary->picture[bin] += 1 / (float)area;
    }
}

static float mean_over(const RvImage *subject, const RvImage *values)
{
    g_autoptr(RvImage) fitted = rv_image_fit(values, subject);
    const gsize area = rv_image_area(subject);
    return rv_dot(subject->data, fitted->data, area) / (rv_mean(subject->data, area) * (float)area + 1e-20f);
}

/* In a landscape nothing stands out, or much is very far and nothing draws the eye. */
static float judge_scenery(const RvDepthSummary *summary, float prominence, float gaze)
{
    float far_share = 0;
    for (int bin = 0; bin < RV_GRADE_BINS / 10; bin++)
        far_share += summary->picture[bin];
    const float is_empty = 1 - rv_smoothstep(0.04f, 0.12f, prominence);
    const float is_wide = rv_smoothstep(0.2f, 0.4f, far_share);
    const float is_dull = 1 - rv_smoothstep(0.25f, 0.45f, gaze);
    return rv_max(is_empty, is_wide) * (gaze < 0 ? is_empty : is_dull);
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const RvImage *nearness = run->images[ESTIMATE], *gaze = run->images[GAZE];
    g_autoptr(RvImage) prominence = rv_find_prominence(nearness);
    const RvImage *subject = run->result->images[0] = rv_find_subject(nearness, prominence, gaze);
    RvDepthSummary *summary = rv_result_add_details(run->result, &summary_type);
    count_depths(nearness, subject, summary);
    summary->scenery =
        judge_scenery(summary, mean_over(subject, prominence), gaze ? mean_over(subject, gaze) : -1);
    for (RvEye side = RV_LEFT; side <= RV_RIGHT; side++)
        summary->edges[side] =
            rv_edge_nearness(nearness, (RvRect){0, 0, nearness->width, nearness->height}, side);
    return TRUE;
}

const RvStageClass rv_subject_class = {
    .id = "subject",
    .title = N_("Subject"),
    .summary =
        N_("Takes for the subject what stands out from its row, upright and near the middle, and draws "
           "the eye."),
    .weakness = N_("Of two subjects at different depths it takes one. To choose, make it an object and turn "
                   "up Keep on the screen."),
    .inputs = (const RvInput[]){{"depth.estimate"}, {"network.gaze", .optional = TRUE}, {0}},
    .outputs = (const RvOutput[]){{"mask", N_("Subject"), RV_KIND_MASK, .is_stored = TRUE}, {0}},
    .details = &summary_type,
    .choose_size = choose_size,
    .needs_input = needs_input,
    .run = run,
};
