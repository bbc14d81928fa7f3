#include "rv-align.h"
#include "rv-cues.h"
#include "rv-imported-cue.h"
#include "rv-report.h"
#include "rv-spread.h"
#include "rv-stages.h"

/* After these comes a group of inputs for each cue. */
enum { FUSED, TRUTH, DEPTH, UNCERTAINTY, FIRST_CUE_INPUT };
/* Within such a group. The second pair is there if the fusion reads it. */
enum { OWN = 0, SUPPRESSED = 2, INPUTS_EACH = 4 };
/* The result and each cue have these outputs. */
enum { ERROR, OVERCONFIDENCE, OUTPUTS_EACH };

/* @map covers @region. */
static RvImage *make_layer(const RvRun *run, const RvImage *map, RvRegion region)
{
    g_autoptr(RvImage) inside =
        rv_image_crop(map, rv_region_equal(region, RV_WHOLE) ? run->result->region : RV_WHOLE);
    return rv_resize_known(inside, run->images[FUSED]->width, run->images[FUSED]->height);
}

/* @prediction covers @region: the whole picture, or what lies within its bars. @cue is -1 for the result. */
static void judge(const RvRun *run, const RvPrediction *prediction, RvRegion region, int cue)
{
    const RvTruth *whole = rv_truth_of(run->inputs[TRUTH]);
    g_auto(RvTruth) truth = {rv_image_crop(whole->nearness, region), whole->kind};
    g_auto(RvComparison) comparison = rv_compare(&truth, prediction, 0);
    RvReport *report = run->result->details;
    if (cue < 0 || !prediction->uncertainty ||
        !rv_cue_was_skipped(run->stage->cues[cue], prediction->uncertainty))
        report->entries[report->count++] = (RvReportEntry){cue, rv_score(&comparison)};

    RvImage **out = run->result->images + OUTPUTS_EACH * (cue + 1);
    out[ERROR] = make_layer(run, comparison.error, region);
    rv_image_rescale(out[ERROR], RV_LEVELS * rv_align_to_unit(whole->nearness, NULL).gain, 0);
    g_autoptr(RvImage) overconfidence = rv_comparison_overconfidence(&comparison);
    out[OVERCONFIDENCE] = overconfidence ? make_layer(run, overconfidence, region)
                                         : rv_image_new_filled(out[ERROR]->width, out[ERROR]->height, NAN);
}

static void archive_report(RvArchive *archive, gpointer details)
{
    RvReport *report = details;
    const guint count = rv_archive_count(archive, report->count);
    if (archive->mode == RV_ARCHIVE_READS)
        *report = (RvReport){.count = (int)count, .entries = g_new(RvReportEntry, count)};
    rv_archive_bytes(archive, report->entries, count * sizeof(RvReportEntry));
}

static void clear_report(gpointer report)
{
    g_free(((RvReport *)report)->entries);
}

static const RvDetailsType report_type = {
    .size = sizeof(RvReport), .archive = archive_report, .clear = clear_report};

const RvReport *rv_report_of(const RvResult *errors)
{
    return rv_result_details(errors, &report_type);
}

RvLayerId rv_report_layer(int cue, gboolean in_deviations)
{
    return (RvLayerId){rv_layers()->errors.stage,
                       OUTPUTS_EACH * (cue + 1) + (in_deviations ? OVERCONFIDENCE : ERROR)};
}

/* As it speaks for itself: calibration would make its score depend on the other cues. */
static gboolean judge_cue(const RvRun *run, int cue, GError **error)
{
    const int group = FIRST_CUE_INPUT + cue * INPUTS_EACH;
    g_auto(RvPrediction) prediction = {0};
    if (run->stage->cues[cue]->class == &rv_imported_class) {
        if (!rv_imported_prediction(run->step->inputs[group], &prediction, error))
            return FALSE;
        judge(run, &prediction, RV_WHOLE, cue);
        return TRUE;
    }
    const RvImage *const *pair =
        run->images + group + (run->images[group + SUPPRESSED + 1] ? SUPPRESSED : OWN);
    prediction = (RvPrediction){.values = rv_image_copy(pair[0]),
                                .uncertainty = rv_image_ref(pair[1]),
                                .uncertainty_is = RV_VARIANCE};
    rv_image_rescale(prediction.values, RV_LEVELS, 0);
    judge(run, &prediction, run->result->region, cue);
    return TRUE;
}

