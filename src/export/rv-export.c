#include "rv-export.h"

#include "rv-converter.h"
#include "rv-export-tags.h"
#include "rv-formats.h"
#include "rv-gif.h"
#include "rv-mesh-export.h"
#include "rv-output-details.h"
#include "rv-output-file.h"
#include "rv-overscan.h"
#include "rv-picture-file.h"
#include "rv-sequence.h"
#include "rv-spatial-photo.h"
#include "rv-stereo-file.h"
#include "rv-values-file.h"
#include "rv-views-export.h"

/* A source or a map may also be a series of numbered files. */
static gboolean check_not_within(const char *series, const char *path, GError **error)
{
    return !series || !rv_series_holds(series, path) ||
           rv_fail_on(error, path, _("This file is an input, and is never replaced"));
}

GStrv rv_list_named_paths(const RvSettings *settings)
{
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    for (RvSetting setting = {0}; rv_setting_next(rv_settings_pipeline(settings), &setting);) {
        g_autofree char *value = rv_settings_format(settings, setting);
        g_auto(GStrv) paths = rv_parameter_list_paths(setting.parameter, value);
        g_strv_builder_addv(all, (const char **)paths);
    }
    return g_strv_builder_end(all);
}

gboolean rv_check_not_input(const RvSettings *settings, const char *source, const char *path, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return TRUE;
    g_auto(GStrv) inputs = rv_list_named_paths(settings);
    for (char **input = inputs; *input; input++)
        if (!rv_check_differs(*input, path, error) || !check_not_within(*input, path, error))
            return FALSE;
    return rv_check_differs(source, path, error) && check_not_within(source, path, error);
}

gboolean rv_export_check_path(const RvExport *export, const RvPlan *plan, GError **error)
{
    g_autofree char *name = g_path_get_basename(export->path);
    if (strlen(name) > NAME_MAX)
        return rv_fail_on(error, export->path, g_strerror(ENAMETOOLONG));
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
    if (export->as_views)
        return rv_has_ending(export->path, "exr") ||
               rv_fail(error, RV_ERROR_USAGE,
                       _("For a compositor, the name must end in .exr; for a folder in /"));
    if (rv_is_values_name(export->path) || wants_views(export) ||
        (export->as_map ? rv_has_ending(export->path, "png") : rv_picture_check_name(export->path, NULL)))
        return TRUE;
    rv_fail(error, RV_ERROR_USAGE,
            export->as_map
                ? _("The name must end in .png, .exr or .npy; for a video in .mkv; for a folder in /")
                : _("The name must end in .png, .jpg, .tif, .dpx, .exr, .npy, .heic, .jps, .mpo, .gif, .glb "
                    "or .gltf; "
                    "for a video in .mp4, .mkv, .mov or .webm; for a folder in /"));
    return rv_blame(error, export->path);
}

RvPicture *rv_export_paint(const RvEvaluator *evaluator, RvPlan *plan, const RvExport *export, GError **error)
{
    const RvLayerId id = export->layer;
    const RvStep *step = rv_plan_add(plan, id, export->pixels > 0 ? export->pixels : RV_FULL_SIZE);
    g_autoptr(RvResult) result = rv_evaluate(evaluator, step, error);
    const RvPicture *made = result ? result->pictures[id.output] : NULL;
    if (made && rv_layer_id_equal(id, rv_layers()->stereo_video) && rv_container_for(export->path))
        return rv_picture_ref(made);
    if (made && (id.stage == rv_layers()->stereo.stage || id.stage == rv_layers()->source.stage))
        return rv_picture_own_as_rgb(made);
    g_autoptr(RvLayer) layer = result ? rv_result_layer(result, id, error) : NULL;
    if (!layer)
        return NULL;
    /* A sheet of examples has a shape of its own, which it keeps. */
    const RvExtent size =
        rv_layer_id_output(id)->own_shape ? (RvExtent){layer->width, layer->height} : plan->source->extent;
    return rv_layer_paint(layer, export->has_map ? export->map : rv_layer_default_map(layer), size.width,
                          size.height);
}

