#include "rv-align.h"
#include "rv-filters.h"
#include "rv-flows.h"
#include "rv-recover.h"
#include "rv-shots.h"
#include "rv-stages.h"

/* A dissolve reaches past any window, so it reads the far ones, which have none. */
enum {
    OWN_LUMA,
    OWN_COLOUR,
    SHOTS,
    LUMA,
    COLOUR,
    SETTLED,
    SETTLED_VARIANCE,
    FLOWS,
    FAR_SETTLED = FLOWS + 2,
    FAR_VARIANCE,
    FAR_FLOWS
};
enum { NEARNESS, VARIANCE, TRUST };

typedef struct {
    gboolean enabled, recovers;
    float lost_deviation;
} Parameters;

static const RvParameter parameters[] = {
    {"enabled", N_("Steady depth"),
     N_("Without it every frame of a video is treated as a photo, which is slow and flickers."),
     RV_FIELD(SWITCH, enabled)},
    {"recover", N_("Recover thin parts"),
     N_("What the flow loses, such as a swinging tail, is looked for by its colour in the key frames."),
     RV_FIELD(SWITCH, recovers), RV_RANGE(TRUE, 0, 1)},
    {"lost-deviation", N_("Error where lost"), N_("Added where the flow finds a pixel in neither key frame."),
     RV_FIELD(NUMBER, lost_deviation), RV_RANGE(12, 0, 255), .unit = RV_UNIT_LEVELS},
    {0},
};

static gboolean needs_input(const RvPlanning *planning, int input)
{
    const Parameters *p = planning->parameters;
    if (input == OWN_COLOUR || input == COLOUR)
        return p->enabled && p->recovers && planning->output == NEARNESS;
    return p->enabled &&
           ((input != SETTLED_VARIANCE && input != FAR_VARIANCE) || planning->output == VARIANCE);
}

static gboolean plan(RvPlanning *planning, GError **error)
{
    if (!((const Parameters *)planning->parameters)->enabled)
        return rv_fail(error, RV_ERROR_ABSENT, _("Steady depth is turned off"));
    const int gap = rv_longest_gap(planning->inputs[SHOTS]);
    for (int input = SHOTS; input < FAR_SETTLED; input++)
        planning->windows[input] = (RvFrameWindow){gap, gap};
    return TRUE;
}

/* The flow cannot follow into a flash, so there it is taken to be steady on the way from the @other key
 * frame. */
static RvImage *flow_through_flash(const RvRun *run, const RvPyramid *there, int key, int other,
                                   GError **error)
{
    g_autoptr(RvResult) luma = rv_run_fetch(run, LUMA, other, error);
    if (!luma)
        return NULL;
    g_autoptr(RvImage) flow = rv_relative_flow(rv_pyramid_of(luma), there);
    RvImage *trusted_flow = rv_flow_add_trust(flow, luma->images[0], there->levels[0]);
    for (gsize i = 0; i < RV_FLOW_TRUST * rv_image_area(trusted_flow); i++)
        trusted_flow->data[i] *= (float)(key - run->frame) / (float)(key - other);
    return trusted_flow;
}

/* @beyond_flash is the other key frame if this frame flashes. */
static RvImage *track_to(const RvRun *run, int key, int beyond_flash, GError **error)
{
    g_autoptr(RvResult) luma = rv_run_fetch(run, LUMA, key, error);
    if (!luma)
        return NULL;
    if (beyond_flash != RV_NO_FRAME)
        return flow_through_flash(run, rv_pyramid_of(luma), key, beyond_flash, error);
    g_autoptr(RvImage) flow = rv_chain_flows(run, FLOWS, run->frame, key, error);
    return flow ? rv_flow_add_trust(flow, run->images[OWN_LUMA], luma->images[0]) : NULL;
}

static RvImage *fetch_key_frame(const RvRun *run, int key, GError **error)
{
    return rv_run_fetch_image(run, run->output == VARIANCE ? SETTLED_VARIANCE : SETTLED, key, error);
}

/* What one key frame hides the other usually shows, which is why nothing leaves a trail. */
static inline float share_of_later(float back, float ahead, float progress)
{
    const float later = progress * (rv_square(ahead) + 1e-6f);
    return later / (later + (1 - progress) * (rv_square(back) + 1e-6f));
}

/* A pixel that comes from one key frame alone still takes its part of the drift between them, or it would
 * stand out as a blotch. */
