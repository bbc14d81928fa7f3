#include "rv-dissolves.h"
#include "rv-filters.h"
#include "rv-flows.h"
#include "rv-stages.h"
#include "rv-statistics.h"

enum { DETAIL_PIXELS = 16000 };

static const RvDetailsType energy_type = {.size = sizeof(RvEnergy)};

const RvEnergy *rv_energy_of(const RvResult *energy)
{
    return rv_result_details(energy, &energy_type);
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const RvImage *luma = rv_pyramid_level(rv_pyramid_of(run->inputs[0]), DETAIL_PIXELS);
    g_autoptr(RvImage) gradient = rv_gradient(luma, 0);
    const gsize area = rv_image_area(luma);
    const RvEnergy energy = {.coarse = rv_square(rv_contrast(luma)),
                             .fine = rv_dot(gradient->data, gradient->data, 2 * area) / (float)area + 1e-12f};
    *(RvEnergy *)rv_result_add_details(run->result, &energy_type) = energy;
    run->result->images[0] = rv_image_new_filled(1, 1, sqrtf(energy.fine));
    return TRUE;
}

const RvStageClass rv_energy_class = {
    .id = "energy",
    .title = N_("Detail"),
    .summary = N_("How much contrast and detail a frame has. Both dip in a dissolve, by which it is found."),
    .equation = "E = (1 − α)² E_before + α² E_after",
    .symbols = N_("E: the detail of a frame in a dissolve. α: how far the dissolve has got, from 0 to 1."),
    .inputs = (const RvInput[]){{"luma"}, {0}},
    .outputs = (const RvOutput[]){{"detail", N_("Detail"), RV_KIND_AMOUNT}, {0}},
    .run = run,
};
