#include "rv-figures.h"
#include "rv-matte.h"
#include "rv-stages.h"

enum { LOGITS };
enum { MATTES, COLOUR };

typedef struct {
    float reach, belief;
} Parameters;

static const RvParameter parameters[] = {
    {"reach", N_("Reach"),
     N_("How far from the rough outline a pixel's colour may decide its side. Loose hair needs more."),
     RV_FIELD(NUMBER, reach), RV_RANGE(2, 0.5, 8), .unit = RV_UNIT_SIZE, .curved = TRUE},
    {"belief", N_("Belief in colour"),
     N_("How much colour counts against the network. At 0 the rough mask is only enlarged."),
     RV_FIELD(NUMBER, belief), RV_RANGE(0.4, 0, 5), .curved = TRUE},
    {0},
};

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    const RvImage *stack = run->images[LOGITS];
    g_autoptr(RvPicture) frame = rv_source_frame(run->source, run->frame, error);
    if (!frame)
        return FALSE;
    const RvPicture *small = run->result->pictures[COLOUR] =
        rv_picture_resize(frame, stack->width, stack->height);
    const RvMatteOptions options = {.reach = rv_max(rv_image_length(stack, p->reach), 1),
                                    .belief = p->belief};
    GArray *figures = rv_figures_add_to(run->result, run->inputs[LOGITS]);
    run->result->images[MATTES] = rv_figures_new_stack(figures, stack);
    for (int i = 0; i < (int)figures->len; i++) {
        RvFigure *figure = &g_array_index(figures, RvFigure, i);
        const RvImage logits = rv_image_view(stack, i);
        RvImage alpha = rv_image_view(run->result->images[MATTES], i);
        if (!figure->matte.image)
            figure->matte = rv_matte_fit(&logits, frame, &options);
        rv_matte_add(&figure->matte, small, &alpha);
    }
    return TRUE;
}

const RvStageClass rv_matting_class = {
    .id = "matting",
    .title = N_("Matting"),
    .summary = N_("Learns the colours on both sides of each outline, so that every pixel can be given its "
                  "share of the object."),
    .equation = "α = a · I + b;  a ∝ Σ⁻¹ (μ_inside − μ_outside)",
    .weakness = N_("Where both sides have the same colours, the rough outline stays."),
    .inputs = (const RvInput[]){{"objects.logits"}, {0}},
    .outputs = (const RvOutput[]){{"mattes", N_("Small matte"), RV_KIND_MASK, .stacked = TRUE},
                                  {"colour", N_("Small picture"), RV_KIND_COLOUR},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .plan = rv_plan_reading_frame,
    .run = run,
};