RV_VECTORISED static void blend_nearness(const RvImage *before, const RvImage *after, float progress,
                                         RvImage *out)
{
    const gsize area = rv_image_area(before);
    const float *a = before->data, *b = after->data, *back = a + area, *ahead = b + area;
    float *nearness = out->data;
#pragma omp simd
    for (gsize i = 0; i < area; i++)
        nearness[i] = rv_square(back[i] * ahead[i]);
    g_autoptr(RvImage) drift = rv_drift(before, after, out);
    const float *change = drift->data;
#pragma omp simd
    for (gsize i = 0; i < area; i++) {
        const float share = share_of_later(back[i], ahead[i], progress);
        nearness[i] = rv_clamp(rv_mix(a[i], b[i], share) + (progress - share) * change[i], 0, 1);
    }
}

static RvImage *blend(const RvRun *run, const RvImage *before, const RvImage *after, float progress)
{
    const gsize area = rv_image_area(before);
    const float lost_variance = rv_square(((const Parameters *)run->parameters)->lost_deviation);
    const float *a = before->data, *b = after->data, *back = a + area, *ahead = b + area;
    RvImage *out = rv_image_new_unset(before->width, before->height, 1);
    if (run->output == NEARNESS)
        blend_nearness(before, after, progress, out);
    for (gsize i = 0; i < area && run->output == TRUST; i++)
        out->data[i] = rv_max(back[i], ahead[i]);
    for (gsize i = 0; i < area && run->output == VARIANCE; i++)
        out->data[i] = rv_mix(a[i], b[i], share_of_later(back[i], ahead[i], progress)) +
                       rv_square(1 - rv_max(back[i], ahead[i])) * lost_variance;
    return out;
}

static RvImage *take_key_frame(const RvRun *run, GError **error)
{
    g_autoptr(RvImage) map = fetch_key_frame(run, run->frame, error);
    return map && run->output == TRUST ? rv_image_new_filled(map->width, map->height, 1)
                                       : g_steal_pointer(&map);
}

/* A key frame, as this frame sees it. */
typedef struct {
    RvImage *map, *colour, *trusted_flow;
} Side;

static void side_clear(Side *side)
{
    rv_image_unref(side->map);
    rv_image_unref(side->colour);
    rv_image_unref(side->trusted_flow);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Side, side_clear)

/* Colours cannot be compared through a flash or a fade. */
static gboolean fetch_side(const RvRun *run, RvFrameMark marks, int key, int other, Side *side,
                           GError **error)
{
    side->map = fetch_key_frame(run, key, error);
    side->trusted_flow =
        side->map ? track_to(run, key, marks & RV_FRAME_FLASHES ? other : RV_NO_FRAME, error) : NULL;
    if (!side->trusted_flow)
        return FALSE;
    if (!run->images[OWN_COLOUR] || marks & (RV_FRAME_FLASHES | RV_FRAME_FADES))
        return TRUE;
    side->colour = rv_run_fetch_like(run, COLOUR, key, side->map, error);
    return side->colour != NULL;
}

static RvImage *carry(const RvRun *run, RvFrameMark marks, GError **error)
{
    int first, last;
    g_auto(Side) earlier = {0};
    g_auto(Side) later = {0};
    if (!rv_find_key_frame(run, SHOTS, run->frame, -1, &first, error) ||
        !rv_find_key_frame(run, SHOTS, run->frame, 1, &last, error) ||
        !fetch_side(run, marks, first, last, &earlier, error) ||
        !fetch_side(run, marks, last, first, &later, error))
        return NULL;
    const float progress = (float)(run->frame - first) / (float)(last - first);
    const RvKeyView keys[] = {{earlier.colour, earlier.map, earlier.trusted_flow},
                              {later.colour, later.map, later.trusted_flow}};
    for (int i = 0; i < 2 && earlier.colour; i++)
        rv_uncertainty_by_colour(run->images[OWN_COLOUR], &keys[i]);
    g_autoptr(RvImage) fitted = rv_image_fit(later.map, earlier.map);
    g_autoptr(RvImage) before = rv_flow_carry(earlier.trusted_flow, (const RvImage *[]){earlier.map, NULL});
    g_autoptr(RvImage) after = rv_flow_carry(later.trusted_flow, (const RvImage *[]){fitted, NULL});
    RvImage *map = blend(run, before, after, progress);
    if (earlier.colour)
        rv_recover_by_colour(run->images[OWN_COLOUR], keys, progress, map);
    return map;
}

