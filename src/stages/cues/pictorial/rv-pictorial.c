#include "rv-pictorial.h"

#include "rv-align.h"
#include "rv-spread.h"

static const float least_confidence = 0.01f;

gboolean rv_pictorial_needs_input(const RvPlanning *planning, int input)
{
    return input != RV_PICTORIAL_NETWORK || ((const RvPictorialParameters *)planning->parameters)->stands_in;
}

gboolean rv_pictorial_plan(RvPlanning *planning, GError **error)
{
    return !planning->inputs[RV_PICTORIAL_NETWORK] ||
           rv_fail(error, RV_ERROR_ABSENT, _("This cue is used only while no network runs"));
}

RvImage *rv_pictorial_begin_evidence(RvRun *run)
{
    return run->result->images[RV_PICTORIAL_EVIDENCE] = rv_drawing_ground(run->images[RV_PICTORIAL_COLOUR]);
}

static void stay_silent(RvRun *run)
{
    const RvImage *size = run->images[RV_PICTORIAL_GUIDE];
    RvImage **out = run->result->images;
    out[RV_PICTORIAL_NEARNESS] = rv_image_new_filled(size->width, size->height, 0.5f);
    out[RV_PICTORIAL_VARIANCE] = rv_image_new_filled(size->width, size->height, RV_SILENT_VARIANCE);
    rv_drawing_line(out[RV_PICTORIAL_EVIDENCE], (RvPoint){0, 1}, (RvPoint){1, 0}, 0.2f, RV_INK_PINK);
}

void rv_pictorial_store(RvRun *run, const RvImage *nearness, float confidence, const RvImage *local)
{
    if (!(confidence > least_confidence)) {
        stay_silent(run);
        return;
    }
    const RvImage *guide = run->images[RV_PICTORIAL_GUIDE];
    const float deviation = ((const RvPictorialParameters *)run->parameters)->deviation;
    g_autoptr(RvImage) enlarged = rv_image_resize_like(nearness, guide);
    RvImage *estimate = rv_spread(enlarged, guide, rv_image_length(guide, 1), 0.1f);
    run->result->images[RV_PICTORIAL_NEARNESS] = estimate;
    rv_alignment_apply(rv_align_to_unit(estimate, NULL), estimate);
    RvImage *variance =
        local ? rv_image_resize_like(local, guide) : rv_image_new_filled(guide->width, guide->height, 1);
    run->result->images[RV_PICTORIAL_VARIANCE] = variance;
    for (gsize i = 0; i < rv_image_area(variance); i++)
        variance->data[i] =
            rv_min(rv_square(deviation) / rv_max(confidence * variance->data[i], 1e-9f), RV_SILENT_VARIANCE);
}
