#include "rv-align.h"
#include "rv-effort.h"
#include "rv-model-info.h"
#include "rv-network-cue.h"
#include "rv-networks.h"
#include "rv-other-model.h"
#include "rv-pipeline.h"
#include "rv-scene-view.h"
#include "rv-stages.h"
#include "rv-statistics.h"

enum { COLOUR, OPACITY, FEATURES, OVERLAYS };
enum { NEARNESS, VARIANCE, HEAD, GAZE };
/* In levels: the error that the head typically expects of itself. */
enum { TYPICAL_DEVIATION = 20 };
enum { GIVES_EITHER, GIVES_NEARNESS, GIVES_DISTANCE };
/* After these come the values of RvUncertaintyIs. */
enum { BY_ITS_NAME, NO_UNCERTAINTY, FIRST_MEANING };

typedef struct {
    const char *model;
    int input, gives, uncertainty_is;
    float error_share, least_roll;
    RvHeadOptions head;
} Parameters;

static const RvChoice models[] = {{"best", N_("The best installed")},
                                  {"builtin", N_("Built in")},
                                  {"depth-anything", N_("Depth Anything V2 Small")},
                                  {"dpt", N_("DPT-Large")},
                                  {"none", N_("None")},
                                  {0}};
static const RvChoice inputs[] = {{"imagenet", N_("ImageNet's mean and deviation")},
                                  {"unit", N_("0 to 1")},
                                  {"bytes", N_("0 to 255")},
                                  {"centred", N_("−1 to 1, as for DPT")},
                                  {0}};
static const RvChoice meanings[] = {
    {"either", N_("Whichever fits")}, {"nearness", N_("Nearness")}, {"distance", N_("Distance")}, {0}};

static const RvChoice uncertainties[] = {
    {"named", N_("What its name says")}, {"none", N_("Not used")}, RV_UNCERTAINTY_CHOICES, {0}};

static const RvParameter parameters[] = {
    {"model", N_("Model"),
     N_("The built-in head on DINOv2, the recommended download, or any ONNX depth model."),
     RV_FIELD(FILE, model), .choices = models, .resolve = rv_network_model},
    {"input", N_("Other model's input"), N_("How the colours are scaled for a model of your own."),
     RV_FIELD(CHOICE, input), .choices = inputs},
    {"gives", N_("Other model's output"),
     N_("What its values mean. They are compared with the head's, or in a video with a rendered room's "
        "depth."),
     RV_FIELD(CHOICE, gives), .choices = meanings},
    {"uncertainty-is", N_("Other model's second output"),
     N_("If it is an uncertainty, it becomes this stage's variance. Names such as sigma, variance, log_var "
        "and confidence are known."),
     RV_FIELD(CHOICE, uncertainty_is), .choices = uncertainties},
    {"doubt", N_("Other model's error"),
     N_("For a model that states no error, Relievo estimates one: this share of what the head expects of "
        "itself, and of their disagreement."),
     RV_FIELD(NUMBER, error_share), RV_RANGE(0.65, 0.01, 1)},
    {"steepness", N_("Uncertainty from steepness"),
     N_("The head's error grows with this power of how fast the depth changes."),
     RV_FIELD(NUMBER, head.steepness), RV_RANGE(0.2, 0, 1)},
    {"dissent", N_("Uncertainty from extra passes"),
     N_("The same, in an extra pass, for how far it differs from the first."), RV_FIELD(NUMBER, head.dissent),
     RV_RANGE(0.08, 0, 1)},
    {"surroundings", N_("Uncertainty from surroundings"),
     N_("This share of the head's error is taken from what lies around a pixel."),
     RV_FIELD(NUMBER, head.surroundings), RV_RANGE(0.45, 0, 1)},
    {"least-roll", N_("Minimum roll"), N_("A picture that seems rolled by less than this is not turned."),
     RV_FIELD(NUMBER, least_roll), RV_RANGE(12, 0, 180), .unit = N_("degrees")},
    {0},
};

const char *rv_network_model(const char *setting)
{
    if (*setting && !g_str_equal(setting, "best"))
        return setting;
    if (rv_model_check_usable(&rv_models[RV_DEPTH_ANYTHING], NULL))
        return "depth-anything";
    if (rv_model_check_usable(&rv_models[RV_DINOV2], NULL))
        return "builtin";
    return "none";
}

/* Finding the best model asks the disk, so a plan does it once. */
static void constrain(const RvStage *stage, const RvSource *source G_GNUC_UNUSED, RvSettings *settings)
{
    const RvSetting setting = rv_setting_of(stage, "model");
    const char *asked = rv_settings_text(settings, setting), *model = rv_network_model(asked);
    if (model != asked && !g_str_equal(model, "none"))
        rv_settings_set(settings, setting, model);
}

RvNetworkChoices rv_network_choices(const RvStep *network)
{
    const Parameters *p = rv_settings_of(network->plan->settings, network->stage);
    return (RvNetworkChoices){
        .model = rv_network_model(p->model), .input = p->input, .least_roll = p->least_roll, .head = p->head};
}

