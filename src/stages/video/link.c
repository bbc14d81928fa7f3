#include "rv-align.h"
#include "rv-filters.h"
#include "rv-shots.h"
#include "rv-stages.h"
#include "rv-statistics.h"
#include "rv-track.h"

enum { SHOTS, LUMINANCE, NEARNESS };

static void relate(RvLink *link, const RvImage *track, const RvImage *earlier, const RvImage *own,
                   RvImage *difference)
{
    const gsize area = rv_image_area(own);
    g_autoptr(RvImage) carried = rv_track_carry(track, (const RvImage *[]){earlier, NULL});
    g_autoptr(RvImage) trust = rv_image_copy_channel(carried, 1);
    g_autoptr(RvImage) travel = rv_magnitude(track);
    const RvAlignment fit = rv_align(carried, own, trust);
    /* Once the camera has moved, things really are nearer or farther, and an old range no longer applies. */
    const float stillness = rv_clamp(1.02f - 5 * rv_quantile(travel->data, area, 0.5f), 0, 1);
    const float agreement =
        rv_smoothstep(0.5f, 0.85f, fit.correlation) * rv_smoothstep(0.1f, 0.4f, rv_mean(trust->data, area));
    *link = (RvLink){rv_clamp(fit.gain, 0.2f, 5), fit.offset, stillness * agreement};
    for (gsize i = 0; i < area; i++)
        difference->data[i] =
            RV_LEVELS * trust->data[i] * (own->data[i] - link->gain * carried->data[i] - link->offset);
}

static const RvDetailsType link_type = {.size = sizeof(RvLink)};

const RvLink *rv_link_of(const RvResult *link)
{
    return rv_result_details(link, &link_type);
}

static gboolean run(RvRun *run, GError **error)
{
    RvLink *link = rv_result_add_details(run->result, &link_type);
    link->gain = 1;
    int key;
    if (!rv_find_key_frame(run, SHOTS, run->frame, -1, &key, error))
        return FALSE;
    if (key == RV_NO_FRAME) {
        run->result->images[0] = rv_image_new(1, 1, 1);
        return TRUE;
    }
    g_autoptr(RvImage) there = rv_run_fetch_image(run, LUMINANCE, key, error);
    g_autoptr(RvResult) here = there ? rv_run_fetch(run, LUMINANCE, run->frame, error) : NULL;
    g_autoptr(RvImage) track =
        here ? rv_track(here->images[run->stage->inputs[LUMINANCE].from.output], there, RV_CARRY_PIXELS / 2)
             : NULL;
    g_autoptr(RvImage) earlier = track ? rv_run_fetch_like(run, NEARNESS, key, track, error) : NULL;
    g_autoptr(RvImage) own = earlier ? rv_run_fetch_like(run, NEARNESS, run->frame, track, error) : NULL;
    if (!own)
        return FALSE;
    run->result->region = here->region;
    relate(link, track, earlier, own, run->result->images[0] = rv_image_new_like(own, 1));
    return TRUE;
}

const RvStageClass rv_link_class = {
    .id = "link",
    .title = N_("Link"),
    .summary =
        N_("Finds the scale and shift between this frame's fused depth and that of the key frame before it."),
    .inputs = (const RvInput[]){{"shots.marks", .any_frame = TRUE},
                                {"working.luminance", .any_frame = TRUE},
                                {"fusion.nearness", .any_frame = TRUE},
                                {0}},
    .outputs = (const RvOutput[]){{"difference", N_("What still differs"), RV_KIND_SIGNED,
                                   .unit = RV_UNIT_LEVELS, .is_stored = TRUE},
                                  {0}},
    .details = &link_type,
    .run = run,
};
