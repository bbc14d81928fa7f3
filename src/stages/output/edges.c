#include "rv-filters.h"
#include "rv-joint-filter.h"
#include "rv-stages.h"
#include "rv-steepen.h"

enum { COLOUR, STEADY, FUSED };
enum { NEARNESS, STEPS };
enum { TAPS_EACH_WAY = 4 };

typedef struct {
    float radius, sigma_colour, least_step, ramp, steepening;
} Parameters;

static const RvParameter parameters[] = {
    {"radius", N_("Radius"),
     N_("How far a depth edge may move to meet the picture's. At 0 this stage is left out."),
     RV_FIELD(NUMBER, radius), RV_RANGE(0, 0, 4), .unit = RV_UNIT_SIZE},
    {"sigma-colour", N_("Colour falloff"), N_("Neighbours count less from about this difference."),
     RV_FIELD(NUMBER, sigma_colour), RV_RANGE(25, 2, 255), .unit = RV_UNIT_LEVELS, .curved = TRUE},
    {"least-step", N_("Minimum step"),
     N_("Gentler changes of depth are left alone, so that texture is not copied into them."),
     RV_FIELD(NUMBER, least_step), RV_RANGE(8, 1, 100), .unit = RV_UNIT_LEVELS, .curved = TRUE},
    {"ramp", N_("Slope of a blurred edge"),
     N_("A pixel on a steeper slope is neither foreground nor background, and has little weight."),
     RV_FIELD(NUMBER, ramp), RV_RANGE(10, 1, 255), .unit = N_("levels per % of size"), .curved = TRUE},
    {"steepening", N_("Steepening"),
     N_("Carrying blurs a video's steps. This is how strongly their slopes are drawn to the top and the "
        "foot."),
     RV_FIELD(NUMBER, steepening), RV_RANGE(0, 0, 3)},
    {0},
};

static gboolean plan(RvPlanning *planning, GError **error)
{
    return ((const Parameters *)planning->parameters)->radius > 0 ||
           rv_fail(error, RV_ERROR_ABSENT, _("The edges are left as they are"));
}

/* 1 beside a step in depth. A plane, however steep, equals its own blur and gets 0. */
RV_VECTORISED static RvImage *find_steps(const RvImage *map, float sigma, float least_step)
{
    const gsize area = rv_image_area(map);
    g_autoptr(RvImage) bend = rv_gaussian(map, sigma);
    for (gsize i = 0; i < area; i++)
        bend->data[i] = fabsf(bend->data[i] - map->data[i]);
    RvImage *steps = rv_gaussian(bend, sigma);
    for (gsize i = 0; i < area; i++)
        steps->data[i] = rv_smoothstep(0.05f * least_step, 0.15f * least_step, steps->data[i]);
    return steps;
}

/* Takes @changed, and returns it with @map's values away from the steps. */
RV_VECTORISED static RvImage *beside_steps(const RvImage *map, RvImage *changed, const RvImage *steps)
{
    for (gsize i = 0; i < rv_image_area(map); i++)
        changed->data[i] = rv_mix(map->data[i], changed->data[i], steps->data[i]);
    return changed;
}

/* Near 0 on a blurred edge, whose slope is steeper than @ramp. */
RV_VECTORISED static RvImage *weigh_by_slope(const RvImage *map, float ramp)
{
    g_autoptr(RvImage) gradient = rv_gradient(map, 0);
    RvImage *weights = rv_image_new_unset(map->width, map->height, 1);
    const float *across = gradient->data, *down = rv_image_plane(gradient, 1);
    const float steepness = rv_square(RV_LEVELS * rv_image_length(map, 1) / ramp);
    for (gsize i = 0; i < rv_image_area(map); i++)
        weights->data[i] = 1 / (1 + steepness * (rv_square(across[i]) + rv_square(down[i])));
    return weights;
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const Parameters *p = run->parameters;
    g_autoptr(RvImage) fused =
        rv_image_fit(run->images[run->images[STEADY] ? STEADY : FUSED], run->images[COLOUR]);
    const int radius = MAX(1, rv_round(rv_image_length(fused, p->radius)));
    g_autoptr(RvImage) confidence = weigh_by_slope(fused, p->ramp);
    run->result->images[STEPS] = find_steps(fused, (float)radius / 2, p->least_step / RV_LEVELS);
    const RvImage *steps = run->result->images[STEPS];
    const RvJointFilter filter = {.radius = radius,
                                  .stride = (radius + TAPS_EACH_WAY - 1) / TAPS_EACH_WAY,
                                  .sigma_colour = p->sigma_colour / RV_LEVELS,
                                  .confidence = confidence,
                                  .wanted = steps};
    RvImage **nearness = &run->result->images[NEARNESS];
    *nearness = beside_steps(fused, rv_weighted_median(fused, run->images[COLOUR], &filter), steps);
    if (p->steepening > 0 && run->images[STEADY])
        rv_image_replace(nearness, rv_steepen(*nearness, 2 * radius, p->steepening, steps));
    return TRUE;
}

const RvStageClass rv_edges_class = {
    .id = "edges",
    .title = N_("Edges"),
    .summary = N_("Sharpens each step in depth and moves it onto the picture's own edge."),
    .equation = "D(p) = weighted median of D(q),  w = G(p − q) G(I(p) − I(q))",
    .symbols =
        N_("p: this pixel. q: its neighbours. D: depth. I: colour. w: a neighbour's weight. G: a Gaussian."),
    .weakness = N_("Where both sides of an edge have one colour, there is nothing to move it to."),
    .inputs = (const RvInput[]){{"working.colour"},
                                {"steady.nearness", .optional = TRUE},
                                {"fusion.nearness", .is_fallback = TRUE},
                                {0}},
    .outputs = (const RvOutput[]){{"nearness", N_("Sharpened depth"), RV_KIND_NEARNESS, .is_stored = TRUE},
                                  {"steps", N_("Where it acts"), RV_KIND_MASK},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .plan = plan,
    .run = run,
};
