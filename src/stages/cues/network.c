#include "rv-align.h"
#include "rv-network-cue.h"
#include "rv-networks.h"
#include "rv-pipeline.h"
#include "rv-spread.h"
#include "rv-stages.h"
#include "rv-statistics.h"

enum { COLOUR, OPACITY, FEATURES };
enum { NEARNESS, VARIANCE, HEAD };
enum { GIVES_EITHER, GIVES_NEARNESS, GIVES_DISTANCE };

typedef struct {
    const char *model;
    int input, gives;
    float doubt, least_roll;
    RvHeadOptions head;
} Parameters;

static const RvChoice models[] = {{"best", N_("The best installed")},
                                  {"builtin", N_("Built in")},
                                  {"depth-anything", N_("Depth Anything V2 Small")},
                                  {"none", N_("None")},
                                  {0}};
static const RvChoice inputs[] = {{"imagenet", N_("ImageNet's mean and deviation")},
                                  {"unit", N_("0 to 1")},
                                  {"bytes", N_("0 to 255")},
                                  {"centred", N_("−1 to 1, as for DPT")},
                                  {0}};
static const RvChoice meanings[] = {{"either", N_("Whichever agrees with the head")},
                                    {"nearness", N_("Nearness")},
                                    {"distance", N_("Distance")},
                                    {0}};

static const RvParameter parameters[] = {
    {"model", N_("Model"),
     N_("The built-in head on DINOv2, the recommended download, or any ONNX depth model."),
     RV_FIELD(FILE, model), .choices = models, .resolve = rv_network_model},
    {"input", N_("Other model takes"), N_("How the colours are scaled for a model of your own."),
     RV_FIELD(CHOICE, input), .choices = inputs},
    {"gives", N_("Other model gives"),
     N_("What its values mean. With no head to compare with, nearness is assumed."), RV_FIELD(CHOICE, gives),
     .choices = meanings},
    {"doubt", N_("Other model's error"),
     N_("As a share of the error that the head expects of itself, and of their disagreement."),
     RV_FIELD(NUMBER, doubt), RV_RANGE(0.3, 0.01, 1)},
    {"wavering", N_("Doubt from wavering"),
     N_("The head's error grows with this power of how far it wavers when some of its features are "
        "withheld."),
     RV_FIELD(NUMBER, head.wavering), RV_RANGE(0.16, 0, 1)},
    {"discord", N_("Doubt from discord"), N_("The same for how far the head's two opinions differ."),
     RV_FIELD(NUMBER, head.discord), RV_RANGE(0.02, 0, 1)},
    {"steepness", N_("Doubt from steepness"), N_("The same for how fast the depth changes."),
     RV_FIELD(NUMBER, head.steepness), RV_RANGE(0.1, 0, 1)},
    {"dissent", N_("Doubt from further looks"),
     N_("The same, in a further look, for how far it differs from the first."),
     RV_FIELD(NUMBER, head.dissent), RV_RANGE(0.08, 0, 1)},
    {"surroundings", N_("Doubt from surroundings"),
     N_("This share of the head's error is taken from what lies around a pixel."),
     RV_FIELD(NUMBER, head.surroundings), RV_RANGE(0.45, 0, 1)},
    {"least-roll", N_("Least roll"), N_("A picture that seems rolled by less than this is not turned."),
     RV_FIELD(NUMBER, least_roll), RV_RANGE(7, 0, 180), .unit = N_("degrees")},
    {"second-say", N_("Say of the mirrored look"),
     N_("Its share beside the first look, where they are equally sure."), RV_FIELD(NUMBER, head.second_say),
     RV_RANGE(0.3, 0, 1)},
    {0},
};

const char *rv_network_model(const char *setting)
{
    if (*setting && !g_str_equal(setting, "best"))
        return setting;
    return rv_model_check_usable(&rv_models[RV_DEPTH_ANYTHING], NULL) ? "depth-anything"
           : rv_model_check_usable(&rv_models[RV_DINOV2], NULL)       ? "builtin"
                                                                      : "none";
}