static gboolean run(RvRun *run, GError **error)
{
    RvReport *report = rv_result_add_details(run->result, &report_type);
    report->entries = g_new0(RvReportEntry, 1 + run->stage->n_cues);
    const RvPrediction result = {.values = (RvImage *)run->images[DEPTH],
                                 .uncertainty = (RvImage *)run->images[UNCERTAINTY]};
    judge(run, &result, RV_WHOLE, -1);
    for (int cue = 0; cue < run->stage->n_cues; cue++)
        if (run->images[FIRST_CUE_INPUT + cue * INPUTS_EACH] &&
            !(rv_check_not_cancelled(error) && judge_cue(run, cue, error)))
            return FALSE;
    return TRUE;
}

static gboolean plan(RvPlanning *planning, GError **error G_GNUC_UNUSED)
{
    for (int cue = 0; cue < planning->stage->n_cues; cue++)
        for (int output = 0; output < OUTPUTS_EACH; output++)
            planning->omits[OUTPUTS_EACH * (cue + 1) + output] =
                !planning->inputs[FIRST_CUE_INPUT + cue * INPUTS_EACH];
    return TRUE;
}

/* Whatever the zoom, so that the scores are those of an export. */
static void choose_size(const RvSource *source, RvExtent *size)
{
    *size = source->extent;
}

static void declare(RvStage *stage)
{
    for (RvPipeline cue = stage->cues; *cue; cue++) {
        const char *id = (*cue)->id, *title = rv_cue_title(*cue);
        const gboolean is_suppressed = rv_cue_has_posterior(*cue);
        const char *const layers[INPUTS_EACH] = {"%s.nearness", "%s.variance",
                                                 is_suppressed ? "reliability.%s-suppressed" : "%s.nearness",
                                                 is_suppressed ? "reliability.%s-rv" : "%s.variance"};
        for (int i = 0; i < INPUTS_EACH; i++)
            rv_stage_add_input(stage, (RvInput){.layer = rv_lasting_text(layers[i], id),
                                                .optional = TRUE,
                                                .if_first_reads = i >= SUPPRESSED});
        rv_stage_add_output(stage, (RvOutput){.id = id,
                                              .title = rv_lasting_text(_("%s, error"), title),
                                              .kind = RV_KIND_SIGNED,
                                              .unit = RV_UNIT_LEVELS});
        rv_stage_add_output(stage, (RvOutput){.id = rv_lasting_text("%s-overconfidence", id),
                                              .title = rv_lasting_text(_("%s, overconfidence"), title),
                                              .kind = RV_KIND_AMOUNT,
                                              .unit = N_("deviations")});
    }
}

const RvStageClass rv_errors_class = {
    .id = "errors",
    .title = N_("Errors"),
    .summary = N_("How far the result and each cue lie from the truth, after the best scale and shift. "
                  "Red is too near."),
    .equation = "C = cov(D, D*) / (σ(D) σ(D*))",
    .symbols =
        N_("D: the estimated nearness. D*: the true one. cov: their covariance. σ: a standard deviation."),
    .reference = "Jeong et al., eq. 6",
    .inputs =
        (const RvInput[]){
            {"fusion.nearness"}, {"truth.nearness"}, {"depth.nearness"}, {"depth.uncertainty"}, {0}},
    .outputs =
        (const RvOutput[]){{"result", N_("Error of the result"), RV_KIND_SIGNED, .unit = RV_UNIT_LEVELS},
                           {"overconfidence", N_("Overconfidence"), RV_KIND_AMOUNT, .unit = N_("deviations")},
                           {0}},
    .is_diagnostic = TRUE,
    .declare = declare,
    .choose_size = choose_size,
    .plan = plan,
    .run = run,
};
