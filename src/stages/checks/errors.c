#include "rv-cues.h"
#include "rv-report.h"
#include "rv-spread.h"
#include "rv-stages.h"

/* After these come the fusion's own inputs, of which the plan keeps those that the fusion reads. */
enum { FUSED, TRUTH, FUSED_VARIANCE, STEADY, STEADY_VARIANCE, SHARPENED, FIRST_VOTE };
enum { RESULT, OVERCONFIDENCE, FIRST_CUE };
enum { SCORED_PIXELS = 80000 };

static RvImage *judge(const RvImage *truth, const RvImage *nearness, const RvImage *variance, RvScore *score)
{
    int width = truth->width, height = truth->height;
    rv_fit_area(&width, &height, SCORED_PIXELS);
    g_autoptr(RvImage) sample = rv_resize_known(truth, width, height);
    g_autoptr(RvImage) deviation = rv_image_copy(variance);
    for (gsize i = 0; i < rv_image_area(deviation); i++)
        deviation->data[i] = sqrtf(deviation->data[i]) / RV_LEVELS;
    rv_score(sample, nearness, deviation, score);
    RvImage *error = rv_image_copy(nearness);
    for (gsize i = 0; i < rv_image_area(error); i++)
        error->data[i] = RV_LEVELS * (error->data[i] * score->gain + score->offset - truth->data[i]);
    return error;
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

static RvScore *add_entry(RvReport *report, int cue)
{
    report->entries[report->count].cue = cue;
    return &report->entries[report->count++].score;
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const RvImage *const *in = run->images;
    RvImage **out = run->result->images;
    RvReport *report = rv_result_add_details(run->result, &report_type);
    report->entries = g_new0(RvReportEntry, 1 + run->stage->n_cues);
    const RvImage *unsharpened = in[STEADY] ? in[STEADY] : in[FUSED];
    const RvImage *variance = in[STEADY] ? in[STEADY_VARIANCE] : in[FUSED_VARIANCE];
    out[RESULT] =
        judge(in[TRUTH], in[SHARPENED] ? in[SHARPENED] : unsharpened, variance, add_entry(report, -1));
    out[OVERCONFIDENCE] = rv_image_copy(out[RESULT]);
    for (gsize i = 0; i < rv_image_area(variance); i++)
        out[OVERCONFIDENCE]->data[i] = fabsf(out[RESULT]->data[i]) / sqrtf(variance->data[i] + 0.1f);
    for (int cue = 0; cue < run->stage->n_cues; cue++) {
        const int group = FIRST_VOTE + cue * RV_VOTE_INPUTS;
        const int vote = rv_find_vote(run->step->inputs + group);
        if (vote >= 0)
            out[FIRST_CUE + cue] =
                judge(in[TRUTH], in[group + vote], in[group + vote + 1], add_entry(report, cue));
    }
    return TRUE;
}

static gboolean plan(RvPlanning *planning, GError **error G_GNUC_UNUSED)
{
    for (int cue = 0; cue < planning->stage->n_cues; cue++)
        planning->omits[FIRST_CUE + cue] =
            rv_find_vote(planning->inputs + FIRST_VOTE + cue * RV_VOTE_INPUTS) < 0;
    return TRUE;
}

static void declare(RvStage *stage)
{
    for (RvPipeline cue = stage->cues; *cue; cue++) {
        rv_stage_add_vote(stage, *cue, (RvInput){.optional = TRUE, .if_first_reads = TRUE});
        rv_stage_add_output(stage, (RvOutput){.id = (*cue)->id,
                                              .title = rv_lasting_text(_("%s, error"), rv_cue_title(*cue)),
                                              .kind = RV_KIND_SIGNED,
                                              .unit = RV_UNIT_LEVELS});
    }
}

const RvStageClass rv_errors_class = {
    .id = "errors",
    .title = N_("Errors"),
    .summary = N_("How far the result and each cue lie from the truth, after the best scale and shift. "
                  "Red is too near."),
    .equation = "C = cov(D, D*) / (σ(D) σ(D*))",
    .reference = "Jeong et al., eq. 6",
    .inputs = (const RvInput[]){{"fusion.nearness"},
                                {"truth.nearness"},
                                {"fusion.variance"},
                                {"steady.nearness", .optional = TRUE},
                                {"steady.variance", .optional = TRUE},
                                {"edges.nearness", .optional = TRUE},
                                {0}},
    .outputs =
        (const RvOutput[]){
            {"result", N_("Error of the result"), RV_KIND_SIGNED, .unit = RV_UNIT_LEVELS},
            {"overconfidence", N_("Where it is confidently wrong"), RV_KIND_AMOUNT, .unit = N_("deviations")},
            {0}},
    .is_diagnostic = TRUE,
    .declare = declare,
    .plan = plan,
    .run = run,
};