/* Finding the best model asks the disk, so a plan does it once. */
static void constrain(const RvStage *stage, const RvSource *source G_GNUC_UNUSED, RvSettings *settings)
{
    const RvSetting setting = {stage, rv_stage_find_parameter(stage, "model")};
    const char *asked = rv_settings_text(settings, setting), *model = rv_network_model(asked);
    if (model != asked && !g_str_equal(model, "none"))
        rv_settings_set(settings, setting, model);
}

RvNetworkChoices rv_network_choices(const RvStep *network)
{
    const Parameters *p = rv_settings_of(network->plan->settings, network->stage);
    return (RvNetworkChoices){
        .model = rv_network_model(p->model), .doubt = p->doubt, .least_roll = p->least_roll, .head = p->head};
}

static const RvDetailsType first_look_type = {.size = sizeof(RvFirstLook)};

const RvFirstLook *rv_first_look_of(const RvResult *network)
{
    return rv_result_details(network, &first_look_type);
}

/* NULL for the built-in model. */
static char *path_of(const Parameters *p)
{
    const char *model = rv_network_model(p->model);
    return g_str_equal(model, "depth-anything") ? rv_model_path(&rv_models[RV_DEPTH_ANYTHING])
           : g_str_equal(model, "builtin")      ? NULL
                                                : g_strdup(model);
}

static gboolean needs_input(const RvPlanning *planning, int input)
{
    return input < FEATURES || !g_str_equal(((const Parameters *)planning->parameters)->model, "none");
}

static gboolean plan(RvPlanning *planning, GError **error)
{
    const Parameters *p = planning->parameters;
    const char *model = rv_network_model(p->model);
    if (g_str_equal(p->model, "none"))
        return rv_fail(error, RV_ERROR_ABSENT, _("The network is turned off"));
    if (g_str_equal(model, "none"))
        return rv_model_check_usable(&rv_models[RV_DINOV2], error);
    /* A model that was asked for by name is never done without. */
    const gboolean builtin = g_str_equal(model, "builtin");
    g_autoptr(GError) fault = NULL;
    if ((builtin || g_str_equal(model, "depth-anything")) &&
        !rv_model_check_usable(&rv_models[builtin ? RV_DINOV2 : RV_DEPTH_ANYTHING], &fault))
        return rv_fail(error, RV_ERROR_FAILED, "%s", fault->message);
    planning->omits[HEAD] = builtin || !planning->inputs[FEATURES];
    g_autofree char *path = path_of(p);
    return !path || rv_key_add_revision(&planning->key, path, error) || rv_blame(error, path);
}

static gboolean run_head(const RvRun *run, RvImage **nearness, RvImage **variance, GError **error)
{
    RvFirstLook *look = rv_result_add_details(run->result, &first_look_type);
    const Parameters *p = run->parameters;
    g_autoptr(RvImage) opinion =
        rv_head_depth(run->images[COLOUR], run->images[FEATURES], &p->head, &look->roll, error);
    if (!opinion)
        return FALSE;
    const RvAlignment unit = rv_align_to_unit(opinion, run->images[OPACITY]);
    *nearness = rv_image_copy_channel(opinion, RV_OPINION_NEARNESS);
    *variance = rv_opinion_variance(opinion, unit.gain);
    rv_alignment_apply(unit, *nearness);
    look->error = rv_opinion_error(opinion);
    return TRUE;
}

/* Distances whose nearest stay well above 0 are taken to be true ones. Others have been shifted, and are only
 * flipped. The far end has no say, since a sky may lie at any distance. */
static RvImage *turn_into_nearness(const RvImage *distance)
{
    const gsize area = rv_image_area(distance);
    const float nearest = rv_quantile(distance->data, area, 0.002f);
    const gboolean has_true_zero = nearest > 0 && nearest > 0.03f * rv_quantile(distance->data, area, 0.2f);
    RvImage *nearness = rv_image_new_like(distance, 1);
    for (gsize i = 0; i < area; i++)
        nearness->data[i] = has_true_zero ? 1 / rv_max(distance->data[i], nearest) : -distance->data[i];
    return nearness;
}

