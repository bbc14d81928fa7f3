#include "rv-network-pass.h"

#include "rv-model-info.h"
#include "rv-network-cue.h"
#include "rv-networks.h"
#include "rv-other-model.h"
#include "rv-scene-view.h"

static const RvFirstPass *first_pass(const RvRun *run)
{
    return rv_first_pass_of(run->inputs[RV_EXTRA_FIRST]);
}

gboolean rv_other_model_leads(const RvRun *run)
{
    return first_pass(run)->model_patches > 0;
}

static int share_of(int patches, float share)
{
    return MAX(rv_round(share * (float)patches), RV_FEWEST_PATCHES);
}

RvImage *rv_pass_view(const RvRun *run, RvRect place, float share, GError **error)
{
    const RvImage *working = run->images[RV_EXTRA_COLOUR];
    const RvRegion whole = run->inputs[RV_EXTRA_COLOUR]->region;
    const RvRegion part = rv_rect_region(place, working->width, working->height);
    const RvRegion region = {
        rv_mix(whole.left, whole.right, part.left), rv_mix(whole.top, whole.bottom, part.top),
        rv_mix(whole.left, whole.right, part.right), rv_mix(whole.top, whole.bottom, part.bottom)};
    const int patches = share_of(MAX(first_pass(run)->head_patches, first_pass(run)->model_patches), share);
    const float scale = RV_HEAD_PIXELS * sqrtf((float)patches / ((float)place.width * (float)place.height));
    RvImage *view = rv_scene_view(run, run->inputs[RV_EXTRA_OVERLAYS], region,
                                  MAX(rv_round(scale * (float)place.width), 1),
                                  MAX(rv_round(scale * (float)place.height), 1), RV_FILTER_CUBIC, error);
    if (view)
        view->channels = 3;
    return view;
}

/* Kept by what they show, so that a slider does not run DINOv2 again. */
static RvResult *describe(const RvRun *run, const RvImage *view, int patches, GError **error)
{
    RvKey key = rv_key_for_work("look", NULL);
    rv_key_add_number(&key, (guint64)patches);
    rv_key_add_view(&key, view);
    RvResult *known = rv_run_recall(run, key);
    RvImage *features = known ? NULL : rv_features(view, patches, TRUE, error);
    if (!features)
        return known;
    RvResult *result = rv_result_new(1);
    result->images[0] = features;
    return rv_run_remember(run, key, result, RV_KEEP_BRIEFLY, error);
}

RvImage *rv_pass_by_head(const RvRun *run, const RvImage *view, float share, float *roll, GError **error)
{
    const RvHeadOptions options = rv_network_choices(run->step->inputs[RV_EXTRA_FIRST]).head;
    g_autoptr(RvResult) features = describe(run, view, share_of(first_pass(run)->head_patches, share), error);
    return features ? rv_head_depth(view, features->images[0], &options, roll, error) : NULL;
}

static RvImage *pass_by_other_model(const RvRun *run, const RvImage *view, float share, GError **error)
{
    const RvNetworkChoices choices = rv_network_choices(run->step->inputs[RV_EXTRA_FIRST]);
    RvModelInfo info;
    if (!rv_model_examine(choices.model, choices.input, &info, error))
        return NULL;
    int width = view->width, height = view->height;
    rv_depth_model_fit(&info.model, share_of(first_pass(run)->model_patches, share), &width, &height);
    g_autoptr(RvImage) fitted = rv_image_resize(view, width, height, RV_FILTER_CUBIC);
    g_autoptr(RvImage) answer = rv_ask_model(run, &info.model, fitted, NULL, error);
    g_autoptr(RvImage) nearness = answer ? rv_answer_as_nearness(answer, first_pass(run)->is_distance) : NULL;
    return nearness ? rv_image_resize_like(nearness, view) : NULL;
}

RvImage *rv_pass_by_leader(const RvRun *run, const RvImage *view, float share, GError **error)
{
    if (rv_other_model_leads(run))
        return pass_by_other_model(run, view, share, error);
    RvImage *estimate = rv_pass_by_head(run, view, share, NULL, error);
    if (estimate)
        estimate->channels = 1;
    return estimate;
}
