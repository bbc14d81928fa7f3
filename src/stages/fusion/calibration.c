#include "rv-align.h"
#include "rv-filters.h"
#include "rv-stages.h"
#include "rv-statistics.h"

/* For each cue. The opacity is the input before them. */
enum { NEARNESS, VARIANCE, PORTS_EACH };

typedef struct {
    float dissent, discord;
    float scales[]; /* By cue. */
} Parameters;

typedef struct {
    RvImage *nearness, *variance;
    const char *family;
    gboolean is_peer; /* Of the leader, or the leader itself. */
} Cue;

/* A cue of the leader's family is its peer unless it is this much less sure wherever it speaks. */
static const float least_peer_precision = 0.4f;

static float mean_precision(const RvImage *variance)
{
    double sum = 0;
    for (gsize i = 0; i < rv_image_area(variance); i++)
        sum += 1 / sqrtf(variance->data[i] + 0.01f);
    return (float)(sum / (double)rv_image_area(variance));
}

/* What the leader's own error cannot explain of their difference must be the follower's error. It is measured
 * both around each pixel and over the whole picture. */
static void blame_dissent(const Cue *cue, const Cue *leader, const RvImage *weights, float dissent)
{
    const gsize area = rv_image_area(weights);
    g_autoptr(RvImage) excess = rv_image_new_like(weights, 1);
    double sum = 0, total = 1e-30;
    for (gsize i = 0; i < area; i++) {
        excess->data[i] = rv_square(RV_LEVELS * (cue->nearness->data[i] - leader->nearness->data[i])) -
                          leader->variance->data[i];
        sum += weights->data[i] * excess->data[i];
        total += weights->data[i];
    }
    g_autoptr(RvImage) around = rv_gaussian(excess, rv_image_length(excess, 0.5f));
    for (gsize i = 0; i < area; i++)
        cue->variance->data[i] += dissent * (rv_max(around->data[i], 0) + rv_max((float)(sum / total), 0));
}

static void follow(const Cue *cue, const Cue *leader, const RvImage *opacity, float dissent)
{
    g_autoptr(RvImage) weights = rv_image_copy(opacity);
    for (gsize i = 0; i < rv_image_area(weights); i++)
        weights->data[i] /= 400 + cue->variance->data[i];
    const RvAlignment alignment = rv_align(cue->nearness, leader->nearness, weights);
    rv_alignment_apply(alignment, cue->nearness);
    /* A cue is no surer for being squeezed to a leader that sees little relief. */
    rv_image_rescale(cue->variance, rv_square(rv_clamp(alignment.gain, 1, 100)), 0);
    if (!cue->is_peer)
        blame_dissent(cue, leader, weights, dissent);
}

/* The fusion takes errors to be independent, and those of peers are not. So their variances grow until
 * together they are as sure as the surest, and then by how far they differ. */
RV_VECTORISED static void pool_peers(const Cue *cues, int count, float discord)
{
    const gsize area = rv_image_area(cues->nearness);
    g_autoptr(RvImage) sums = rv_image_new_like(cues->nearness, 4);
    float *total = rv_image_plane(sums, 0);
    float *surest = rv_image_plane(sums, 1);
    float *mean = rv_image_plane(sums, 2);
    float *spread = rv_image_plane(sums, 3);
    for (const Cue *cue = cues; cue < cues + count; cue++) {
        if (!cue->is_peer)
            continue;
        for (gsize i = 0; i < area; i++) {
            const float weight = 1 / (cue->variance->data[i] + 1e-3f);
            const float difference = cue->nearness->data[i] - mean[i];
            total[i] += weight;
            surest[i] = rv_max(surest[i], weight);
            mean[i] += difference * weight / total[i];
            spread[i] += weight * difference * (cue->nearness->data[i] - mean[i]);
        }
    }
    for (gsize i = 0; i < area; i++)
        spread[i] = sqrtf(rv_max(spread[i], 0) / total[i]);
    const RvImage sharp = rv_image_view(sums, 3);
    g_autoptr(RvImage) around = rv_gaussian(&sharp, rv_image_length(sums, 2));
    const float typical = rv_mean(around->data, area) + 1e-6f;
    for (gsize i = 0; i < area; i++)
        total[i] *= powf((around->data[i] / typical + 0.3f) / 1.3f, 2 * discord) / surest[i];
    for (const Cue *cue = cues; cue < cues + count; cue++) {
        if (!cue->is_peer)
            continue;
        for (gsize i = 0; i < area; i++)
            cue->variance->data[i] *= total[i];
    }
}

/* For a cue that speaks of part of the picture, that part counts. */
static gboolean is_peer(const Cue *cue, const Cue *leader)
{
    if (cue == leader || !cue->family || g_strcmp0(cue->family, leader->family) != 0)
        return cue == leader;
    g_autoptr(RvImage) ratio = rv_image_new_like(cue->variance, 1);
    for (gsize i = 0; i < rv_image_area(ratio); i++)
        ratio->data[i] = (leader->variance->data[i] + 1e-3f) / (cue->variance->data[i] + 1e-3f);
    return rv_quantile(ratio->data, rv_image_area(ratio), 0.8f) > rv_square(least_peer_precision);
}

/* An extra pass leads by how much surer it is than the first, whose error is the one that was measured on
 * real pictures. So the family as a whole is made no surer than that. */