/* The flow follows whichever shot is the stronger, so it is right for each where that one counts. */
static RvImage *carry_into_dissolve(const RvRun *run, int key, GError **error)
{
    g_autoptr(RvImage) map =
        rv_run_fetch_image(run, run->output == VARIANCE ? FAR_VARIANCE : FAR_SETTLED, key, error);
    g_autoptr(RvImage) flow = map ? rv_chain_flows(run, FAR_FLOWS, run->frame, key, error) : NULL;
    if (!flow)
        return NULL;
    g_autoptr(RvImage) trusted_flow = rv_flow_add_trust(flow, run->images[OWN_LUMA], run->images[OWN_LUMA]);
    return rv_flow_carry(trusted_flow, (const RvImage *[]){map, NULL});
}

/* A step of one shot would tear the other, so the mix is blurred towards the middle. */
static RvImage *mix_shots(const RvRun *run, RvSpan dissolve, GError **error)
{
    g_autoptr(RvImage) before = carry_into_dissolve(run, dissolve.first, error);
    g_autoptr(RvImage) after = before ? carry_into_dissolve(run, dissolve.last, error) : NULL;
    if (!after)
        return NULL;
    const float progress = rv_dissolve_progress(dissolve, run->frame), mixing = 4 * progress * (1 - progress);
    if (run->output == TRUST)
        return rv_image_new_filled(before->width, before->height, 1 - mixing);
    g_autoptr(RvImage) later = rv_image_fit(after, before);
    g_autoptr(RvImage) mixed = rv_image_new_like(before, 1);
    for (gsize i = 0; i < rv_image_area(mixed); i++)
        mixed->data[i] = rv_mix(before->data[i], later->data[i], progress);
    return rv_gaussian(mixed, rv_image_length(mixed, 2 * mixing));
}

static RvImage *make_map(const RvRun *run, RvFrameMark marks, GError **error)
{
    RvSpan dissolve;
    if (marks & RV_FRAME_DISSOLVES)
        return rv_fetch_dissolve(run, SHOTS, run->frame, &dissolve, error) ? mix_shots(run, dissolve, error)
                                                                           : NULL;
    return marks & RV_FRAME_KEY ? take_key_frame(run, error) : carry(run, marks, error);
}

static gboolean run(RvRun *run, GError **error)
{
    RvFrameMark marks;
    if (!rv_fetch_marks(run, SHOTS, run->frame, &marks, error))
        return FALSE;
    RvImage *map = make_map(run, marks, error);
    run->result->images[run->output] = map;
    return map != NULL;
}

const RvStageClass rv_steady_class = {
    .id = "steady",
    .title = N_("Steady depth"),
    .summary =
        N_("Carries the depth of the key frames before and after along the flow to this frame. Between key "
           "frames, the stages above show what this frame would give if it were one."),
    .equation = "D = (1 − s) D_before(x + v) + s D_after(x + v′)",
    .symbols = N_("D: depth. v, v′: the flow from pixel x to the key frames before and after. s: the later "
                  "key frame's share."),
    .weakness = N_("What appears and goes again between two key frames gets its background's depth, unless "
                   "it earns a key frame."),
    .inputs = (const RvInput[]){{"luma"},
                                {"working.colour"},
                                {"shots.marks", .any_frame = TRUE},
                                {"luma", .any_frame = TRUE, .is_sparse = TRUE},
                                {"working.colour", .any_frame = TRUE, .is_sparse = TRUE},
                                {"settled.nearness", .any_frame = TRUE},
                                {"settled.variance", .any_frame = TRUE},
                                RV_FLOW_INPUTS(FALSE),
                                {"settled.nearness", .any_frame = TRUE},
                                {"settled.variance", .any_frame = TRUE},
                                RV_FLOW_INPUTS(FALSE),
                                {0}},
    .outputs = (const RvOutput[]){{"nearness", N_("Carried depth"), RV_KIND_NEARNESS},
                                  {"variance", N_("Variance"), RV_KIND_VARIANCE, .unit = RV_UNIT_VARIANCE},
                                  {"trust", N_("Found in a key frame"), RV_KIND_WEIGHT},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .one_output = TRUE,
    .needs_input = needs_input,
    .plan = plan,
    .run = run,
};
