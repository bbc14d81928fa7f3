#include "rv-flows.h"
#include "rv-stages.h"

/* The inputs after the first are by output. */
enum { OWN, FIRST_NEIGHBOUR };

static gboolean needs_input(const RvPlanning *planning, int input)
{
    return input == OWN || input == FIRST_NEIGHBOUR + planning->output;
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const RvResult *neighbour = run->inputs[FIRST_NEIGHBOUR + run->output];
    run->result->images[run->output] =
        neighbour ? rv_relative_flow(rv_pyramid_of(run->inputs[OWN]), rv_pyramid_of(neighbour))
                  : rv_image_new(1, 1, 2);
    return TRUE;
}

const RvStageClass rv_neighbours_class = {
    .id = "neighbours",
    .title = N_("Flow to the neighbours"),
    .summary =
        N_("Where each pixel lies in the next frame and in the one before. Cuts, key frames, carried depth, "
           "the fill, objects and strokes all follow these."),
    .weakness = N_("It guesses on blank surfaces, and where something has just been covered."),
    .inputs =
        (const RvInput[]){
            {"luma"}, {"luma", .frame = 1, .optional = TRUE}, {"luma", .frame = -1, .optional = TRUE}, {0}},
    .outputs = (const RvOutput[]){{"ahead", N_("To the next frame"), RV_KIND_VECTOR, .is_stored = TRUE},
                                  {"back", N_("To the frame before"), RV_KIND_VECTOR, .is_stored = TRUE},
                                  {0}},
    .one_output = TRUE,
    .needs_input = needs_input,
    .run = run,
};
