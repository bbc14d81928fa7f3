#include "rv-spread.h"
#include "rv-stages.h"

typedef struct {
    float scale, sigma_colour;
    int iterations;
} Parameters;

static const RvParameter parameters[] = {
    {"scale", N_("Texture size"), N_("Detail smaller than about this is removed."), RV_FIELD(NUMBER, scale),
     RV_RANGE(0.6, 0.05, 4), .unit = RV_UNIT_SIZE, .curved = TRUE},
    {"sigma-colour", N_("Edge contrast"), N_("Edges stronger than about this are restored."),
     RV_FIELD(NUMBER, sigma_colour), RV_RANGE(20, 1, 100), .unit = RV_UNIT_LEVELS, .curved = TRUE},
    {"iterations", N_("Iterations"),
     N_("The first blurs, and each further one restores edges. At 0 the texture stays."),
     RV_FIELD(COUNT, iterations), RV_RANGE(4, 0, 8)},
    {0},
};

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const Parameters *p = run->parameters;
    run->result->images[0] = rv_rolling_guidance(run->images[0], rv_image_length(run->images[0], p->scale),
                                                 p->sigma_colour / RV_LEVELS, p->iterations);
    return TRUE;
}

const RvStageClass rv_guidance_class = {
    .id = "guidance",
    .title = N_("Texture removal"),
    .summary = N_("The rolling guidance filter takes the texture out of the picture and keeps its outlines, "
                  "so that filters guided by it copy no texture into depth."),
    .equation = "J₁ = G ∗ I;  Jₜ₊₁ = joint filter of I, guided by Jₜ",
    .symbols = N_("I: the picture. G ∗: a Gaussian blur. Jₜ: the result after t iterations."),
    .weakness =
        N_("A pattern larger than the texture size counts as outlines, and a thin thing counts as texture."),
    .reference = "Jeong et al., section 3.3",
    .inputs = (const RvInput[]){{"working.colour"}, {0}},
    .outputs = (const RvOutput[]){{"colour", N_("Guide"), RV_KIND_COLOUR}, {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .run = run,
};
