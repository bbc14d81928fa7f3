#include "rv-extra-pass.h"

#include "rv-filters.h"
#include "rv-network-cue.h"
#include "rv-resample.h"
#include "rv-spread.h"

/* Errors are compared on this many cells, so that the weights carry no outlines of their own into the fusion.
 */
enum { UNCERTAINTY_CELLS = 6000 };

/* Smoothing stops at the first pass's steps, so that a change in their height leaves no halo. */
static void borrow_detail(RvImage *nearness, const RvImage *first, float blur)
{
    for (gsize i = 0; i < rv_image_area(first); i++)
        nearness->data[i] -= first->data[i];
    g_autoptr(RvImage) shapes = rv_spread(nearness, first, rv_image_length(first, blur), 0.15f);
    for (gsize i = 0; i < rv_image_area(first); i++)
        nearness->data[i] = rv_clamp(first->data[i] + shapes->data[i], 0, 1);
}

/* The logarithm of its deviation over the first pass's. */
static RvImage *compare_errors(const RvRun *run, const RvImage *nearness, const RvImage *variance)
{
    const RvImage *first = run->images[RV_EXTRA_FIRST];
    const RvImage *first_variance = run->images[RV_EXTRA_FIRST_VARIANCE];
    g_autoptr(RvImage) both = rv_image_new_like(first, 2);
    for (gsize i = 0; i < rv_image_area(first); i++) {
        both->data[i] = variance ? sqrtf((variance->data[i] + 0.1f) / (first_variance->data[i] + 0.1f)) : 1;
        rv_image_plane(both, 1)[i] = fabsf(nearness->data[i] - first->data[i]);
    }
    g_autoptr(RvImage) cells = rv_image_shrink(both, UNCERTAINTY_CELLS);
    const RvImage ratio = rv_image_view(cells, 0), difference = rv_image_view(cells, 1);
    RvImage *smooth = rv_gaussian(&ratio, rv_image_length(cells, 5));
    for (gsize i = 0; i < rv_image_area(cells); i++)
        smooth->data[i] = logf(smooth->data[i]);
    rv_uncertainty_by_size(smooth, &difference,
                           rv_network_choices(run->step->inputs[RV_EXTRA_FIRST]).head.dissent);
    return smooth;
}

void rv_store_estimate(const RvRun *run, const RvImage *estimate, RvPassWeight trust)
{
    const RvImage *first = run->images[RV_EXTRA_FIRST];
    RvImage **out = run->result->images;
    const RvAlignment fit = rv_align(estimate, first, run->images[RV_EXTRA_OPACITY]);
    out[RV_EXTRA_NEARNESS] = rv_image_copy_channel(estimate, RV_ESTIMATE_NEARNESS);
    rv_alignment_apply(fit, out[RV_EXTRA_NEARNESS]);
    if (trust.blur > 0)
        borrow_detail(out[RV_EXTRA_NEARNESS], first, trust.blur);

    g_autoptr(RvImage) own = estimate->channels > 1 ? rv_estimate_variance(estimate, fit.gain) : NULL;
    g_autoptr(RvImage) ratio = compare_errors(run, out[RV_EXTRA_NEARNESS], own);
    for (gsize i = 0; i < rv_image_area(ratio); i++)
        ratio->data[i] = expf(2 * ratio->data[i]) / rv_max(trust.weight, 1e-6f);
    RvImage *variance = rv_image_resize_like(ratio, first);
    out[RV_EXTRA_VARIANCE] = variance;
    for (gsize i = 0; i < rv_image_area(first); i++)
        variance->data[i] =
            rv_min(variance->data[i] * run->images[RV_EXTRA_FIRST_VARIANCE]->data[i], RV_SILENT_VARIANCE);
}

void rv_key_add_view(RvKey *key, const RvImage *view)
{
    rv_key_add_number(key, (guint64)view->width);
    rv_key_add(key, view->data, rv_image_area(view) * view->channels * sizeof(float));
}

void rv_store_silence(const RvRun *run)
{
    const RvImage *first = run->images[RV_EXTRA_FIRST];
    run->result->images[RV_EXTRA_NEARNESS] = rv_image_ref(first);
    run->result->images[RV_EXTRA_VARIANCE] =
        rv_image_new_filled(first->width, first->height, RV_SILENT_VARIANCE);
}
