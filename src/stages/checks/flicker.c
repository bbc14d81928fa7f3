#include "rv-flows.h"
#include "rv-stages.h"

enum { LUMINANCE, EARLIER_LUMINANCE, DEPTH, EARLIER_DEPTH };

static RvImage *working_copy(const RvRun *run, int input)
{
    g_autoptr(RvImage) inside = rv_image_crop(run->images[input], run->result->region);
    return rv_image_resize_like(inside, run->images[LUMINANCE]);
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    g_autoptr(RvImage) trusted_flow =
        rv_trusted_flow(run->images[LUMINANCE], run->images[EARLIER_LUMINANCE], RV_CARRY_PIXELS);
    g_autoptr(RvImage) earlier = working_copy(run, EARLIER_DEPTH);
    g_autoptr(RvImage) carried = rv_flow_carry(trusted_flow, (const RvImage *[]){earlier, NULL});
    RvImage *change = run->result->images[0] = working_copy(run, DEPTH);
    for (gsize i = 0; i < rv_image_area(change); i++)
        change->data[i] = 100 * (change->data[i] - carried->data[i]) *
                          rv_smoothstep(0.2f, 0.6f, rv_image_plane(carried, 1)[i]);
    return TRUE;
}

const RvStageClass rv_flicker_class = {
    .id = "flicker",
    .title = N_("Flicker"),
    .summary = N_(
        "How much each thing's depth has changed since the frame before, wherever the flow can follow it."),
    .inputs = (const RvInput[]){{"working.luminance"},
                                {"working.luminance", .frame = -1},
                                {"depth.nearness"},
                                {"depth.nearness", .frame = -1},
                                {0}},
    .outputs = (const RvOutput[]){{"change", N_("Flicker"), RV_KIND_SIGNED, .unit = N_("% of range")}, {0}},
    .is_diagnostic = TRUE,
    .full_size = TRUE,
    .run = run,
};
