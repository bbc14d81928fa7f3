#include "rv-further-opinion.h"

#include "rv-filters.h"
#include "rv-network-cue.h"
#include "rv-resample.h"
#include "rv-spread.h"

/* Errors are compared on this many cells, so that the weights carry no outlines of their own into the fusion.
 */
enum { DOUBT_CELLS = 6000 };

/* Smoothing stops at the first look's steps, so that a change in their height leaves no halo. */
static void borrow_detail(RvImage *nearness, const RvImage *first, float blur)
{
    for (gsize i = 0; i < rv_image_area(first); i++)
        nearness->data[i] -= first->data[i];
    g_autoptr(RvImage) shapes = rv_spread(nearness, first, rv_image_length(first, blur), 0.15f);
    for (gsize i = 0; i < rv_image_area(first); i++)
        nearness->data[i] = rv_clamp(first->data[i] + shapes->data[i], 0, 1);
}

/* The logarithm of its deviation over the first look's. */
static RvImage *compare_errors(const RvRun *run, const RvImage *nearness, const RvImage *variance)
{
    const RvImage *first = run->images[RV_FURTHER_FIRST],
                  *first_variance = run->images[RV_FURTHER_FIRST_VARIANCE];
    g_autoptr(RvImage) both = rv_image_new_like(first, 2);
    for (gsize i = 0; i < rv_image_area(first); i++) {
        both->data[i] = variance ? sqrtf((variance->data[i] + 0.1f) / (first_variance->data[i] + 0.1f)) : 1;
        rv_image_plane(both, 1)[i] = fabsf(nearness->data[i] - first->data[i]);
    }
    g_autoptr(RvImage) cells = rv_image_shrink(both, DOUBT_CELLS);
    const RvImage ratio = rv_image_view(cells, 0), difference = rv_image_view(cells, 1);
    RvImage *smooth = rv_gaussian(&ratio, rv_image_length(cells, 5));
    for (gsize i = 0; i < rv_image_area(cells); i++)
        smooth->data[i] = logf(smooth->data[i]);
    rv_doubt_by_size(smooth, &difference,
                     rv_network_choices(run->step->inputs[RV_FURTHER_FIRST]).head.dissent);
    return smooth;
}

void rv_store_opinion(const RvRun *run, const RvImage *opinion, RvStanding standing)
{
    const RvImage *first = run->images[RV_FURTHER_FIRST];
    RvImage **out = run->result->images;
    const RvAlignment fit = rv_align(opinion, first, run->images[RV_FURTHER_OPACITY]);
    out[RV_FURTHER_NEARNESS] = rv_image_copy_channel(opinion, RV_OPINION_NEARNESS);
    rv_alignment_apply(fit, out[RV_FURTHER_NEARNESS]);
    if (standing.blur > 0)
        borrow_detail(out[RV_FURTHER_NEARNESS], first, standing.blur);

    g_autoptr(RvImage) own = opinion->channels > 1 ? rv_opinion_variance(opinion, fit.gain) : NULL;
    g_autoptr(RvImage) ratio = compare_errors(run, out[RV_FURTHER_NEARNESS], own);
    for (gsize i = 0; i < rv_image_area(ratio); i++)
        ratio->data[i] = expf(2 * ratio->data[i]) / rv_max(standing.say, 1e-6f);
    RvImage *variance = out[RV_FURTHER_VARIANCE] = rv_image_resize_like(ratio, first);
    for (gsize i = 0; i < rv_image_area(first); i++)
        variance->data[i] =
            rv_min(variance->data[i] * run->images[RV_FURTHER_FIRST_VARIANCE]->data[i], RV_SILENT_VARIANCE);
}

void rv_key_add_view(RvKey *key, const RvImage *view)
{
    rv_key_add_number(key, (guint64)view->width);
    rv_key_add(key, view->data, rv_image_area(view) * view->channels * sizeof(float));
}

void rv_store_silence(const RvRun *run)
{
    const RvImage *first = run->images[RV_FURTHER_FIRST];
    run->result->images[RV_FURTHER_NEARNESS] = rv_image_ref(first);
    run->result->images[RV_FURTHER_VARIANCE] =
        rv_image_new_filled(first->width, first->height, RV_SILENT_VARIANCE);
}
