#include "rv-align.h"
#include "rv-filters.h"
#include "rv-measured-cue.h"
#include "rv-parallax.h"
#include "rv-statistics.h"

enum { FORWARD, BACKWARD, LUMINANCE, NETWORK, HEIGHT };
enum { SPEED, PARALLAX };

typedef struct {
    int measure;
    RvScaling scaling;
    float noise;
} Parameters;

static const RvChoice measures[] = {{"speed", N_("Speed (Li et al.)")}, {"parallax", N_("Parallax")}, {0}};

static const RvParameter parameters[] = {
    {"measure", N_("Measure"),
     N_("Parallax takes out the camera's turning and zooming, and gives no estimate while the camera stands "
        "still."),
     RV_FIELD(CHOICE, measure), .choices = measures},
    RV_SCALING_PARAMETERS(0.2, 5, RV_UNIT_SIZE),
    {"noise", N_("Error of the flow"), N_("For parallax: the flow's error where it is at its best."),
     RV_FIELD(NUMBER, noise), RV_RANGE(0.02, 0.002, 1), .unit = RV_UNIT_SIZE, .curved = TRUE},
    {0},
};

static gboolean needs_input(const RvPlanning *planning, int input)
{
    return input == FORWARD || ((const Parameters *)planning->parameters)->measure == PARALLAX;
}

/* The frames after and before each give a depth. Where they disagree, neither is believed. */
static void merge(RvParallax *forward, const RvParallax *backward)
{
    for (gsize i = 0; i < rv_image_area(forward->nearness); i++) {
        const float ahead = forward->precision->data[i];
        const float behind = backward->precision->data[i];
        const float total = ahead + behind + 1e-12f;
        const float difference = backward->nearness->data[i] - forward->nearness->data[i];
        const float share = behind / total;
        forward->nearness->data[i] += share * difference;
        forward->precision->data[i] = 1 / (1 / total + 2 * share * (1 - share) * rv_square(difference));
    }
}

/* Flow cannot tell a slanted plane from a turn, so the fit needs a guess at the large shapes. Without a
 * network that is height and plain speed, which varies little unless the camera travels. @precision stays
 * near 0 while most of the picture stands still. */
static RvImage *guess_without_network(const RvRun *run, float *precision)
{
    g_autoptr(RvImage) speed = rv_magnitude(run->images[FORWARD]);
    RvImage *guess = rv_gaussian(speed, rv_image_length(speed, 2));
    const gsize area = rv_image_area(guess);
    const float noise = ((const Parameters *)run->parameters)->noise;
    const float typical = rv_quantile(speed->data, area, 0.5f);
    const float top = rv_quantile(guess->data, area, 0.95f) + noise;
    const RvImage *height = run->images[HEIGHT];
    for (gsize i = 0; i < area; i++) {
        const float by_speed = rv_min(guess->data[i] / top, 1);
        guess->data[i] = height ? rv_mix(height->data[i], by_speed, 0.6f) : by_speed;
    }
    *precision = 40 * rv_smoothstep(2 * noise, 8 * noise, typical) *
                 rv_smoothstep(0.12f, 0.3f, rv_flow_beyond_turning(run->images[FORWARD]));
    return guess;
}

static void estimate_by_parallax(RvRun *run)
{
    const Parameters *p = run->parameters;
    float prior = 0;
    g_autoptr(RvImage) guess =
        run->images[NETWORK] ? rv_image_ref(run->images[NETWORK]) : guess_without_network(run, &prior);
    RvParallax parallax = rv_parallax(run->images[FORWARD], guess, run->images[LUMINANCE], p->noise);
    if (run->images[BACKWARD]) {
        RvParallax backward = rv_parallax(run->images[BACKWARD], guess, run->images[LUMINANCE], p->noise);
        merge(&parallax, &backward);
        rv_parallax_clear(&backward);
    }
    /* Where nothing is known the division by next to no travel gives wild values, which must not set the
     * range. */
    RvImage *variance = rv_image_new_like(guess, 1);
    for (gsize i = 0; i < rv_image_area(guess); i++) {
        const float seen = parallax.precision->data[i], precision = seen + prior;
        parallax.nearness->data[i] =
            (seen * parallax.nearness->data[i] + prior * guess->data[i] + 2 * 0.5f) / (precision + 2);
        variance->data[i] = rv_min(rv_square(RV_LEVELS) / (precision + 1e-12f), RV_SILENT_VARIANCE);
    }
    RvAlignment unit = rv_align_to_unit(parallax.nearness, NULL);
    if (unit.gain > 1)
        unit = (RvAlignment){1, 0.5f - (0.5f - unit.offset) / unit.gain};
    rv_alignment_apply(unit, parallax.nearness);
    rv_store_gaussian(run->result, rv_image_ref(parallax.nearness), variance);
    run->result->images[RV_CUE_MEASUREMENT] = rv_magnitude(parallax.flow);
    rv_parallax_clear(&parallax);
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const Parameters *p = run->parameters;
    if (p->measure == PARALLAX) {
        estimate_by_parallax(run);
        return TRUE;
    }
    RvImage *speed = rv_magnitude(run->images[FORWARD]);
    run->result->images[RV_CUE_MEASUREMENT] = speed;
    rv_store_estimate(run->result, rv_estimate_from_measurement(speed, &p->scaling));
    return TRUE;
}

static gboolean posterior(const void *values, const RvResult *result, int x, int y, float probability[256])
{
    const Parameters *p = values;
    return p->measure == SPEED && rv_measured_posterior(&p->scaling, result, x, y, probability);
}

const RvStageClass rv_motion_class = {
    .id = "motion",
    .title = N_("Motion"),
    .summary = N_("Near things cross the picture faster than far ones."),
    .equation = "D = α √(vx² + vy²);  P(D | M) ∝ exp(−(αM)² / 2D²) / D",
    .symbols = N_("D: nearness. vx, vy: the motion across and down. M: its speed. α: a scale. P(D | M): how "
                  "likely D is at that speed."),
    .weakness = N_("It holds only while the camera travels past things that stand still. A turning camera "
                   "moves far and near alike."),
    .reference = "Li et al., eq. 3, 8, 23, 30",
    .inputs = (const RvInput[]){{"flow.vectors"},
                                {"flow.backward", .optional = TRUE},
                                {"working.luminance"},
                                {"network.nearness", .optional = TRUE},
                                {"height.nearness", .optional = TRUE, .is_fallback = TRUE},
                                {0}},
    .outputs = (const RvOutput[]){RV_ESTIMATE_OUTPUTS,
                                  {"measurement", N_("Speed"), RV_KIND_AMOUNT, .unit = RV_UNIT_SIZE},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .needs_input = needs_input,
    .run = run,
    .posterior = posterior,
};
