#include "rv-align.h"
#include "rv-filters.h"
#include "rv-flows.h"
#include "rv-shots.h"
#include "rv-stages.h"
#include "rv-statistics.h"

enum { SHOTS, ANCHOR, LUMA, FUSED, FUSED_VARIANCE, FLOWS };
enum { NEARNESS, VARIANCE };
/* A few key frames tell the discord only roughly, so it is averaged over this many cells. */
enum { DISCORD_CELLS = 1000 };

typedef struct {
    int smoothing, window;
    float discord;
} Parameters;

static const RvParameter parameters[] = {
    {"smoothing", N_("Smoothing"), N_("This many key frames either side are averaged in, along the flow."),
     RV_FIELD(COUNT, smoothing), RV_RANGE(2, 0, 8), .unit = N_("key frames")},
    {"window", N_("Range window"),
     N_("The range of depth leaves room for what the same view shows up to this many key frame intervals "
        "away."),
     RV_FIELD(COUNT, window), RV_RANGE(8, 0, 60), .unit = N_("intervals"), .curved = TRUE},
    {"discord", N_("Uncertainty from disagreement"),
     N_("How much of the key frames' disagreement is added to the variance."), RV_FIELD(NUMBER, discord),
     RV_RANGE(0.5, 0, 8)},
    {0},
};

/* A link to another frame counts for the range from this much trust on. */
static const float least_trust = 0.2f;

typedef struct {
    const RvRun *run;
    const Parameters *p;
    const RvPyramid *luma;
    const RvImage *own;
    RvImage *sum;     /* Of the neighbours' weighted nearness. */
    RvImage *discord; /* The sum of their squared differences from this frame, where they are found. */
    int count;
    float weight; /* Of the neighbours together. */
    float low, high;
} Settling;

/* It is shorter ahead, because a stream holds every frame up to there. */
static int range_reach(const Parameters *p, const RvStep *shots, int direction)
{
    const int frames = p->window > 0 ? (p->window + 1) * rv_key_frame_interval(shots) : 0;
    return direction > 0 ? frames * 3 / 4 : frames;
}

static gboolean needs_input(const RvPlanning *planning, int input)
{
    return input != ANCHOR || ((const Parameters *)planning->parameters)->window > 0;
}

static gboolean plan(RvPlanning *planning, GError **error G_GNUC_UNUSED)
{
    const Parameters *p = planning->parameters;
    const int near = MAX(p->smoothing * rv_longest_gap(planning->inputs[SHOTS]), 1);
    const RvFrameWindow far = {MAX(range_reach(p, planning->inputs[SHOTS], -1), near),
                               MAX(range_reach(p, planning->inputs[SHOTS], 1), near)};
    for (int input = 0; input < planning->stage->n_inputs; input++)
        planning->windows[input] = input == ANCHOR || input == LUMA ? far : (RvFrameWindow){near, near};
    return TRUE;
}

/* How far two frames show the same scene from the same place. Once the camera has moved, things really are
 * nearer or farther, and the other's range no longer applies. */
static float trust_in_view(const RvImage *trusted_flow)
{
    const gsize area = rv_image_area(trusted_flow);
    g_autoptr(RvImage) travel = rv_magnitude(trusted_flow);
    const float stillness = rv_clamp(1.02f - 5 * rv_quantile(travel->data, area, 0.5f), 0, 1);
    return stillness * rv_smoothstep(0.1f, 0.4f, rv_mean(rv_image_plane(trusted_flow, RV_FLOW_TRUST), area));
}

/* Each key frame's depth fills 0 to 1 by itself. @fit says what another's ends are worth here. The far half
 * of the way to @distance 1 fades out, so that nothing jumps when a frame comes within reach. */
static void widen_range(Settling *s, RvAlignment fit, float trust, float distance)
{
    trust *= rv_smoothstep(0.5f, 0.85f, fit.correlation);
    const float share = rv_smoothstep(least_trust, 0.9f, trust) * rv_min(2 - 2 * distance, 1);
    s->low = rv_min(s->low, share * rv_max(fit.offset, -1));
    s->high = rv_max(s->high, 1 + share * rv_min(rv_clamp(fit.gain, 0.2f, 5) + fit.offset - 1, 2));
}

/* Takes the carried nearness to this frame's scale, and makes its trust a share. A large difference is
 * something that has moved, not noise. Averaging it would leave a trail. */
RV_VECTORISED static void weigh_carried(Settling *s, RvAlignment fit, float tolerance, RvImage *carried)
{
    const gsize area = rv_image_area(s->own);
    const float *here = s->own->data;
    float *there = carried->data, *trust = rv_image_plane(carried, 1), *discord = s->discord->data;
    s->count++;
#pragma omp simd
    for (gsize i = 0; i < area; i++) {
        there[i] = there[i] * fit.gain + fit.offset;
        discord[i] += rv_square(trust[i] * RV_LEVELS * (there[i] - here[i]));
        trust[i] = rv_square(trust[i]) / (1 + rv_square(rv_square((there[i] - here[i]) / tolerance)));
    }
}

