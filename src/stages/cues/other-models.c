/* The models that do not lead, each as a cue beside the one that does. */
#include "rv-effort.h"
#include "rv-further-opinion.h"
#include "rv-levelling.h"
#include "rv-network-cue.h"
#include "rv-networks.h"
#include "rv-spread.h"

/* The head's opinion is absent while the head itself leads. */
enum { HEAD = RV_FURTHER_INPUTS, TURNED };

static const RvInput inputs[] = {
    RV_FURTHER_INPUT_TABLE, {"network.head", .optional = TRUE}, {"turned.nearness", .optional = TRUE}, {0}};
static const RvOutput outputs[] = {RV_FURTHER_OUTPUT_TABLE, {0}};

/* Each class has the id of its model. */
static const RvModel *model_of(const RvStage *stage)
{
    return rv_model_find(stage->class->id, NULL);
}

static gboolean plan(RvPlanning *planning, GError **error)
{
    const RvModel *model = model_of(planning->stage);
    if (g_str_equal(rv_network_choices(planning->inputs[RV_FURTHER_FIRST]).model, model->id))
        return rv_fail(error, RV_ERROR_ABSENT, _("It leads, as the network"));
    if (!rv_check_best_effort(planning->inputs[RV_FURTHER_COLOUR], error))
        return FALSE;
    /* These are optional, so nothing asks for them to be fetched. */
    g_autoptr(GError) fault = NULL;
    if (!rv_model_check_usable(model, &fault))
        return rv_fail(error, RV_ERROR_ABSENT, "%s", fault->message);
    g_autofree char *path = rv_model_path(model);
    return rv_key_add_file(&planning->key, path, error);
}

/* Kept apart from the cue, so that the network's sliders do not run the model again. */
static RvImage *ask_model(const RvRun *run, GError **error)
{
    const RvImage *colour = run->images[RV_FURTHER_COLOUR];
    const float angle = rv_levelling_of(run->inputs[TURNED]).angle;
    g_autoptr(RvImage) view = rv_level(colour, angle);
    RvKey key = run->step->own_key;
    rv_key_add_view(&key, view);
    g_autoptr(RvResult) answer = rv_run_recall(run, key);
    RvImage *depth = answer ? NULL : rv_listed_model_depth(model_of(run->stage), view, error);
    if (depth) {
        rv_fill_unknown(depth, 0);
        answer = rv_result_new(1);
        answer->images[0] = depth;
        answer = rv_run_remember(run, key, answer, RV_KEEP_BRIEFLY, error);
    }
    return answer ? rv_turn_back(answer->images[0], colour, angle) : NULL;
}

/* The weight of a model of the head's strength, where the leader's is 1. */
static float say_beside_leader(const RvRun *run)
{
    const RvNetworkChoices choices = rv_network_choices(run->step->inputs[RV_FURTHER_FIRST]);
    return g_str_equal(choices.model, "builtin") ? 1 : rv_square(choices.doubt) / 2;
}

static gboolean run_model(const RvRun *run, RvStanding standing, GError **error)
{
    g_autoptr(RvImage) opinion = ask_model(run, error);
    if (!opinion)
        return FALSE;
    standing.say *= rv_levelling_of(run->inputs[TURNED]).say;
    rv_store_opinion(run, opinion, standing);
    return TRUE;
}

static gboolean run_base(RvRun *run, GError **error)
{
    return run_model(run, (RvStanding){.blur = 3, .say = say_beside_leader(run)}, error);
}

/* Its outlines are better than the head's, but it misreads the layout of some scenes, and cannot tell when.
 */
static gboolean run_dpt(RvRun *run, GError **error)
{
    return run_model(run, (RvStanding){.say = say_beside_leader(run) / 2}, error);
}

/* It is as strong as a model of the user's is taken to be. */
static gboolean run_depth_anything(RvRun *run, GError **error)
{
    const float doubt = rv_network_choices(run->step->inputs[RV_FURTHER_FIRST]).doubt;
    return run_model(run, (RvStanding){.say = say_beside_leader(run) * 2 / rv_square(doubt)}, error);
}

static gboolean plan_head(RvPlanning *planning, GError **error)
{
    return planning->inputs[HEAD] ||
           rv_fail(error, RV_ERROR_ABSENT, _("Only beside another model that leads"));
}

static gboolean run_head(RvRun *run, GError **error G_GNUC_UNUSED)
{
    run->result->images[RV_FURTHER_NEARNESS] = rv_image_ref(run->images[HEAD]);
    run->result->images[RV_FURTHER_VARIANCE] = rv_image_copy(run->images[RV_FURTHER_FIRST_VARIANCE]);
    rv_image_rescale(run->result->images[RV_FURTHER_VARIANCE], 1 / say_beside_leader(run), 0);
    return TRUE;
}

#define OTHER_MODEL .inputs = inputs, .outputs = outputs, .family = "network"

const RvStageClass rv_head_class = {
    .id = "head",
    .title = N_("Built-in head"),
    .summary = N_("The built-in network's opinion, while another model leads."),
    OTHER_MODEL,
    .plan = plan_head,
    .run = run_head,
};

const RvStageClass rv_dinov2_base_class = {
    .id = "dinov2-base",
    .title = N_("DINOv2 Base"),
    .summary = N_("A small head on a backbone of four times the size judges the large shapes."),
    .weakness = N_("It sees no outlines, and takes the first look's."),
    OTHER_MODEL,
    .plan = plan,
    .run = run_base,
};

const RvStageClass rv_dpt_class = {
    .id = "dpt",
    .title = N_("DPT-Large"),
    .summary = N_("A large network that has learnt from other pictures, and so errs elsewhere."),
    .weakness = N_("It predicts no error of its own."),
    OTHER_MODEL,
    .plan = plan,
    .run = run_dpt,
};

const RvStageClass rv_depth_anything_class = {
    .id = "depth-anything",
    .title = N_("Depth Anything"),
    .summary = N_("The recommended download's opinion, while another model has been chosen."),
    .weakness = N_("It predicts no error of its own."),
    OTHER_MODEL,
    .plan = plan,
    .run = run_depth_anything,
};
