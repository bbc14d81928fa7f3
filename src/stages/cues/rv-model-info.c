#include "rv-model-info.h"

#include "rv-device.h"
#include "rv-other-model.h"
#include "rv-statistics.h"
#include "rv-trial-scene.h"
#include "rv-verdicts.h"

/* Transformers take multiples of 14. Convolutional models refuse those, and take multiples of this. */
enum { CONVOLUTIONAL_CELL = 32 };

/* With the floats' answer. It leaves an error of a thirtieth of the depth's deviation, far below any model's
 * own. */
static const double least_agreement = 0.9995;

#define VERDICT_FORMAT "(iiibbms)"

static char *write_verdict(const RvModelInfo *info)
{
    const RvDepthModel *model = &info->model;
    g_autoptr(GVariant) values = g_variant_ref_sink(
        g_variant_new(VERDICT_FORMAT, model->cell, model->width, model->height,
                      model->graph.precision == RV_NET_QUICK, info->gives_distance, model->second_output));
    return g_variant_print(values, FALSE);
}

static gboolean read_verdict(const char *verdict, RvModelInfo *info)
{
    g_autoptr(GVariant) values =
        verdict ? g_variant_parse(G_VARIANT_TYPE(VERDICT_FORMAT), verdict, NULL, NULL, NULL) : NULL;
    if (!values)
        return FALSE;
    RvDepthModel *model = &info->model;
    gboolean is_quick;
    g_autofree char *second_output = NULL;
    g_variant_get(values, VERDICT_FORMAT, &model->cell, &model->width, &model->height, &is_quick,
                  &info->gives_distance, &second_output);
    model->second_output = g_intern_string(second_output);
    model->graph.precision = is_quick ? RV_NET_QUICK : RV_NET_EXACT;
    model->cell = MAX(model->cell, 1);
    return TRUE;
}

/* Changes @model's cell if it must. NULL if it takes neither. */
static RvImage *find_cell(RvDepthModel *model, const RvImage *colour)
{
    RvImage *answer = rv_trial_answer(model, colour, NULL);
    if (answer)
        return answer;
    RvDepthModel other = *model;
    other.cell = CONVOLUTIONAL_CELL;
    answer = rv_trial_answer(&other, colour, NULL);
    if (answer)
        model->cell = other.cell;
    return answer;
}

static gboolean agree(const RvImage *answer, const RvImage *exact, gboolean is_distance)
{
    g_autoptr(RvImage) a = rv_answer_as_nearness(answer, is_distance);
    g_autoptr(RvImage) b = rv_answer_as_nearness(exact, is_distance);
    return rv_image_area(a) == rv_image_area(b) &&
           rv_correlation(a->data, b->data, rv_image_area(a)) >= least_agreement;
}

/* FALSE if a run has failed, which may be the machine's fault. @info then holds what is known so far. */
static gboolean observe(RvModelInfo *info, const RvDepthModel *in_floats)
{
    g_auto(RvTrialScene) scene = rv_trial_scene(RV_SCENE_ROOM);
    RvDepthModel exact = *in_floats;
    g_autoptr(RvImage) expected = find_cell(&exact, scene.colour);
    if (!expected)
        return FALSE;
    info->model.cell = exact.cell;
    info->gives_distance = rv_answer_seems_distance(expected, scene.nearness);
    if (!rv_device_arithmetic().bfloat16)
        return TRUE;
    RvDepthModel quick = info->model;
    quick.graph.precision = RV_NET_QUICK;
    quick.stays_on_processor = TRUE;
    rv_depth_model_unload(&exact);
    g_autoptr(RvImage) answer = rv_trial_answer(&quick, scene.colour, NULL);
    if (answer && agree(answer, expected, info->gives_distance))
        info->model.graph.precision = RV_NET_QUICK;
    else
        rv_depth_model_unload(&quick);
    return answer != NULL;
}

gboolean rv_model_examine(const char *name, RvModelInput input, RvModelInfo *info, GError **error)
{
    static GMutex lock;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    *info = (RvModelInfo){rv_depth_model_describe(name, input)};
    RvKey key = rv_device_key();
    rv_key_add_text(&key, "habits");
    rv_key_add_number(&key, info->model.input);
    if (rv_graph_key(&info->model.graph, &key, NULL) && read_verdict(rv_verdict_find(key), info))
        return TRUE;
    RvDepthModel in_floats = info->model;
    in_floats.stays_on_processor = TRUE;
    /* It may never be wanted again. */
    in_floats.graph.is_worth_storing &= !rv_device_arithmetic().bfloat16;
    if (!rv_depth_model_read_sides(&in_floats, error))
        return FALSE;
    info->model.width = in_floats.width;
    info->model.height = in_floats.height;
    info->model.second_output = in_floats.second_output;
    const gboolean is_certain = observe(info, &in_floats);
    if (!rv_check_not_cancelled(error))
        return FALSE;
    g_autofree char *verdict = write_verdict(info);
    (is_certain ? rv_verdict_keep : rv_verdict_keep_for_now)(key, verdict);
    return TRUE;
}
