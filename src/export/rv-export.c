#include "rv-export.h"

#include "rv-formats.h"
#include "rv-gif.h"
#include "rv-output-details.h"
#include "rv-output-file.h"
#include "rv-picture-file.h"
#include "rv-stereo-file.h"
#include "rv-values-file.h"

/* A map may also come from a folder of numbered ones. */
static gboolean check_not_within(const char *folder, const char *path, GError **error)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *namesake = g_build_filename(folder, name, NULL);
    return rv_check_differs(namesake, path, error);
}

gboolean rv_check_not_input(const RvSettings *settings, const char *source, const char *path, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return TRUE;
    for (RvSetting setting = {0}; rv_setting_next(rv_settings_pipeline(settings), &setting);) {
        g_autofree char *value = rv_settings_format(settings, setting);
        g_auto(GStrv) inputs = rv_parameter_list_paths(setting.parameter, value);
        for (char **input = inputs; *input; input++)
            if (!rv_check_differs(*input, path, error) || !check_not_within(*input, path, error))
                return FALSE;
    }
    return rv_check_differs(source, path, error);
}

gboolean rv_export_check_path(const RvExport *export, const RvPlan *plan, GError **error)
{
    return rv_check_not_input(plan->settings, plan->source->path, export->path, error) &&
           (export->overwrite || rv_check_free(export->path, error));
}

/* The format, if the name asks for a kind of file that packs the views in its own way. */
static const RvFormat *find_own_packing(const RvExport *export)
{
    return export->layer.stage == rv_layers()->stereo.stage ? rv_format_for_path(export->path) : NULL;
}

static gboolean wants_views(const RvExport *export)
{
    return find_own_packing(export) != NULL;
}

gboolean rv_export_check_name(const RvExport *export, GError **error)
{
    if (rv_is_values_name(export->path) || wants_views(export) ||
        (export->as_map ? rv_has_ending(export->path, "png") : rv_picture_check_name(export->path, NULL)))
        return TRUE;
    rv_fail(error, RV_ERROR_USAGE,
            export->as_map
                ? _("The name must end in .png, .exr or .npy; for a video in .mkv; for a folder in /")
                : _("The name must end in .png, .jpg, .tif, .jps, .mpo or .gif; for a video in .mp4, .mkv, "
                    ".mov or .webm; for a folder in /"));
    return rv_blame(error, export->path);
}

RvPicture *rv_export_paint(const RvExport *export, const RvLayer *layer, const RvSource *source)
{
    /* A stereo pair or a sheet of examples has a shape of its own, which it keeps. */
    const gboolean own_shape = rv_layer_id_output(export->layer)->own_shape;
    return rv_layer_paint(layer, export->has_map ? export->map : rv_layer_default_map(layer),
                          own_shape ? layer->width : source->extent.width,
                          own_shape ? layer->height : source->extent.height);
}

/* Cameras, televisions and the MPO standard want halved chroma, which does no harm to whole views. */
static RvJpegOptions jpeg_options(const RvExport *export)
{
    const gboolean is_suited = export->jpeg_chroma == RV_CHROMA_SUITED;
    return (RvJpegOptions){.quality = export->jpeg_quality,
                           .halves_chroma =
                               is_suited ? wants_views(export) : export->jpeg_chroma == RV_CHROMA_HALVED};
}

static gboolean export_views(const RvEvaluator *evaluator, RvPlan *plan, const RvExport *export,
                             GError **error)
{
    const RvFormatKind kind = find_own_packing(export)->kind;
    if (kind == RV_FORMAT_WIGGLE) {
        const RvLayerId id = rv_layers()->stereo_wiggle;
        g_autoptr(RvResult) result = rv_evaluate(evaluator, rv_plan_add(plan, id, RV_WIGGLE_PIXELS), error);
        return result && rv_gif_write(result->pictures[id.output], RV_WIGGLE_VIEWS, export->path,
                                      export->overwrite, error);
    }
    g_autoptr(RvLayer) left = rv_evaluate_layer(evaluator, plan, rv_layers()->stereo_left, error);
    g_autoptr(RvLayer) right =
        left ? rv_evaluate_layer(evaluator, plan, rv_layers()->stereo_right, error) : NULL;
    if (!right)
        return FALSE;
    if (kind == RV_FORMAT_JPS)
        return rv_jps_write(left->picture, right->picture, jpeg_options(export), export->path,
                            export->overwrite, error);
    return rv_mpo_write(left->picture, right->picture, jpeg_options(export), export->path, export->overwrite,
                        error);
}

static gboolean export_values(const RvEvaluator *evaluator, RvPlan *plan, const RvExport *export,
                              GError **error)
{
    g_autoptr(RvResult) result =
        rv_evaluate(evaluator, rv_plan_add(plan, export->layer, RV_FULL_SIZE), error);
    g_autoptr(RvLayer) layer = result ? rv_result_layer(result, export->layer, error) : NULL;
    if (!layer)
        return FALSE;
    const RvImage *made = layer->image ? layer->image : result->images[export->layer.output];
    g_autoptr(RvImage) values =
        made ? rv_image_ref(made)
             : rv_picture_to_image(layer->picture, RV_WHOLE, layer->width, layer->height, RV_FILTER_LINEAR);
    if (rv_layer_id_output(export->layer)->kind == RV_KIND_COLOUR && rv_has_ending(export->path, "exr"))
        rv_image_replace(&values, rv_colour_for_exr(values));
    return rv_values_write(values, export->path, export->overwrite, error);
}

gboolean rv_export(const RvEvaluator *evaluator, RvPlan *plan, const RvExport *export, GError **error)
{
    if (!rv_export_check_name(export, error) || !rv_export_check_path(export, plan, error))
        return FALSE;
    if (wants_views(export))
        return export_views(evaluator, plan, export, error);
    if (rv_is_values_name(export->path))
        return export_values(evaluator, plan, export, error);
    g_autoptr(RvLayer) layer = rv_evaluate_layer(evaluator, plan, export->layer, error);
    if (!layer)
        return FALSE;
    if (export->as_map)
        return rv_map_write(layer->image, export->path, export->overwrite, error);
    g_autoptr(RvPicture) picture = rv_export_paint(export, layer, plan->source);
    if (rv_is_jpeg_name(export->path))
        return rv_jpeg_write(picture, jpeg_options(export), export->path, export->overwrite, error);
    return rv_picture_write(picture, export->path, export->overwrite, error);
}
