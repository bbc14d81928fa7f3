#include "rv-align.h"
#include "rv-shots.h"
#include "rv-stages.h"
#include "rv-track.h"

enum { SHOTS, OWN_LUMINANCE, LUMINANCE, SETTLED, SETTLED_VARIANCE };
enum { NEARNESS, VARIANCE, TRUST };

typedef struct {
    gboolean enabled;
    float lost_deviation;
} Parameters;

static const RvParameter parameters[] = {
    {"enabled", N_("Steady depth"),
     N_("Without it every frame of a video is treated as a photo, which is slow and flickers."),
     RV_FIELD(SWITCH, enabled)},
    {"lost-deviation", N_("Error where lost"), N_("Added where the flow finds a pixel in neither key frame."),
     RV_FIELD(NUMBER, lost_deviation), RV_RANGE(12, 0, 255), .unit = RV_UNIT_LEVELS},
    {0},
};

static gboolean needs_input(const RvPlanning *planning, int input G_GNUC_UNUSED)
{
    return ((const Parameters *)planning->parameters)->enabled;
}

static gboolean plan(RvPlanning *planning, GError **error)
{
    return ((const Parameters *)planning->parameters)->enabled ||
           rv_fail(error, RV_ERROR_ABSENT, _("Steady depth is turned off"));
}

/* The flow cannot follow into a flash, so there it is taken to be steady on the way from the @other key
 * frame. */
static RvImage *track_through_flash(const RvRun *run, const RvImage *luminance, int key, int other,
                                    GError **error)
{
    g_autoptr(RvImage) from = rv_run_fetch_image(run, LUMINANCE, other, error);
    RvImage *track = from ? rv_track(from, luminance, RV_CARRY_PIXELS) : NULL;
    for (gsize i = 0; track && i < RV_TRACK_TRUST * rv_image_area(track); i++)
        track->data[i] *= (float)(key - run->frame) / (float)(key - other);
    return track;
}

/* The channels are this stage's outputs. @beyond_flash is the other key frame if this frame flashes. */
static RvImage *carry_from(const RvRun *run, int key, int beyond_flash, GError **error)
{
    const RvImage *size = run->images[OWN_LUMINANCE];
    g_autoptr(RvImage) nearness = rv_run_fetch_like(run, SETTLED, key, size, error);
    g_autoptr(RvImage) variance =
        nearness ? rv_run_fetch_like(run, SETTLED_VARIANCE, key, size, error) : NULL;
    g_autoptr(RvImage) luminance = variance ? rv_run_fetch_image(run, LUMINANCE, key, error) : NULL;
    if (!luminance)
        return NULL;
    g_autoptr(RvImage) track = beyond_flash == RV_NO_FRAME
                                   ? rv_track(size, luminance, RV_CARRY_PIXELS)
                                   : track_through_flash(run, luminance, key, beyond_flash, error);
    return track ? rv_track_carry(track, (const RvImage *[]){nearness, variance, NULL}) : NULL;
}

/* What one key frame hides the other usually shows, which is why nothing leaves a trail. A pixel that comes
 * from one alone still takes its part of the drift between them, or it would stand out as a blotch. */
RV_VECTORISED static void blend(const RvImage *before, const RvImage *after, float progress,
                                float lost_variance, RvImage *const *out)
{
    const gsize area = rv_image_area(before);
    const float *a = before->data, *b = after->data;
    float *nearness = out[NEARNESS]->data, *variance = out[VARIANCE]->data, *trust = out[TRUST]->data;
    g_autoptr(RvImage) shared = rv_image_new_unset(before->width, before->height, 1);
    for (gsize i = 0; i < area; i++)
        shared->data[i] = rv_square(a[TRUST * area + i] * b[TRUST * area + i]);
    g_autoptr(RvImage) drift = rv_drift(before, after, shared);
    const float *change = drift->data;
#pragma omp simd
    for (gsize i = 0; i < area; i++) {
        const float back = a[TRUST * area + i], ahead = b[TRUST * area + i];
        const float later = progress * (rv_square(ahead) + 1e-6f),
                    share = later / (later + (1 - progress) * (rv_square(back) + 1e-6f));
        nearness[i] = rv_clamp(rv_mix(a[i], b[i], share) + (progress - share) * change[i], 0, 1);
        trust[i] = rv_max(back, ahead);
        variance[i] = rv_mix(a[VARIANCE * area + i], b[VARIANCE * area + i], share) +
                      rv_square(1 - trust[i]) * lost_variance;
    }
}

static gboolean take_key_frame(RvRun *run, GError **error)
{
    RvImage **out = run->result->images;
    out[TRUST] =
        rv_image_new_filled(run->images[OWN_LUMINANCE]->width, run->images[OWN_LUMINANCE]->height, 1);
    out[NEARNESS] = rv_run_fetch_image(run, SETTLED, run->frame, error);
    out[VARIANCE] = out[NEARNESS] ? rv_run_fetch_image(run, SETTLED_VARIANCE, run->frame, error) : NULL;
    return out[VARIANCE] != NULL;
}

static gboolean run(RvRun *run, GError **error)
{
    g_autoptr(RvResult) stretch = rv_run_fetch(run, SHOTS, run->frame, error);
    if (stretch && rv_stretch_has(rv_stretch_of(stretch), run->frame, RV_FRAME_KEY))
        return take_key_frame(run, error);
    int first, last;
    if (!stretch || !rv_find_key_frame(run, SHOTS, run->frame, -1, &first, error) ||
        !rv_find_key_frame(run, SHOTS, run->frame, 1, &last, error))
        return FALSE;
    const gboolean flashes = rv_stretch_has(rv_stretch_of(stretch), run->frame, RV_FRAME_FLASHES);
    g_autoptr(RvImage) before = carry_from(run, first, flashes ? last : RV_NO_FRAME, error);
    g_autoptr(RvImage) after = before ? carry_from(run, last, flashes ? first : RV_NO_FRAME, error) : NULL;
    if (!after)
        return FALSE;
    for (int output = 0; output <= TRUST; output++)
        run->result->images[output] = rv_image_new_like(before, 1);
    blend(before, after, (float)(run->frame - first) / (float)(last - first),
          rv_square(((const Parameters *)run->parameters)->lost_deviation), run->result->images);
    return TRUE;
}

const RvStageClass rv_steady_class = {
    .id = "steady",
    .title = N_("Steady depth"),
    .summary =
        N_("Carries the depth of the key frames before and after along the flow to this frame. Between key "
           "frames, the stages above show what this frame would give if it were one."),
    .equation = "D = (1 − s) D_before(x + v) + s D_after(x + v′)",
    .weakness = N_("What appears and goes again between two key frames gets its background's depth, unless "
                   "it earns a key frame."),
    .inputs = (const RvInput[]){{"shots.marks", .any_frame = TRUE},
                                {"working.luminance"},
                                {"working.luminance", .any_frame = TRUE},
                                {"settled.nearness", .any_frame = TRUE},
                                {"settled.variance", .any_frame = TRUE},
                                {0}},
    .outputs = (const RvOutput[]){{"nearness", N_("Carried depth"), RV_KIND_NEARNESS},
                                  {"variance", N_("Variance"), RV_KIND_VARIANCE, .unit = RV_UNIT_VARIANCE},
                                  {"trust", N_("Found in a key frame"), RV_KIND_WEIGHT},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .needs_input = needs_input,
    .plan = plan,
    .run = run,
};
