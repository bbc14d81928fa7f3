#include "rv-recipe.h"

#include "config.h"
#include "rv-numbering.h"

static char *add_file(const char *path, gpointer key)
{
    rv_key_add_sample(key, path);
    return g_strdup("file");
}

static void add_setting(RvKey *key, const RvSettings *settings, RvSetting setting)
{
    g_autofree char *text = rv_settings_format(settings, setting);
    const char *value = setting.parameter->resolve ? setting.parameter->resolve(text) : text;
    g_autofree char *without_paths =
        setting.parameter->map_paths ? setting.parameter->map_paths(value, add_file, key) : NULL;
    if (rv_parameter_names_path(setting.parameter, value))
        rv_key_add_sample(key, value);
    else
        rv_key_add_text(key, without_paths ? without_paths : value);
}

RvKey rv_recipe_of_settings(RvPlan *plan, const RvExport *export)
{
    const RvStep *step = rv_plan_add(plan, export->layer, RV_FULL_SIZE);
    g_autofree char *name = rv_layer_id_name(export->layer);
    g_autofree char *look = g_strdup_printf(
        "%s %s %d %d %.0f %d %d %d", VERSION, name, export->as_map, export->as_views, export->pixels,
        export->has_map ? (int)export->map : -1, export->jpeg_quality, export->jpeg_chroma);
    RvKey key = 0;
    rv_key_add_text(&key, look);
    for (RvSetting setting = {0}; rv_setting_next(rv_settings_pipeline(plan->settings), &setting);)
        if (rv_step_needs_stage(step, setting.stage))
            add_setting(&key, plan->settings, setting);
    return key;
}

static gboolean names_folder_of_files(const RvSettings *settings, RvSetting setting)
{
    g_autofree char *value = rv_settings_format(settings, setting);
    g_auto(GStrv) paths = rv_parameter_list_paths(setting.parameter, value);
    for (char **path = paths; *path && setting.parameter->type != RV_PARAMETER_FOLDER; path++)
        if (rv_path_names_series(*path))
            return TRUE;
    return FALSE;
}

static void add_every_frame(RvKey *key, const RvPlan *model, const RvStage *stage)
{
    for (int frame = 0; frame < model->source->extent.frames && rv_check_not_cancelled(NULL); frame++) {
        g_autoptr(RvPlan) plan = rv_plan_new(model->settings, model->source, frame);
        rv_key_add_number(key, rv_plan_add(plan, (RvLayerId){.stage = stage}, RV_FULL_SIZE)->key);
    }
}

RvKey rv_recipe_with_files(RvPlan *plan, const RvExport *export)
{
    const RvStep *step = rv_plan_add(plan, export->layer, RV_FULL_SIZE);
    RvKey key = rv_recipe_of_settings(plan, export);
    rv_key_add_number(&key, step->key);
    for (RvSetting setting = {0}; rv_setting_next(rv_settings_pipeline(plan->settings), &setting);)
        if (names_folder_of_files(plan->settings, setting) && rv_step_needs_stage(step, setting.stage))
            add_every_frame(&key, plan, setting.stage);
    return key;
}
