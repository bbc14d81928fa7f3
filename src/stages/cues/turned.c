#include "rv-levelling.h"
#include "rv-network-cue.h"
#include "rv-network-pass.h"

typedef struct {
    float patches;
} Parameters;

static const RvParameter parameters[] = {RV_PASS_PATCHES(0.5), {0}};

/* The first pass does not know how wrong a roll makes it. But a turned picture, with its fewer patches and
 * grey corners, is only as sure as the first if the turn was needed. */
static float choose_weight(float error, float first_error)
{
    return rv_min(4 * powf(first_error / error, 4), 16);
}

static gboolean plan(RvPlanning *planning, GError **error)
{
    return rv_network_runs_head(planning->inputs[RV_EXTRA_FIRST]) ||
           rv_fail(error, RV_ERROR_ABSENT,
                   _("Only the built-in network measures the camera's roll, and it is not running"));
}

/* Keeps the turned picture as the layer that is seen. Returns the head's estimate, turned back. */
static RvImage *run_turned(RvRun *run, const RvImage *upright, float angle, float *roll, GError **error)
{
    const float share = ((const Parameters *)run->parameters)->patches;
    RvImage **view = &run->result->images[RV_EXTRA_SEEN];
    rv_image_replace(view, rv_level(upright, angle));
    g_autoptr(RvImage) seen = rv_pass_by_head(run, *view, share, roll, error);
    return seen ? rv_turn_back(seen, run->images[RV_EXTRA_COLOUR], angle) : NULL;
}

/* The head judges the turn, whichever model leads. */
static gboolean run_levelled(RvRun *run, float angle, GError **error)
{
    const float share = ((const Parameters *)run->parameters)->patches;
    const RvImage *colour = run->images[RV_EXTRA_COLOUR];
    g_autoptr(RvImage) upright =
        rv_other_model_leads(run)
            ? rv_pass_view(run, (RvRect){0, 0, colour->width, colour->height}, share, error)
            : rv_image_ref(colour);
    float roll;
    g_autoptr(RvImage) estimate = upright ? run_turned(run, upright, angle, &roll, error) : NULL;
    if (estimate && rv_levelling_correction(roll) != 0) {
        angle += rv_levelling_correction(roll);
        rv_image_replace(&estimate, run_turned(run, upright, angle, NULL, error));
    }
    if (!estimate)
        return FALSE;
    const float weight =
        choose_weight(rv_estimate_error(estimate), rv_first_pass_of(run->inputs[RV_EXTRA_FIRST])->error);
    if (rv_other_model_leads(run)) {
        g_autoptr(RvImage) nearness =
            rv_pass_by_leader(run, run->result->images[RV_EXTRA_SEEN], share, error);
        if (!nearness)
            return FALSE;
        rv_image_replace(&estimate, rv_turn_back(nearness, colour, angle));
    }
    rv_store_estimate(run, estimate, (RvPassWeight){.blur = 1, .weight = weight});
    return TRUE;
}

static gboolean run(RvRun *run, GError **error)
{
    const float roll = rv_first_pass_of(run->inputs[RV_EXTRA_FIRST])->roll;
    const float least_roll = rv_network_choices(run->step->inputs[RV_EXTRA_FIRST]).least_roll;
    const float angle = rv_levelling_angle(run->images[RV_EXTRA_COLOUR], roll, least_roll * RV_PI / 180);
    if (angle != 0)
        return run_levelled(run, angle, error);
    rv_store_silence(run);
    run->result->images[RV_EXTRA_SEEN] = rv_image_new(1, 1, 3);
    return TRUE;
}

const RvStageClass rv_turned_class = {
    .id = "turned",
    .title = N_("Rotated pass"),
    .summary =
        N_("Where the camera seems rolled, the network sees the picture again, turned until it is level."),
    .weakness = N_("A camera that looks straight down has no level."),
    .inputs = (const RvInput[]){RV_EXTRA_INPUT_TABLE, {0}},
    .outputs = (const RvOutput[]){RV_EXTRA_OUTPUT_TABLE,
                                  {"seen", N_("Rotated picture"), RV_KIND_COLOUR, .own_shape = TRUE},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .family = "network",
    .plan = plan,
    .run = run,
};