/* Cameras, televisions and the MPO standard want halved chroma, which does no harm to whole views. */
static RvFileOptions file_options(const RvExport *export, const RvPlan *plan, const char *xmp)
{
    const gboolean is_suited = export->jpeg_chroma == RV_CHROMA_SUITED;
    return (RvFileOptions){.xmp = xmp,
                           .taken = rv_export_date(export, plan),
                           .dpx_label = rv_export_dpx_label(export, plan),
                           .timing = rv_export_timing(plan),
                           .quality = export->jpeg_quality,
                           .halves_chroma =
                               is_suited ? wants_views(export) : export->jpeg_chroma == RV_CHROMA_HALVED};
}

/* In its own samples. */
static RvPicture *make_eye(const RvEvaluator *evaluator, RvPlan *plan, RvEye eye, GError **error)
{
    const gboolean is_swapped = rv_settings_number(plan->settings, rv_parameters()->stereo.swap) != 0;
    const gboolean is_left = (eye == RV_LEFT) != is_swapped;
    return rv_export_paint(
        evaluator, plan, &(RvExport){.layer = is_left ? rv_layers()->stereo_left : rv_layers()->stereo_right},
        error);
}

static gboolean export_eyes(const RvEvaluator *evaluator, RvPlan *plan, const RvExport *export,
                            GError **error)
{
    g_autoptr(RvPicture) own_left = make_eye(evaluator, plan, RV_LEFT, error);
    g_autoptr(RvPicture) own_right = own_left ? make_eye(evaluator, plan, RV_RIGHT, error) : NULL;
    if (!own_right)
        return FALSE;
    g_autoptr(RvPicture) left = rv_picture_for_file(own_left, export->path);
    g_autoptr(RvPicture) right = rv_picture_for_file(own_right, export->path);
    g_autofree char *xmp = rv_export_xmp(export, plan);
    const RvFileOptions options = file_options(export, plan, xmp);
    switch (find_own_packing(export)->kind) {
    case RV_FORMAT_JPS:
        return rv_jps_write(left, right, options, export->path, export->overwrite, error);
    case RV_FORMAT_MPO:
        return rv_mpo_write(left, right, options, export->path, export->overwrite, error);
    default:
        return rv_spatial_photo_write(left, right, rv_export_focal_length(plan), options, export->path,
                                      export->overwrite, error);
    }
}

static gboolean export_wiggle(const RvEvaluator *evaluator, RvPlan *plan, const RvExport *export,
                              GError **error)
{
    const RvLayerId id = rv_layers()->stereo_wiggle;
    g_autoptr(RvResult) result = rv_evaluate(evaluator, rv_plan_add(plan, id, RV_WIGGLE_PIXELS / 2.0), error);
    return result &&
           rv_gif_write(result->pictures[id.output], RV_WIGGLE_VIEWS, export->path, export->overwrite, error);
}

static gboolean export_own_packing(const RvEvaluator *evaluator, RvPlan *plan, const RvExport *export,
                                   GError **error)
{
    switch (find_own_packing(export)->kind) {
    case RV_FORMAT_MESH:
        return rv_export_mesh(evaluator, plan, export, error);
    case RV_FORMAT_WIGGLE:
        return export_wiggle(evaluator, plan, export, error);
    default:
        return export_eyes(evaluator, plan, export, error);
    }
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
    if (export->as_views)
        return rv_export_views(evaluator, plan, export, error);
    if (rv_export_keeps_overscan(export, plan))
        return rv_export_eye_with_overscan(evaluator, plan, export, error);
    if (wants_views(export))
        return export_own_packing(evaluator, plan, export, error);
    if (rv_is_values_name(export->path) &&
        !(rv_export_shows_source(export) && rv_has_ending(export->path, "exr")))
        return export_values(evaluator, plan, export, error);
    if (export->as_map) {
        g_autoptr(RvLayer) layer = rv_evaluate_layer(evaluator, plan, export->layer, error);
        return layer && rv_map_write(layer->image, export->path, export->overwrite, error);
    }
    g_autoptr(RvPicture) picture = rv_export_paint(evaluator, plan, export, error);
    g_autofree char *xmp = rv_export_xmp(export, plan);
    return picture && rv_picture_write_with(picture, file_options(export, plan, xmp), export->path,
                                            export->overwrite, error);
}
