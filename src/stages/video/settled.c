#include "rv-align.h"
#include "rv-shots.h"
#include "rv-stages.h"
#include "rv-track.h"

enum { SHOTS, LINK, LUMINANCE, FUSED, FUSED_VARIANCE };
enum { NEARNESS, VARIANCE };

typedef struct {
    int smoothing, window;
} Parameters;

static const RvParameter parameters[] = {
    {"smoothing", N_("Smoothing"), N_("This many key frames either side are averaged in, along the flow."),
     RV_FIELD(COUNT, smoothing), RV_RANGE(2, 0, 8), .unit = N_("key frames")},
    {"window", N_("Range window"),
     N_("The range of depth leaves room for all that this many key frames either side show."),
     RV_FIELD(COUNT, window), RV_RANGE(8, 0, 60), .unit = N_("key frames"), .curved = TRUE},
    {0},
};

typedef struct {
    const RvRun *run;
    const RvImage *luminance, *own;
    RvImage *sum; /* Of the neighbours' weighted nearness. */
    float low, high;
    float weight; /* Of the neighbours together. */
} Settling;

/* A dim frame of a fade shows the cues little, and leans on brighter ones. */
static gboolean add_neighbour(Settling *s, int key, float weight, GError **error)
{
    g_autoptr(RvImage) luminance = rv_run_fetch_image(s->run, LUMINANCE, key, error);
    g_autoptr(RvImage) nearness = luminance ? rv_run_fetch_like(s->run, FUSED, key, s->own, error) : NULL;
    if (!nearness)
        return FALSE;
    g_autoptr(RvImage) track = rv_track(s->luminance, luminance, RV_CARRY_PIXELS);
    g_autoptr(RvImage) carried = rv_track_carry(track, (const RvImage *[]){nearness, NULL});
    g_autoptr(RvImage) trust = rv_image_copy_channel(carried, 1);
    const RvAlignment fit = rv_align(carried, s->own, trust);
    const float brighter =
        rv_clamp((rv_contrast(luminance) + 1e-3f) / (rv_contrast(s->luminance) + 1e-3f), 0, 4);
    const float tolerance = 0.08f * rv_max(brighter, 1);
    weight *= rv_square(brighter) * rv_smoothstep(0, 0.5f, fit.correlation);
    for (gsize i = 0; i < rv_image_area(trust); i++) {
        carried->data[i] = carried->data[i] * fit.gain + fit.offset;
        /* A large difference is something that has moved, not noise. Averaging it would leave a trail. */
        trust->data[i] = rv_square(trust->data[i]) /
                         (1 + rv_square(rv_square((carried->data[i] - s->own->data[i]) / tolerance)));
    }
    /* Where the neighbour is lost, its drift stands in for it, so that no seam shows around that place. */
    g_autoptr(RvImage) drift = rv_drift(s->own, carried, trust);
    for (gsize i = 0; i < rv_image_area(trust); i++)
        s->sum->data[i] +=
            weight * rv_mix(s->own->data[i] + drift->data[i], carried->data[i], trust->data[i]);
    s->weight += weight;
    return TRUE;
}

static gboolean smooth(Settling *s, int direction, GError **error)
{
    const int count = ((const Parameters *)s->run->parameters)->smoothing;
    for (int step = 1, key = s->run->frame; step <= count; step++) {
        if (!rv_find_key_frame(s->run, SHOTS, key, direction, &key, error))
            return FALSE;
        if (key == RV_NO_FRAME)
            break;
        if (!add_neighbour(s, key, 1 - rv_square((float)step / (float)(count + 1)), error))
            return FALSE;
    }
    return TRUE;
}

/* Each key frame's depth fills 0 to 1 by itself. Chaining the links says what those ends are worth here. */
static gboolean widen_range(Settling *s, int direction, GError **error)
{
    const int count = ((const Parameters *)s->run->parameters)->window;
    float gain = 1, offset = 0, trust = 1;
    for (int step = 1, key = s->run->frame, next; step <= count && trust > 0.2f; step++, key = next) {
        if (!rv_find_key_frame(s->run, SHOTS, key, direction, &next, error))
            return FALSE;
        if (next == RV_NO_FRAME)
            break;
        g_autoptr(RvResult) result = rv_run_fetch(s->run, LINK, MAX(key, next), error);
        if (!result)
            return FALSE;
        const RvLink *link = rv_link_of(result);
        offset += gain * (direction < 0 ? link->offset : -link->offset / link->gain);
        gain *= direction < 0 ? link->gain : 1 / link->gain;
        trust *= link->trust;
        /* The far half of the window fades out, so that nothing jumps when a key frame enters it. */
        const float say =
            rv_smoothstep(0.2f, 0.9f, trust) * rv_min(2 - 2 * (float)step / (float)(count + 1), 1);
        s->low = rv_min(s->low, say * rv_max(offset, -1));
        s->high = rv_max(s->high, 1 + say * rv_min(gain + offset - 1, 2));
    }
    return TRUE;
}

static gboolean run(RvRun *run, GError **error)
{
    g_autoptr(RvResult) fused = rv_run_fetch(run, FUSED, run->frame, error);
    g_autoptr(RvImage) variance = fused ? rv_run_fetch_image(run, FUSED_VARIANCE, run->frame, error) : NULL;
    g_autoptr(RvImage) luminance = variance ? rv_run_fetch_image(run, LUMINANCE, run->frame, error) : NULL;
    if (!luminance)
        return FALSE;
    const RvImage *own = fused->images[NEARNESS];
    g_autoptr(RvImage) sum = rv_image_new_like(own, 1);
    Settling s = {.run = run, .luminance = luminance, .own = own, .sum = sum, .low = 0, .high = 1};
    if (!smooth(&s, -1, error) || !smooth(&s, 1, error) || !widen_range(&s, -1, error) ||
        !widen_range(&s, 1, error))
        return FALSE;
    RvImage **out = run->result->images;
    out[NEARNESS] = rv_image_new_like(own, 1);
    out[VARIANCE] = rv_image_new_like(own, 1);
    for (gsize i = 0; i < rv_image_area(own); i++) {
        const float settled = ((own->data[i] + sum->data[i]) / (1 + s.weight) - s.low) / (s.high - s.low);
        out[NEARNESS]->data[i] = rv_clamp(settled, 0, 1);
        out[VARIANCE]->data[i] = variance->data[i] / rv_square(s.high - s.low);
    }
    run->result->region = fused->region;
    return TRUE;
}

const RvStageClass rv_settled_class = {
    .id = "settled",
    .title = N_("Settled key frame"),
    .summary = N_("Averages a key frame's depth with its neighbours' along the flow, and gives it the range "
                  "of its shot."),
    .inputs = (const RvInput[]){{"shots.marks", .any_frame = TRUE},
                                {"link", .any_frame = TRUE},
                                {"working.luminance", .any_frame = TRUE},
                                {"fusion.nearness", .any_frame = TRUE},
                                {"fusion.variance", .any_frame = TRUE},
                                {0}},
    .outputs = (const RvOutput[]){{"nearness", N_("Depth"), RV_KIND_NEARNESS, .is_stored = TRUE},
                                  {"variance", N_("Variance"), RV_KIND_VARIANCE, .unit = RV_UNIT_VARIANCE,
                                   .is_stored = TRUE},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .run = run,
};
