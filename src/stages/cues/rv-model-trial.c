#include "rv-model-trial.h"

#include "rv-model-info.h"
#include "rv-networks.h"
#include "rv-other-model.h"
#include "rv-resample.h"
#include "rv-result.h"
#include "rv-sam.h"
#include "rv-silhouette.h"
#include "rv-statistics.h"
#include "rv-trial-scene.h"

/* A good model scores over 0.8 in both. One that is fed or read wrongly scores near 0 or below. */
static const double least_correlation = 0.5;

typedef struct {
    double depth; /* The correlation with the true nearness. */
    /* The same for what changes when the picture is mirrored. A ramp fits the depth of most scenes, but only
     * a model that reads the picture can follow this. */
    double change;
} Score;

static RvImage *ask_head(const RvImage *colour, GError **error)
{
    g_autoptr(RvImage) features = rv_features(colour, RV_DEFAULT_PATCHES / 2, TRUE, error);
    g_auto(RvHeadAnswer) answer = {0};
    return features && rv_head(features, colour, &answer, error) ? rv_image_ref(answer.nearness) : NULL;
}

static RvImage *ask_depth_model(const RvModel *model, const RvImage *colour, GError **error)
{
    RvModelInfo info;
    g_autoptr(RvImage) answer = rv_model_examine(model->id, RV_INPUT_IMAGENET, &info, error)
                                    ? rv_trial_answer(&info.model, colour, error)
                                    : NULL;
    return answer ? rv_answer_as_nearness(answer, FALSE) : NULL;
}

static RvImage *predict(const RvModel *model, const RvImage *colour, GError **error)
{
    g_autoptr(RvImage) nearness =
        model == &rv_models[RV_DINOV2] ? ask_head(colour, error) : ask_depth_model(model, colour, error);
    return nearness ? rv_image_resize_like(nearness, colour) : NULL;
}

static double correlate(const RvImage *a, const RvImage *b)
{
    const double correlation = rv_correlation(a->data, b->data, rv_image_area(a));
    return isfinite(correlation) ? correlation : 0;
}

/* Adds half of this scene's score to @score. */
static gboolean try_on_scene(const RvModel *model, RvSceneKind kind, Score *score, GError **error)
{
    g_auto(RvTrialScene) scene = rv_trial_scene(kind);
    g_autoptr(RvImage) reflection = rv_image_mirror(scene.colour);
    g_autoptr(RvImage) predicted = predict(model, scene.colour, error);
    g_autoptr(RvImage) change = predicted ? predict(model, reflection, error) : NULL;
    if (!change)
        return FALSE;
    g_autoptr(RvImage) true_change = rv_image_mirror(scene.nearness);
    for (gsize i = 0; i < rv_image_area(change); i++) {
        change->data[i] -= predicted->data[i];
        true_change->data[i] -= scene.nearness->data[i];
    }
    score->depth += correlate(predicted, scene.nearness) / 2;
    score->change += correlate(change, true_change) / 2;
    return TRUE;
}

/* These set @fault if the model answers wrongly, and fail if it does not answer. */

static gboolean try_depth(const RvModel *model, char **fault, GError **error)
{
    Score score = {0};
    if (!try_on_scene(model, RV_SCENE_ROOM, &score, error) ||
        !try_on_scene(model, RV_SCENE_OBJECTS, &score, error))
        return FALSE;
    if (score.depth < least_correlation)
        *fault = g_strdup_printf(
            _("its depth of two rendered scenes has a correlation of %.2f with the truth, and needs %.2f"),
            score.depth, least_correlation);
    else if (score.change < least_correlation)
        *fault = g_strdup(_("its depth does not follow the picture when that is mirrored"));
    return TRUE;
}

/* A box around an orange disc on blue must give the disc. */
static gboolean try_picking(char **fault, GError **error)
{
    enum { SIDE = 256 };
    g_autoptr(RvImage) colour = rv_image_new(SIDE, SIDE, 3);
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            const gboolean is_inside = hypot(x - 0.4 * SIDE, y - 0.6 * SIDE) < 0.25 * SIDE;
            rv_image_row(colour, is_inside ? 0 : 2, y)[x] = 0.9f;
            rv_image_row(colour, 1, y)[x] = 0.5f;
        }
    }
    const RvSamPoint box[] = {{0.15f, 0.35f, RV_SAM_TOP_LEFT}, {0.65f, 0.85f, RV_SAM_BOTTOM_RIGHT}};
    g_autoptr(RvResult) maps = rv_result_new(RV_SAM_MAPS);
    RvSamAnswer answer;
    if (!rv_sam_encode(colour, SIDE, SIDE, maps->images, error) ||
        !rv_sam_decode(maps->images, &(RvSamPrompt){.points = box, .n_points = 2}, &answer, error))
        return FALSE;
    g_autoptr(RvImage) logits = answer.logits;
    g_autoptr(RvImage) found = rv_image_resize_like(logits, colour);
    if (!(rv_silhouette_overlap(found, colour, 0) > 0.8f))
        *fault = g_strdup(_("it does not find a disc in its box"));
    return TRUE;
}

gboolean rv_model_try(const RvModel *model, GError **error)
{
    g_autofree char *fault = NULL;
    g_autoptr(GError) failure = NULL;
    const gboolean has_answered =
        model == &rv_models[RV_SAM] ? try_picking(&fault, &failure) : try_depth(model, &fault, &failure);
    if (!rv_check_not_cancelled(error))
        return FALSE;
    /* The machine may have been short of memory, or of room on its disk. */
    rv_model_note_trial(model, has_answered ? fault : failure->message, !has_answered);
    return rv_model_check_usable(model, error);
}

void rv_models_try_new(void)
{
    const RvModel *model = &rv_models[RV_DEPTH_ANYTHING];
    if (rv_model_check_installed(model, NULL) && !rv_model_is_tried(model))
        rv_model_try(model, NULL);
}

char *rv_models_note(void)
{
    const RvModel *model = &rv_models[RV_DEPTH_ANYTHING];
    g_autoptr(GError) fault = NULL;
    if (!rv_model_check_installed(model, NULL) || rv_model_check_usable(model, &fault))
        return NULL;
    return g_strconcat(fault->message, ".", NULL);
}