gboolean rv_network_runs_head(const RvStep *network)
{
    return network->inputs[FEATURES] != NULL;
}

static const RvDetailsType first_pass_type = {.size = sizeof(RvFirstPass)};

const RvFirstPass *rv_first_pass_of(const RvResult *network)
{
    return rv_result_details(network, &first_pass_type);
}

static gboolean is_other_model(const char *model)
{
    return !g_str_equal(model, "builtin") && !g_str_equal(model, "none");
}

/* In a video, nothing runs beside another model. */
static gboolean needs_input(const RvPlanning *planning, int input)
{
    const Parameters *p = planning->parameters;
    if (input < FEATURES)
        return TRUE;
    const gboolean is_other = is_other_model(rv_network_model(p->model));
    if (input == OVERLAYS)
        return is_other;
    return is_other ? !planning->source->is_video : !g_str_equal(p->model, "none");
}

/* For another model. 0 stands for its own size. */
static int choose_patches(const RvStep *working)
{
    const gboolean is_thorough =
        working->plan->source->is_video ? rv_effort_is_best(working) : !rv_effort_is_draft(working);
    return is_thorough ? 0 : rv_count_patches(working);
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
    const gboolean is_other = is_other_model(model);
    const gboolean is_file =
        rv_parameter_names_path(rv_stage_find_parameter(planning->stage, "model"), model);
    const RvModel *listed;
    if (is_file)
        listed = NULL;
    else if (is_other)
        listed = rv_model_find(model, NULL);
    else
        listed = &rv_models[RV_DINOV2];
    g_autoptr(GError) fault = NULL;
    if (listed && !rv_model_check_usable(listed, &fault))
        return rv_fail(error, RV_ERROR_FAILED, "%s", fault->message);
    planning->omits[HEAD] = !is_other || !planning->inputs[FEATURES];
    planning->omits[GAZE] = !planning->inputs[FEATURES];
    if (!is_other)
        return TRUE;
    rv_key_add_number(&planning->key, choose_patches(planning->inputs[COLOUR]));
    g_autofree char *path = listed ? rv_model_path(listed) : g_strdup(model);
    return rv_key_add_revision(&planning->key, path, error) || rv_blame(error, path);
}

static gboolean run_head(const RvRun *run, RvFirstPass *pass, RvImage **nearness, GError **error)
{
    const Parameters *p = run->parameters;
    g_autoptr(RvImage) estimate =
        rv_head_depth(run->images[COLOUR], run->images[FEATURES], &p->head, &pass->roll, error);
    if (!estimate)
        return FALSE;
    const RvAlignment unit = rv_align_to_unit(estimate, run->images[OPACITY]);
    *nearness = rv_image_copy_channel(estimate, RV_ESTIMATE_NEARNESS);
    run->result->images[VARIANCE] = rv_estimate_variance(estimate, unit.gain);
    rv_alignment_apply(unit, *nearness);
    run->result->images[GAZE] = rv_features_gaze(run->images[FEATURES]);
    pass->error = rv_estimate_error(estimate);
    pass->head_patches = (int)rv_image_area(run->images[FEATURES]);
    return TRUE;
}

static gboolean is_distance(const RvRun *run, const RvModelInfo *info, const RvImage *answer)
{
    const Parameters *p = run->parameters;
    const RvImage *head = run->result->images[HEAD];
    if (!rv_parameter_names_path(rv_stage_find_parameter(run->stage, "model"), p->model))
        return FALSE;
    if (p->gives != GIVES_EITHER)
        return p->gives == GIVES_DISTANCE;
    return head ? rv_answer_seems_distance(answer, head) : info->gives_distance;
}

/* @meaning receives what the second output holds. */
static gboolean states_uncertainty(const Parameters *p, const RvDepthModel *model, RvUncertaintyIs *meaning)
{
    if (!model->second_output || p->uncertainty_is == NO_UNCERTAINTY)
        return FALSE;
    if (p->uncertainty_is != BY_ITS_NAME) {
        *meaning = p->uncertainty_is - FIRST_MEANING;
        return TRUE;
    }
    *meaning = rv_uncertainty_by_name(model->second_output);
    return rv_names_uncertainty(model->second_output);
}

/* @gain takes @nearness to 0…1. A confidence has no scale, and gets a typical one. */
static RvImage *take_stated_variance(const RvRun *run, const RvPrediction *answer, const RvImage *nearness,
                                     float gain)
{
    g_autoptr(RvImage) deviation = rv_answer_deviation(answer, nearness);
    RvImage *variance = rv_image_resize_like(deviation, run->images[COLOUR]);
    const gsize area = rv_image_area(variance);
    const float typical = ((const Parameters *)run->parameters)->error_share * TYPICAL_DEVIATION;
    const float to_levels = answer->uncertainty_is == RV_CONFIDENCE
                                ? typical / rv_max(rv_mean(variance->data, area), 1e-20f)
                                : RV_LEVELS * gain;
    for (gsize i = 0; i < area; i++)
        variance->data[i] = rv_min(rv_square(to_levels * variance->data[i]), RV_SILENT_VARIANCE);
    return variance;
}

