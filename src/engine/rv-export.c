#include "rv-export.h"

#include "rv-output-file.h"
#include "rv-picture-file.h"

static gboolean is_file(const char *path, const char *identity)
{
    g_autofree char *other = path ? rv_file_identity(path) : NULL;
    return g_strcmp0(other, identity) == 0;
}

gboolean rv_check_not_input(const RvSettings *settings, const char *source, const char *path, GError **error)
{
    g_autofree char *identity = rv_file_identity(path);
    if (!identity)
        return TRUE;
    gboolean is_input = is_file(source, identity);
    for (RvSetting setting = {0}; rv_setting_next(rv_settings_pipeline(settings), &setting);) {
        g_autofree char *value = rv_settings_format(settings, setting);
        is_input |= rv_parameter_names_path(setting.parameter, value) && is_file(value, identity);
    }
    if (!is_input)
        return TRUE;
    rv_fail(error, RV_ERROR_FAILED, _("This file is an input, and is never replaced"));
    return rv_blame(error, path);
}

gboolean rv_export(const RvEvaluator *evaluator, RvPlan *plan, const RvExport *export, GError **error)
{
    if (!rv_check_not_input(plan->settings, plan->source->path, export->path, error) ||
        (!export->overwrite && !rv_check_free(export->path, error)))
        return FALSE;
    g_autoptr(RvLayer) layer = rv_evaluate_layer(evaluator, plan, export->layer, error);
    if (!layer)
        return FALSE;
    if (export->as_map)
        return rv_map_write(layer->image, export->path, export->overwrite, error);

    /* A stereo pair or a sheet of examples has a shape of its own, which it keeps. */
    const RvExtent *extent = &plan->source->extent;
    const gboolean own_shape = export->layer.stage->full_size || rv_layer_id_output(export->layer)->own_shape;
    g_autoptr(RvPicture) picture =
        rv_layer_paint(layer, export->has_map ? export->map : rv_layer_usual_map(layer),
                       own_shape ? layer->width : extent->width, own_shape ? layer->height : extent->height);
    return rv_picture_write(picture, export->path, export->overwrite, error);
}
