#include "rv-flow.h"
#include "rv-stages.h"
#include "rv-statistics.h"

enum { PREVIOUS, CURRENT, NEXT };
enum { VECTORS, RESIDUAL, BACKWARD };

typedef struct {
    RvFlowOptions flow;
    float cut;
    gboolean backward;
} Parameters;

static const RvParameter parameters[] = {
    {"finest-level", N_("Finest level"),
     N_("How often the picture is halved for the last search. Lower is finer and slower."),
     RV_FIELD(COUNT, flow.finest_level), RV_RANGE(1, 0, 3)},
    {"iterations", N_("Iterations"), N_("The most steps that one patch takes towards its match."),
     RV_FIELD(COUNT, flow.iterations), RV_RANGE(8, 1, 32)},
    {"smoothness", N_("Smoothness"), N_("How strongly neighbours are made to move alike."),
     RV_FIELD(NUMBER, flow.smoothness), RV_RANGE(1, 0, 8), .curved = TRUE},
    {"cut", N_("Cut threshold"),
     N_("If the next frame, moved back along the flow, correlates less than this with this one, the shot "
        "ends here and the previous frame is used."),
     RV_FIELD(NUMBER, cut), RV_RANGE(0.75, 0, 1)},
    {"backward", N_("Also backward"), N_("Also follows each pixel into the previous frame, as a check."),
     RV_FIELD(SWITCH, backward)},
    {0},
};

static gboolean plan(RvPlanning *planning, GError **error)
{
    planning->omits[BACKWARD] = !((const Parameters *)planning->parameters)->backward;
    return planning->inputs[PREVIOUS] || planning->inputs[NEXT] ||
           rv_fail(error, RV_ERROR_ABSENT, _("A still picture has no motion"));
}

/* Returns FALSE, having stored nothing, if there is a cut between the frames. */
static gboolean track(RvRun *run, int neighbour, int output)
{
    const Parameters *p = run->parameters;
    const RvImage *current = run->images[CURRENT];
    g_autoptr(RvImage) other = rv_image_fit(run->images[neighbour], current);
    g_autoptr(RvImage) flow = rv_flow(current, other, &p->flow);
    g_autoptr(RvImage) residual = rv_flow_pull(other, flow);
    const gsize area = rv_image_area(current);
    if (rv_correlation(current->data, residual->data, area) < p->cut)
        return FALSE;
    for (gsize i = 0; i < area; i++)
        residual->data[i] = RV_LEVELS * fabsf(residual->data[i] - current->data[i]);
    rv_image_rescale(flow, (float)(neighbour - CURRENT) / rv_image_length(flow, 1), 0);
    run->result->images[output] = g_steal_pointer(&flow);
    if (output == VECTORS)
        run->result->images[RESIDUAL] = g_steal_pointer(&residual);
    return TRUE;
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    RvImage **out = run->result->images;
    run->result->region = run->inputs[CURRENT]->region;
    const gboolean went_ahead = run->images[NEXT] && track(run, NEXT, VECTORS);
    if (!went_ahead && !(run->images[PREVIOUS] && track(run, PREVIOUS, VECTORS))) {
        out[VECTORS] = rv_image_new_like(run->images[CURRENT], 2);
        out[RESIDUAL] = rv_image_new_like(run->images[CURRENT], 1);
    }
    if (((const Parameters *)run->parameters)->backward &&
        !(went_ahead && run->images[PREVIOUS] && track(run, PREVIOUS, BACKWARD)))
        out[BACKWARD] = rv_image_new_like(run->images[CURRENT], 2);
    return TRUE;
}

const RvStageClass rv_flow_class = {
    .id = "flow",
    .title = N_("Optical flow"),
    .summary = N_("Where each pixel goes in the next frame, found coarse to fine by dense inverse search."),
    .equation = "v = argmin Σ (I(x + v, t + 1) − I(x, t))²",
    .symbols = N_("v: the motion. I(x, t): the brightness at the place x in frame t. argmin: the motion that "
                  "makes the sum least."),
    .weakness = N_("It guesses on blank surfaces, and where something has just been covered."),
    .reference = "Li et al., eq. 1, 2",
    .inputs = (const RvInput[]){{"working.luminance", .frame = -1, .optional = TRUE},
                                {"working.luminance"},
                                {"working.luminance", .frame = 1, .optional = TRUE},
                                {0}},
    .outputs =
        (const RvOutput[]){
            {"vectors", N_("Motion vectors"), RV_KIND_VECTOR, .unit = RV_UNIT_SIZE},
            {"residual", N_("What the flow leaves unexplained"), RV_KIND_AMOUNT, .unit = RV_UNIT_LEVELS},
            {"backward", N_("Motion since the previous frame"), RV_KIND_VECTOR, .unit = RV_UNIT_SIZE},
            {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .plan = plan,
    .run = run,
};