/* If the model states its uncertainty, @variance receives it. */
static RvImage *run_other_model(const RvRun *run, RvFirstPass *pass, RvImage **variance, GError **error)
{
    const Parameters *p = run->parameters;
    const RvImage *colour = run->images[COLOUR];
    RvModelInfo info;
    if (!rv_model_examine(rv_network_model(p->model), p->input, &info, error))
        return NULL;
    int width = colour->width, height = colour->height;
    rv_depth_model_fit(&info.model, choose_patches(run->step->inputs[COLOUR]), &width, &height);
    g_autoptr(RvImage) view =
        rv_scene_view(run, run->inputs[OVERLAYS], run->result->region, width, height, RV_FILTER_CUBIC, error);
    g_auto(RvPrediction) answer = {0};
    const gboolean is_stated = states_uncertainty(p, &info.model, &answer.uncertainty_is);
    answer.values =
        view ? rv_ask_model(run, &info.model, view, is_stated ? &answer.uncertainty : NULL, error) : NULL;
    if (!answer.values)
        return NULL;
    pass->model_patches = MAX(width * height / (RV_PATCH_PIXELS * RV_PATCH_PIXELS), 1);
    pass->is_distance = answer.is_distance = is_distance(run, &info, answer.values);
    /* Before resizing, which would smear a far sky over the outlines. */
    g_autoptr(RvImage) nearness = rv_answer_as_nearness(answer.values, pass->is_distance);
    RvImage *map = rv_image_resize_like(nearness, colour);
    const RvAlignment unit = rv_align_to_unit(map, run->images[OPACITY]);
    rv_alignment_apply(unit, map);
    *variance = is_stated ? take_stated_variance(run, &answer, nearness, unit.gain) : NULL;
    return map;
}

/* From the head's own, and from how far the two differ. Without the head it is the same everywhere, and the
 * stage "settled" adds how far a video's key frames differ. */
static void find_other_models_variance(const RvRun *run)
{
    const float share = rv_square(((const Parameters *)run->parameters)->error_share);
    RvImage **out = run->result->images;
    const RvImage *nearness = out[NEARNESS];
    if (!out[HEAD]) {
        out[VARIANCE] =
            rv_image_new_filled(nearness->width, nearness->height, share * rv_square(TYPICAL_DEVIATION));
        return;
    }
    rv_alignment_apply(rv_align(out[HEAD], nearness, run->images[OPACITY]), out[HEAD]);
    for (gsize i = 0; i < rv_image_area(nearness); i++) {
        const float disagreement = RV_LEVELS * (out[HEAD]->data[i] - nearness->data[i]);
        out[VARIANCE]->data[i] = share * (out[VARIANCE]->data[i] + rv_square(disagreement)) / 2;
    }
}

static gboolean run(RvRun *run, GError **error)
{
    RvImage **out = run->result->images;
    RvFirstPass *pass = rv_result_add_details(run->result, &first_pass_type);
    const gboolean is_other = is_other_model(rv_network_model(((const Parameters *)run->parameters)->model));
    if (run->images[FEATURES] && !run_head(run, pass, &out[is_other ? HEAD : NEARNESS], error))
        return FALSE;
    if (!is_other)
        return out[NEARNESS] || rv_model_check_usable(&rv_models[RV_DINOV2], error);
    RvImage *stated = NULL;
    if (!(out[NEARNESS] = run_other_model(run, pass, &stated, error)))
        return FALSE;
    find_other_models_variance(run);
    if (stated)
        rv_image_replace(&out[VARIANCE], stated);
    return TRUE;
}

const RvStageClass rv_network_class = {
    .id = "network",
    .title = N_("Network"),
    .summary = N_("A network that has learnt what things look like near and far predicts the depth. The "
                  "variance is the built-in head's own prediction, or another model's uncertainty output. "
                  "For a model without one, it is Relievo's estimate."),
    .equation = "(D, b) = f(I);  variance = 2b²",
    .symbols = N_("I: the picture. f: the network. D: the depth that it predicts. b: the mean size of the "
                  "error that it expects there."),
    .weakness = N_(
        "It believes what it recognises: a poster of a street gets a street's depth, and so does a mirror."),
    .inputs = (const RvInput[]){{"working.colour"},
                                {"working.opacity"},
                                {"features.layers", .optional = TRUE},
                                {"overlays.mask", .optional = TRUE},
                                {0}},
    .outputs = (const RvOutput[]){{"nearness", N_("Estimate"), RV_KIND_NEARNESS, .is_stored = TRUE},
                                  {"variance", N_("Variance"), RV_KIND_VARIANCE, .unit = RV_UNIT_VARIANCE,
                                   .is_stored = TRUE},
                                  {"head", N_("The built-in network's estimate"), RV_KIND_NEARNESS},
                                  {"gaze", N_("Saliency"), RV_KIND_MASK, .is_stored = TRUE},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .details = &first_pass_type,
    .family = "network",
    .constrain = constrain,
    .needs_input = needs_input,
    .plan = plan,
    .run = run,
};
