#include "rv-depth-model.h"

#include "rv-networks.h"
#include "rv-placement.h"

#include <glib/gstdio.h>

enum { LONGEST_SIDE = 4096, LARGEST_STORED = 400 << 20 };
enum { DEPTH_ANYTHING_SIDE = 518, DPT_SIDE = 384, DPT_CELL = 32 };

/* Time grows with the square of the area, so a panorama gets less. */
static const float longest_shape = 3;

RvDepthModel rv_depth_model_describe(const char *name, RvModelInput input)
{
    const RvModel *dpt = &rv_models[RV_DPT], *anything = &rv_models[RV_DEPTH_ANYTHING];
    if (g_str_equal(name, dpt->id))
        return (RvDepthModel){.graph = {.name = "dpt-large.onnx", .model = dpt},
                              .input = RV_INPUT_CENTRED,
                              .cell = DPT_CELL,
                              .own_side = DPT_SIDE};
    const gboolean is_listed = g_str_equal(name, anything->id);
    g_autofree char *path = is_listed ? rv_model_path(anything) : g_strdup(name);
    GStatBuf status;
    const gboolean is_small = g_stat(path, &status) == 0 && status.st_size <= LARGEST_STORED;
    return (RvDepthModel){.graph = {.path = g_intern_string(path), .is_worth_storing = is_small},
                          .input = is_listed ? RV_INPUT_IMAGENET : input,
                          .cell = RV_PATCH_PIXELS,
                          .own_side = DEPTH_ANYTHING_SIDE};
}

static gboolean blame(const RvDepthModel *model, GError **error)
{
    return model->graph.path && rv_blame(error, model->graph.path);
}

gboolean rv_names_uncertainty(const char *name)
{
    return g_regex_match_simple(
        "uncert|sigma|deviation|varian|logvar|confid|(^|[^a-z])(std|stddev|var|conf)($|[^a-z])", name,
        G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static const char *find_second_output(const RvNet *net)
{
    g_auto(GStrv) names = rv_net_list_outputs(net);
    const guint count = g_strv_length(names);
    for (guint i = 1; i < count; i++)
        if (rv_names_uncertainty(names[i]))
            return g_intern_string(names[i]);
    return count > 1 && *names[1] ? g_intern_string(names[1]) : NULL;
}

gboolean rv_depth_model_read_sides(RvDepthModel *model, GError **error)
{
    g_autoptr(RvNetSlot) slot = rv_graph_take(&(RvGraphCall){&model->graph}, RV_ON_PROCESSOR, error);
    if (!slot || !rv_net_picture_size(slot->net, &model->width, &model->height, error))
        return blame(model, error);
    model->second_output = find_second_output(slot->net);
    if (MAX(model->width, model->height) <= LONGEST_SIDE)
        return TRUE;
    rv_fail(error, RV_ERROR_FAILED, _("The model wants a picture of over %d pixels a side"), LONGEST_SIDE);
    return blame(model, error);
}

void rv_depth_model_unload(const RvDepthModel *model)
{
    g_autoptr(RvNetSlot) slot = rv_graph_take(&(RvGraphCall){&model->graph}, RV_ON_PROCESSOR, NULL);
    if (slot)
        g_clear_pointer(&slot->net, rv_net_free);
}

static int fit_side(float pixels, int cell)
{
    return CLAMP(rv_round(pixels / (float)cell), 2, LONGEST_SIDE / cell) * cell;
}

void rv_depth_model_fit(const RvDepthModel *model, int patches, int *width, int *height)
{
    const float shorter = (float)MIN(*width, *height), longer = (float)MAX(*width, *height);
    const float scale =
        patches > 0 ? RV_PATCH_PIXELS * sqrtf((float)patches / (shorter * longer))
                    : (float)model->own_side / shorter * sqrtf(rv_min(longest_shape * shorter / longer, 1));
    *width = model->width ? model->width : fit_side(scale * (float)*width, model->cell);
    *height = model->height ? model->height : fit_side(scale * (float)*height, model->cell);
}

static RvImage *take_map(const RvTensor *output, GError **error)
{
    g_autoptr(RvImage) map = rv_tensor_to_image(output);
    if (!map)
        rv_fail(error, RV_ERROR_FAILED, _("The model's first output is not a map of 32-bit floats"));
    else if (map->channels != 1 || MIN(map->width, map->height) < 2)
        rv_fail(error, RV_ERROR_FAILED, _("This is not a depth model: its output is not one map"));
    else
        return g_steal_pointer(&map);
    return NULL;
}

static RvImage *take_uncertainty(const RvTensor *output, GError **error)
{
    RvImage *map = take_map(output, NULL);
    if (!map)
        rv_fail(error, RV_ERROR_FAILED, _("The model's output “%s” is not one map of 32-bit floats"),
                output->name);
    return map;
}

RvImage *rv_depth_model_run(const RvDepthModel *model, const RvImage *colour, RvImage **uncertainty,
                            GError **error)
{
    g_autoptr(RvImage) pixels = rv_model_input(colour, colour->width, colour->height, model->input);
    const RvTensor input = rv_tensor_of_image(NULL, pixels);
    RvTensor outputs[] = {{0}, {.name = model->second_output}};
    const int count = uncertainty ? 2 : 1;
    const gboolean done = model->stays_on_processor
                              ? rv_graph_run_at(&(RvGraphCall){&model->graph, &input, 1}, RV_ON_PROCESSOR,
                                                outputs, count, error)
                              : rv_graph_run(&model->graph, &input, 1, outputs, count, error);
    RvImage *map = done ? take_map(&outputs[0], error) : NULL;
    if (map && uncertainty && !(*uncertainty = take_uncertainty(&outputs[1], error)))
        g_clear_pointer(&map, rv_image_unref);
    rv_tensor_clear(&outputs[0]);
    rv_tensor_clear(&outputs[1]);
    if (!map)
        blame(model, error);
    return map;
}