/* Where the neighbour is lost, its drift stands in for it, so that no seam shows around that place. */
RV_VECTORISED static void add_carried(Settling *s, const RvImage *carried, float weight)
{
    const RvImage trust = rv_image_view(carried, 1);
    g_autoptr(RvImage) drift = rv_drift(s->own, carried, &trust);
    const gsize area = rv_image_area(carried);
    const float *here = s->own->data, *there = carried->data, *change = drift->data, *share = trust.data;
    float *sum = s->sum->data;
#pragma omp simd
    for (gsize i = 0; i < area; i++)
        sum[i] += weight * rv_mix(here[i] + change[i], there[i], share[i]);
    s->weight += weight;
}

/* @distance runs from 0 at this frame to 1 just past the last neighbour. A dim frame of a fade shows the cues
 * little, and leans on brighter ones. */
static gboolean add_neighbour(Settling *s, int key, const RvImage *flow, float distance, GError **error)
{
    g_autoptr(RvResult) luma = rv_run_fetch(s->run, LUMA, key, error);
    g_autoptr(RvImage) nearness = luma ? rv_run_fetch_like(s->run, FUSED, key, s->own, error) : NULL;
    if (!nearness)
        return FALSE;
    const RvImage *here = s->luma->levels[0], *there = luma->images[0];
    g_autoptr(RvImage) trusted_flow = rv_flow_add_trust(flow, here, there);
    g_autoptr(RvImage) carried = rv_flow_carry(trusted_flow, (const RvImage *[]){nearness, NULL});
    const RvImage trust = rv_image_view(carried, 1);
    const RvAlignment fit = rv_align(carried, s->own, &trust);
    if (s->p->window > 0)
        widen_range(s, fit, trust_in_view(trusted_flow), distance);
    const float brighter = rv_clamp((rv_contrast(there) + 1e-3f) / (rv_contrast(here) + 1e-3f), 0, 4);
    weigh_carried(s, fit, 0.08f * rv_max(brighter, 1), carried);
    add_carried(s, carried,
                (1 - rv_square(distance)) * rv_square(brighter) * rv_smoothstep(0, 0.5f, fit.correlation));
    return TRUE;
}

/* Between two key frames that follow each other. The flow cannot follow into a flash, and leaps over it. */
static RvImage *flow_across_gap(const RvRun *run, int from, int to, GError **error)
{
    RvFrameMark marks;
    if (!rv_fetch_marks(run, SHOTS, (from + to) / 2, &marks, error))
        return NULL;
    if (!(marks & RV_FRAME_FLASHES))
        return rv_chain_flows(run, FLOWS, from, to, error);
    g_autoptr(RvResult) here = rv_run_fetch(run, LUMA, from, error);
    g_autoptr(RvResult) there = here ? rv_run_fetch(run, LUMA, to, error) : NULL;
    return there ? rv_relative_flow(rv_pyramid_of(here), rv_pyramid_of(there)) : NULL;
}

static gboolean smooth(Settling *s, int direction, GError **error)
{
    g_autoptr(RvImage) way = NULL;
    for (int step = 1, key = s->run->frame, next; step <= s->p->smoothing; step++, key = next) {
        if (!rv_find_key_frame(s->run, SHOTS, key, direction, &next, error))
            return FALSE;
        if (next == RV_NO_FRAME)
            break;
        g_autoptr(RvImage) gap = flow_across_gap(s->run, key, next, error);
        if (!gap)
            return FALSE;
        rv_image_replace(&way, way ? rv_flow_chain(way, gap) : rv_image_ref(gap));
        if (!add_neighbour(s, next, way, (float)step / (float)(s->p->smoothing + 1), error))
            return FALSE;
    }
    return TRUE;
}

/* The cues run only on an anchor that shows the same view, which one beyond a cut seldom does. @is_last is
 * set if those beyond it need not be asked. */
static gboolean ask_anchor(Settling *s, int frame, float distance, gboolean *is_last, GError **error)
{
    g_autoptr(RvResult) luma = rv_run_fetch(s->run, LUMA, frame, error);
    if (!luma)
        return FALSE;
    const RvPyramid *there = rv_pyramid_of(luma);
    g_autoptr(RvImage) flow = rv_relative_flow(s->luma, there);
    const double pixels = (double)rv_image_area(flow);
    g_autoptr(RvImage) trusted_flow =
        rv_flow_add_trust(flow, rv_pyramid_level(s->luma, pixels), rv_pyramid_level(there, pixels));
    const float trust = trust_in_view(trusted_flow);
    *is_last = trust <= least_trust;
    if (*is_last)
        return TRUE;
    g_autoptr(RvImage) nearness = rv_run_fetch_like(s->run, ANCHOR, frame, trusted_flow, error);
    if (!nearness)
        return FALSE;
    g_autoptr(RvImage) carried = rv_flow_carry(trusted_flow, (const RvImage *[]){nearness, NULL});
    g_autoptr(RvImage) own = rv_image_resize_like(s->own, trusted_flow);
    const RvImage weights = rv_image_view(carried, 1);
    widen_range(s, rv_align(carried, own, &weights), trust, distance);
    return TRUE;
}

