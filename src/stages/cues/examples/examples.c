#include "rv-joint-filter.h"
#include "rv-stages.h"

enum { GUIDE, INITIAL, DISAGREEMENT, COST };
enum { NEARNESS, VARIANCE };
enum { MEDIAN, BILATERAL };
enum { TAPS_EACH_WAY = 7 };

typedef struct {
    int filter;
    float radius, sigma_colour, cost_deviation;
} Parameters;

static const RvChoice filters[] = {
    {"median", N_("Weighted median")}, {"bilateral", N_("Joint bilateral")}, {0}};

static const RvParameter parameters[] = {
    {"filter", N_("Filter"),
     N_("Jeong et al. use the median, which wrong votes sway less; Konrad et al. the bilateral mean."),
     RV_FIELD(CHOICE, filter), .choices = filters},
    {"radius", N_("Radius"), N_("How far the filter reaches. At 0 the initial depth stays as it is."),
     RV_FIELD(NUMBER, radius), RV_RANGE(12, 0, 30), .unit = RV_UNIT_SIZE},
    {"sigma-colour", N_("Colour falloff"),
     N_("Neighbours count less from about this difference in the guide."), RV_FIELD(NUMBER, sigma_colour),
     RV_RANGE(25, 2, 255), .unit = RV_UNIT_LEVELS, .curved = TRUE},
    {"cost-deviation", N_("Error of a poor match"),
     N_("Added to the candidates' disagreement, for a match cost of 1."), RV_FIELD(NUMBER, cost_deviation),
     RV_RANGE(30, 0, 255), .unit = RV_UNIT_LEVELS},
    {0},
};

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const Parameters *p = run->parameters;
    const RvImage *guide = run->images[GUIDE];
    g_autoptr(RvImage) initial = rv_image_resize_like(run->images[INITIAL], guide);
    const int radius = MIN(rv_round(rv_image_length(guide, p->radius)), MAX(guide->width, guide->height));
    const RvJointFilter filter = {.radius = radius,
                                  .stride = MAX(1, (radius + TAPS_EACH_WAY - 1) / TAPS_EACH_WAY),
                                  .sigma_colour = p->sigma_colour / RV_LEVELS};
    run->result->images[NEARNESS] =
        (p->filter == MEDIAN ? rv_weighted_median : rv_weighted_mean)(initial, guide, &filter);

    g_autoptr(RvImage) variance = rv_image_copy(run->images[DISAGREEMENT]);
    for (gsize i = 0; i < rv_image_area(variance); i++)
        variance->data[i] += rv_square(p->cost_deviation) * run->images[COST]->data[i];
    run->result->images[VARIANCE] = rv_image_resize_like(variance, guide);
    return TRUE;
}

const RvStageClass rv_examples_class = {
    .id = "examples",
    .title = N_("Refined depth"),
    .summary =
        N_("Filters the initial depth along the picture's outlines. The result is the cue of the examples."),
    .equation = "D(p) = weighted median of D₀(q),  w = G(p − q) G(J(p) − J(q))",
    .symbols = N_("D₀, D: the nearness before and after. p: a pixel. q: its neighbours. J: the picture "
                  "without its texture. G: a bell curve."),
    .weakness =
        N_("It moves depth onto the picture's outlines, but cannot add a thing that no candidate has."),
    .reference = "Jeong et al., section 3.3",
    .inputs = (const RvInput[]){{"guidance.colour"},
                                {"regression.nearness"},
                                {"regression.disagreement"},
                                {"regression.cost"},
                                {0}},
    .outputs = (const RvOutput[]){{"nearness", N_("Refined depth"), RV_KIND_NEARNESS},
                                  {"variance", N_("Variance"), RV_KIND_VARIANCE, .unit = RV_UNIT_VARIANCE},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .run = run,
    .cue_title = N_("Examples"),
};