static void temper_family(const Cue *cues, int count, const Cue *leader)
{
    if (!leader->family)
        return;
    const Cue *first = cues;
    while (g_strcmp0(first->family, leader->family) != 0)
        first++;
    if (first == leader)
        return;
    const float factor = rv_square(mean_precision(leader->variance) / mean_precision(first->variance));
    for (const Cue *cue = first; cue < cues + count; cue++)
        if (g_strcmp0(cue->family, leader->family) == 0)
            rv_image_rescale(cue->variance, factor, 0);
}

static void align_all(Cue *cues, int count, const Cue *leader, const RvRun *run)
{
    const Parameters *p = run->parameters;
    int peers = 0;
    for (Cue *cue = cues; cue < cues + count; cue++) {
        cue->is_peer = is_peer(cue, leader);
        if (cue->is_peer)
            peers++;
        if (cue != leader)
            follow(cue, leader, run->images[0], p->dissent);
    }
    if (peers > 1)
        pool_peers(cues, count, p->discord);
    for (const Cue *cue = cues; cue < cues + count; cue++)
        for (gsize i = 0; i < rv_image_area(cue->variance); i++)
            cue->variance->data[i] = rv_min(cue->variance->data[i], RV_SILENT_VARIANCE);
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const Parameters *p = run->parameters;
    g_autofree Cue *cues = g_new(Cue, run->stage->n_cues);
    int count = 0, leader = 0;
    float best = 0;
    for (int place = 0; place < run->stage->n_cues; place++) {
        const RvImage *const *in = run->images + 1 + place * PORTS_EACH;
        RvImage **out = run->result->images + 1 + place * PORTS_EACH;
        if (!in[NEARNESS])
            continue;
        out[NEARNESS] = rv_image_copy(in[NEARNESS]);
        out[VARIANCE] = rv_image_copy(in[VARIANCE]);
        cues[count] = (Cue){.nearness = out[NEARNESS],
                            .variance = out[VARIANCE],
                            .family = run->stage->cues[place]->class->family};
        rv_image_rescale(out[VARIANCE], rv_square(p->scales[place]), 0);
        const float precision = mean_precision(out[VARIANCE]);
        if (precision > best) {
            best = precision;
            leader = count;
        }
        count++;
    }
    if (count > 0)
        temper_family(cues, count, &cues[leader]);
    align_all(cues, count, &cues[leader], run);
    run->result->images[0] =
        count > 0 ? rv_image_ref(cues[leader].nearness) : rv_image_new_like(run->images[0], 1);
    return TRUE;
}

static gboolean plan(RvPlanning *planning, GError **error G_GNUC_UNUSED)
{
    for (int port = 1; port < planning->stage->n_outputs; port++)
        planning->omits[port] = !planning->inputs[port];
    return TRUE;
}

static void declare(RvStage *stage)
{
    for (RvPipeline cue = stage->cues; *cue; cue++) {
        const char *id = (*cue)->id, *title = rv_cue_title(*cue);
        rv_stage_add_input(stage, (RvInput){.layer = rv_lasting_text("%s.nearness", id), .optional = TRUE});
        rv_stage_add_input(stage, (RvInput){.layer = rv_lasting_text("%s.variance", id), .optional = TRUE});
        rv_stage_add_output(stage, (RvOutput){.id = rv_lasting_text("%s-aligned", id),
                                              .title = rv_lasting_text(_("%s, aligned"), title),
                                              .kind = RV_KIND_NEARNESS});
        rv_stage_add_output(stage, (RvOutput){.id = rv_lasting_text("%s-variance", id),
                                              .title = rv_lasting_text(_("%s, variance"), title),
                                              .kind = RV_KIND_VARIANCE,
                                              .unit = RV_UNIT_VARIANCE});
        rv_stage_add_number(
            stage,
            (RvParameter){.id = id,
                          .label = rv_lasting_text(_("Error: %s"), title),
                          .help =
                              N_("Multiplies the deviation that this cue reports. At 0 the cue is left out."),
                          RV_RANGE(1, 0, 20),
                          .curved = TRUE});
    }
}

static const RvParameter parameters[] = {
    {"dissent", N_("Penalty for disagreement"),
     N_("k: how heavily a cue's unexplained difference from the reference cue counts against it."),
     RV_FIELD(NUMBER, dissent), RV_RANGE(5, 0, 20), .curved = TRUE},
    {"discord", N_("Uncertainty from the passes' disagreement"),
     N_("The network's passes are not penalised for differing. Their error grows with this power of their "
        "difference."),
     RV_FIELD(NUMBER, discord), RV_RANGE(0.15, 0, 1)},
    {0},
};

const RvStageClass rv_calibration_class = {
    .id = "calibration",
    .title = N_("Calibration"),
    .summary = N_("Brings every cue to the scale of the surest, and turns its evidence into a variance "
                  "that matches its real error."),
    .equation = "D′ = a D + b;  V′ = V + k max(0, (D′ − D_reference)² − V_reference)",
    .symbols = N_("D, V: a cue's depth and variance. D′, V′: the same, calibrated. a, b: the scale and the "
                  "offset that fit it to the reference cue. k: the penalty for disagreement."),
    .weakness = N_("Where that reference is confidently wrong, the cues that are right are penalised."),
    .inputs = (const RvInput[]){{"working.opacity"}, {0}},
    .outputs = (const RvOutput[]){{"leader", N_("Reference cue"), RV_KIND_NEARNESS}, {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .declare = declare,
    .plan = plan,
    .run = run,
};