static double agreement(const RvImage *map, const RvImage *head)
{
    g_autoptr(RvImage) fitted = rv_image_resize_like(map, head);
    return rv_correlation(fitted->data, head->data, rv_image_area(head));
}

static RvImage *run_model(const RvRun *run, const char *path, const RvImage *head, GError **error)
{
    const Parameters *p = run->parameters;
    const gboolean is_known = g_str_equal(rv_network_model(p->model), "depth-anything");
    g_autoptr(RvImage) raw =
        rv_depth_model(path, is_known ? RV_INPUT_IMAGENET : p->input, run->images[COLOUR], error);
    if (!raw)
        return NULL;
    g_autoptr(RvImage) distance = rv_image_copy(raw);
    for (gsize i = 0; i < rv_image_area(raw); i++) {
        distance->data[i] = isnan(raw->data[i]) ? NAN : rv_clamp(raw->data[i], -1e18f, 1e18f);
        raw->data[i] = fabsf(raw->data[i]) < 1e18f ? raw->data[i] : NAN;
    }
    rv_fill_unknown(raw, 0);
    rv_fill_unknown(distance, 0);
    /* Before resizing, which would smear a far sky over the outlines. */
    g_autoptr(RvImage) turned = turn_into_nearness(distance);
    const gboolean seems_distance = head && agreement(turned, head) > 0.3 && agreement(raw, head) < 0;
    const gboolean is_distance =
        !is_known && (p->gives == GIVES_EITHER ? seems_distance : p->gives == GIVES_DISTANCE);
    RvImage *map = rv_image_resize_like(is_distance ? turned : raw, run->images[COLOUR]);
    rv_alignment_apply(rv_align_to_unit(map, run->images[OPACITY]), map);
    return map;
}

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    RvImage **out = run->result->images;
    g_autofree char *path = path_of(p);
    if (run->images[FEATURES] && !run_head(run, &out[path ? HEAD : NEARNESS], &out[VARIANCE], error))
        return FALSE;
    if (!path)
        return out[NEARNESS] || rv_model_check_usable(&rv_models[RV_DINOV2], error);
    if (!(out[NEARNESS] = run_model(run, path, out[HEAD], error)))
        return FALSE;
    if (out[HEAD])
        rv_alignment_apply(rv_align(out[HEAD], out[NEARNESS], run->images[OPACITY]), out[HEAD]);
    else
        out[VARIANCE] = rv_image_new_filled(out[NEARNESS]->width, out[NEARNESS]->height, rv_square(20));
    for (gsize i = 0; i < rv_image_area(out[NEARNESS]); i++) {
        const float disagreement = out[HEAD] ? RV_LEVELS * (out[HEAD]->data[i] - out[NEARNESS]->data[i]) : 0;
        out[VARIANCE]->data[i] = rv_square(p->doubt) * (out[VARIANCE]->data[i] + rv_square(disagreement)) / 2;
    }
    return TRUE;
}

const RvStageClass rv_network_class = {
    .id = "network",
    .title = N_("Network"),
    .summary = N_("A network that has learnt what things look like near and far predicts the depth, and its "
                  "own error."),
    .equation = "error ~ Laplace(b);  variance = 2b²",
    .weakness = N_(
        "It believes what it recognises: a poster of a street gets a street's depth, and so does a mirror."),
    .inputs =
        (const RvInput[]){
            {"working.colour"}, {"working.opacity"}, {"features.layers", .optional = TRUE}, {0}},
    .outputs = (const RvOutput[]){{"nearness", N_("Estimate"), RV_KIND_NEARNESS, .is_stored = TRUE},
                                  {"variance", N_("Variance"), RV_KIND_VARIANCE, .unit = RV_UNIT_VARIANCE,
                                   .is_stored = TRUE},
                                  {"head", N_("The built-in head's opinion"), RV_KIND_NEARNESS},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .details = &first_look_type,
    .family = "network",
    .constrain = constrain,
    .needs_input = needs_input,
    .plan = plan,
    .run = run,
};
