#include "rv-recipe.h"

#include "config.h"
#include "rv-handles.h"
#include "rv-map-frames.h"
#include "rv-numbering.h"

typedef struct {
    RvKey key;
    const RvSource *source;
} Recipe;

/* The bytes that are hashed of each among numbered files. */
enum { SMALL_SAMPLE = 16 << 10 };

static char *add_files(const char *path, gpointer data)
{
    Recipe *recipe = data;
    g_autofree char *own = rv_map_find(path, recipe->source, NULL);
    g_autoptr(GPtrArray) listing = own && rv_path_names_series(own) ? rv_series_list(own) : NULL;
    rv_key_add_sample(&recipe->key, own ? own : path, RV_USUAL_SAMPLE);
    for (guint i = 0; listing && i < listing->len; i++) {
        const RvSeries *series = listing->pdata[i];
        for (guint j = 0; j < series->files->len; j++) {
            g_autofree char *file = rv_series_path(series, rv_series_at(series, j)->number);
            rv_key_add_sample(&recipe->key, file, SMALL_SAMPLE);
        }
    }
    return g_strdup("file");
}

static void add_setting(Recipe *recipe, const RvSettings *settings, RvSetting setting)
{
    g_autofree char *text = rv_settings_format(settings, setting);
    const char *value = setting.parameter->resolve ? setting.parameter->resolve(text) : text;
    g_autofree char *without_paths = NULL;
    if (rv_parameter_names_path(setting.parameter, value))
        without_paths = add_files(value, recipe);
    else if (setting.parameter->map_paths)
        without_paths = setting.parameter->map_paths(value, add_files, recipe);
    rv_key_add_text(&recipe->key, without_paths ? without_paths : value);
}

RvKey rv_recipe_of_settings(RvPlan *plan, const RvExport *export)
{
    const RvStep *step = rv_plan_add(plan, export->layer, RV_FULL_SIZE);
    g_autofree char *name = rv_layer_id_name(export->layer);
    g_autofree char *display = g_strdup_printf(
        "%s %s %d %d %.0f %d %d %d", VERSION, name, export->as_map, export->as_views, export->pixels,
        export->has_map ? (int)export->map : -1, export->jpeg_quality, export->jpeg_chroma);
    const RvSource *source = plan->source;
    const double length = rv_source_time(source, source->extent.frames);
    Recipe recipe = {source->reader->display_key, source};
    rv_key_add_text(&recipe.key, display);
    if (export->screen.width > 0)
        rv_key_add(&recipe.key, &export->screen, sizeof export->screen);
    rv_key_add_number(&recipe.key, source->reader->traits);
    rv_key_add(&recipe.key, &length, sizeof length);
    for (RvSetting setting = {0}; rv_setting_next(rv_settings_pipeline(plan->settings), &setting);)
        if (rv_step_needs_stage(step, setting.stage))
            add_setting(&recipe, plan->settings, setting);
    /* Other stages than their own read these. */
    if (rv_step_needs_stage(step, rv_layers()->grade.stage))
        add_setting(&recipe, plan->settings, rv_parameters()->comfort.screen);
    add_setting(&recipe, plan->settings, rv_parameters()->stereo.shots);
    return recipe.key;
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
