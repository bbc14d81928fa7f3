#include "rv-edge-width.h"
#include "rv-filters.h"
#include "rv-measured-cue.h"
#include "rv-spread.h"
#include "rv-statistics.h"

enum { LUMINANCE, GUIDE };
enum { BLUR = RV_CUE_MEASUREMENT + 1 };
enum { TEXTURE, EDGE_WIDTH };

typedef struct {
    int measure;
    float spread;
    RvScaling scaling;
    float reach, least_blur;
} Parameters;

static const RvChoice measures[] = {
    {"texture", N_("Amount of texture (Li et al.)")}, {"edge-width", N_("Width of edges")}, {0}};

static const RvParameter parameters[] = {
    {"measure", N_("Measure"),
     N_("The width of edges tells a blank wall from a blurred one, and gives no estimate when all is sharp."),
     RV_FIELD(CHOICE, measure), .choices = measures},
    {"spread", N_("Spread"),
     N_("The deviation of the Gaussian that carries sharpness from edges to their surroundings."),
     RV_FIELD(NUMBER, spread), RV_RANGE(1.2, 0, 8), .unit = RV_UNIT_SIZE, .curved = TRUE},
    RV_SCALING_PARAMETERS(20, 400, RV_UNIT_LEVELS),
    {"reach", N_("Reach of an edge"), N_("For the width of edges: how far it is carried within a region."),
     RV_FIELD(NUMBER, reach), RV_RANGE(8, 1, 30), .unit = RV_UNIT_SIZE},
    {"least-blur", N_("Minimum blur"),
     N_("For the width of edges: smaller differences come from shadows and soft things, not from the lens."),
     RV_FIELD(NUMBER, least_blur), RV_RANGE(0.4, 0.05, 2), .unit = RV_UNIT_SIZE},
    {0},
};

static gboolean needs_input(const RvPlanning *planning, int input)
{
    return input == LUMINANCE || ((const Parameters *)planning->parameters)->measure == EDGE_WIDTH;
}

static gboolean plan(RvPlanning *planning, GError **error G_GNUC_UNUSED)
{
    const int measure = ((const Parameters *)planning->parameters)->measure;
    planning->omits[RV_CUE_MEASUREMENT] = measure == EDGE_WIDTH;
    planning->omits[BLUR] = measure != EDGE_WIDTH;
    return TRUE;
}

static void estimate_by_edge_width(RvRun *run)
{
    const Parameters *p = run->parameters;
    g_autoptr(RvImage) edges = rv_edge_width(run->images[LUMINANCE]);
    g_autoptr(RvImage) spread = rv_spread(edges, run->images[GUIDE], rv_image_length(edges, p->reach), 0.8f);
    const gsize area = rv_image_area(edges);
    const float *evidence = spread->data, some_evidence = 0.002f, percent = rv_image_length(edges, 1);
    const float typical = rv_mean(rv_image_plane(edges, 1), area) / (rv_mean(edges->data, area) + 1e-9f);
    RvImage *blur = rv_image_new_like(edges, 1);
    run->result->images[BLUR] = blur;
    for (gsize i = 0; i < area; i++)
        blur->data[i] = rv_max(rv_image_plane(spread, 1)[i] + some_evidence * typical, 0) /
                        (evidence[i] + some_evidence) / percent;

    const float least = rv_quantile(blur->data, area, 0.02f);
    const float range = rv_quantile(blur->data, area, 0.9f) - least + 1e-6f;
    const float inflation = 1 + rv_square(rv_square(rv_min(p->least_blur / range, 100)));
    RvImage *nearness = rv_image_new_like(edges, 1), *variance = rv_image_new_like(edges, 1);
    for (gsize i = 0; i < area; i++) {
        nearness->data[i] = rv_clamp(1 - (blur->data[i] - least) / rv_max(range, p->least_blur), 0, 1);
        variance->data[i] =
            rv_min(RV_BLIND_VARIANCE * inflation * (1 + 0.02f / (evidence[i] + 1e-6f)), RV_SILENT_VARIANCE);
    }
    rv_store_gaussian(run->result, nearness, variance);
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const Parameters *p = run->parameters;
    if (p->measure == EDGE_WIDTH) {
        estimate_by_edge_width(run);
        return TRUE;
    }
    g_autoptr(RvImage) gradient = rv_gradient(run->images[LUMINANCE], 0);
    g_autoptr(RvImage) strength = rv_magnitude(gradient);
    rv_image_rescale(strength, 8 * RV_LEVELS, 0); /* The paper's Sobel kernel is not normalised. */
    RvImage *sharpness = rv_gaussian(strength, rv_image_length(strength, p->spread));
    run->result->images[RV_CUE_MEASUREMENT] = sharpness;
    rv_store_estimate(run->result, rv_estimate_from_measurement(sharpness, &p->scaling));
    return TRUE;
}

static gboolean posterior(const void *values, const RvResult *result, int x, int y, float probability[256])
{
    const Parameters *p = values;
    return p->measure == TEXTURE && rv_measured_posterior(&p->scaling, result, x, y, probability);
}

const RvStageClass rv_defocus_class = {
    .id = "defocus",
    .title = N_("Defocus"),
    .summary =
        N_("The lens is focused on what is near, so sharp means near. The paper calls this accommodation."),
    .equation = "D = α · G ∗ √(Sx² + Sy²);  P(D | M) ∝ exp(−(αM)² / 2D²) / D",
    .symbols = N_("D: nearness. Sx, Sy: the change in brightness across and down. G ∗: a blur. M: the "
                  "measured sharpness. α: a scale. P(D | M): how likely D is at that sharpness."),
    .weakness = N_("A blank wall has no sharp edges, and a distant wood has many. Blur in front of the focus "
                   "is taken for distance."),
    .reference = "Li et al., eq. 4, 9, 24, 30",
    .inputs = (const RvInput[]){{"working.luminance"}, {"guidance.colour"}, {0}},
    .outputs = (const RvOutput[]){RV_ESTIMATE_OUTPUTS,
                                  {"measurement", N_("Sharpness"), RV_KIND_AMOUNT, .unit = RV_UNIT_LEVELS},
                                  {"blur", N_("Width of edges"), RV_KIND_AMOUNT, .unit = RV_UNIT_SIZE},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .needs_input = needs_input,
    .plan = plan,
    .run = run,
    .posterior = posterior,
};