/* Anchors lie at fixed places, so neighbouring key frames ask the same ones, and a seek needs few. */
static gboolean ask_anchors(Settling *s, int direction, GError **error)
{
    const RvStep *shots = s->run->step->inputs[SHOTS];
    const int own = s->run->frame, reach = range_reach(s->p, shots, direction);
    const int spacing = MAX((s->p->window + 1) / 2, 1) * rv_key_frame_interval(shots);
    int frame = (direction > 0 ? own / spacing + 1 : (own + spacing - 1) / spacing - 1) * spacing;
    const int near = s->run->step->windows[SHOTS].after;
    RvSpan shot = {own - near, own + near};
    if (!rv_narrow_to_unmixed(s->run, SHOTS, own, &shot, error))
        return FALSE;
    const int end = direction > 0 ? shot.last : shot.first;
    const gboolean ends_near = ABS(end - own) < near;
    for (gboolean is_last = FALSE; !is_last && ABS(frame - own) < reach; frame += direction * spacing) {
        if (frame < 0 || frame >= s->run->source->extent.frames ||
            (ends_near && (frame - end) * direction > 0))
            break;
        if (!ask_anchor(s, frame, (float)ABS(frame - own) / (float)reach, &is_last, error))
            return FALSE;
    }
    return TRUE;
}

RV_VECTORISED static RvImage *finish(const Settling *s)
{
    RvImage *out = rv_image_new_unset(s->own->width, s->own->height, 1);
    const gsize area = rv_image_area(out);
    const float *own = s->own->data, *sum = s->sum->data, total = 1 + s->weight, low = s->low, high = s->high;
    float *nearness = out->data;
#pragma omp simd
    for (gsize i = 0; i < area; i++)
        nearness[i] = rv_clamp(((own[i] + sum[i]) / total - low) / (high - low), 0, 1);
    return out;
}

static RvImage *find_variance(const Settling *s, const RvImage *fused)
{
    g_autoptr(RvImage) cells = rv_image_shrink(s->discord, DISCORD_CELLS);
    RvImage *variance = rv_image_resize_like(cells, fused);
    const float share = s->p->discord / (float)MAX(s->count, 1), scale = 1 / rv_square(s->high - s->low);
    for (gsize i = 0; i < rv_image_area(variance); i++)
        variance->data[i] = scale * (fused->data[i] + share * variance->data[i]);
    return variance;
}

static gboolean run(RvRun *run, GError **error)
{
    g_autoptr(RvResult) fused = rv_run_fetch(run, FUSED, run->frame, error);
    g_autoptr(RvImage) variance = fused ? rv_run_fetch_image(run, FUSED_VARIANCE, run->frame, error) : NULL;
    g_autoptr(RvResult) luma = variance ? rv_run_fetch(run, LUMA, run->frame, error) : NULL;
    if (!luma)
        return FALSE;
    const RvImage *own = fused->images[NEARNESS];
    g_autoptr(RvImage) sum = rv_image_new_like(own, 1);
    g_autoptr(RvImage) discord = rv_image_new_like(own, 1);
    Settling s = {.run = run,
                  .p = run->parameters,
                  .luma = rv_pyramid_of(luma),
                  .own = own,
                  .sum = sum,
                  .discord = discord,
                  .high = 1};
    if (!smooth(&s, -1, error) || !smooth(&s, 1, error) || !ask_anchors(&s, -1, error) ||
        !ask_anchors(&s, 1, error))
        return FALSE;
    RvImage **out = run->result->images;
    out[NEARNESS] = finish(&s);
    out[VARIANCE] = find_variance(&s, variance);
    run->result->region = fused->region;
    return TRUE;
}

const RvStageClass rv_settled_class = {
    .id = "settled",
    .title = N_("Smoothed key frame"),
    .summary = N_("Averages a key frame's depth with its neighbours' along the flow, and gives it the range "
                  "of its shot."),
    .inputs = (const RvInput[]){{"shots.marks", .any_frame = TRUE},
                                {"anchor", .any_frame = TRUE},
                                {"luma", .any_frame = TRUE, .is_sparse = TRUE},
                                {"fusion.nearness", .any_frame = TRUE},
                                {"fusion.variance", .any_frame = TRUE},
                                RV_FLOW_INPUTS(FALSE),
                                {0}},
    .outputs = (const RvOutput[]){{"nearness", N_("Depth"), RV_KIND_NEARNESS, .is_stored = TRUE},
                                  {"variance", N_("Variance"), RV_KIND_VARIANCE, .unit = RV_UNIT_VARIANCE,
                                   .is_stored = TRUE},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .needs_input = needs_input,
    .plan = plan,
    .run = run,
};
