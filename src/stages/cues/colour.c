#include "rv-filters.h"
#include "rv-stages.h"
#include "rv-statistics.h"

enum { COLOUR, LUMINANCE };
enum { NEARNESS, VARIANCE };

typedef struct {
    float spread, floor, deviation;
} Parameters;

static const RvParameter parameters[] = {
    {"spread", N_("Spread"), N_("The deviation of the Gaussian that smooths the warmth."),
     RV_FIELD(NUMBER, spread), RV_RANGE(0.5, 0, 8), .unit = RV_UNIT_SIZE, .curved = TRUE},
    {"floor", N_("Noise floor"),
     N_("A smaller range of warmth is not stretched to the whole range of depth."), RV_FIELD(NUMBER, floor),
     RV_RANGE(16, 1, 255), .unit = RV_UNIT_LEVELS, .curved = TRUE},
    {"deviation", N_("Assumed error"),
     N_("This cue has no measure of its own error. The default is that of a blind guess."),
     RV_FIELD(NUMBER, deviation), RV_RANGE(74, 1, 255), .unit = RV_UNIT_LEVELS},
    {0},
};

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const Parameters *p = run->parameters;
    const gsize area = rv_image_area(run->images[COLOUR]);
    g_autoptr(RvImage) warmth = rv_image_copy_channel(run->images[COLOUR], 0);
    for (gsize i = 0; i < area; i++)
        warmth->data[i] = 0.713f * (warmth->data[i] - run->images[LUMINANCE]->data[i]); /* BT.601's Cr. */

    RvImage *nearness = rv_gaussian(warmth, rv_image_length(warmth, p->spread));
    const float low = rv_quantile(nearness->data, area, 0.01f);
    const float high = rv_quantile(nearness->data, area, 0.99f);
    const float range = rv_max(high - low, p->floor / RV_LEVELS);
    for (gsize i = 0; i < area; i++)
        nearness->data[i] = rv_clamp(0.5f + (nearness->data[i] - (low + high) / 2) / range, 0, 1);
    run->result->images[NEARNESS] = nearness;
    run->result->images[VARIANCE] =
        rv_image_new_filled(nearness->width, nearness->height, rv_square(p->deviation));
    return TRUE;
}

const RvStageClass rv_colour_class = {
    .id = "colour",
    .title = N_("Colour"),
    .summary = N_("Skin and earth are red, sky and haze are blue: warm colours are taken to be near."),
    .equation = "D ∝ G ∗ (R − Y)",
    .symbols = N_("D: nearness. R: red. Y: luminance. G ∗: a Gaussian blur."),
    .weakness = N_("A red sunset is far, and a blue shirt is near."),
    .reference = "Li et al., fig. 7g",
    .inputs = (const RvInput[]){{"working.colour"}, {"working.luminance"}, {0}},
    .outputs = (const RvOutput[]){{"nearness", N_("Estimate"), RV_KIND_NEARNESS},
                                  {"variance", N_("Variance"), RV_KIND_VARIANCE, .unit = RV_UNIT_VARIANCE},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .run = run,
};
