/* Pictures carry no metadata, so an empty file in the cache vouches for each output, under a key of both the
 * output and all that it was made from. Without it the photo is only converted again. */
#include "rv-queue.h"

#include "rv-export-account.h"
#include "rv-model-trial.h"
#include "rv-output-file.h"
#include "rv-recipe.h"

static char *receipt_for(RvKey recipe, const char *path)
{
    rv_key_add_file(&recipe, path, NULL);
    return g_strdup_printf("%s/relievo/converted/%016" G_GINT64_MODIFIER "x", g_get_user_cache_dir(), recipe);
}

static RvQueueOutcome find_place(const RvQueueRecipe *recipe, const char *name, const RvSource *source,
                                 RvKey key)
{
    for (int number = 1;; number++) {
        g_autofree char *numbered = number == 1 ? g_strdup(name) : g_strdup_printf("%s-%d", name, number);
        g_autofree char *path = rv_output_path(&recipe->destination, numbered, recipe->settings, source);
        g_autofree char *receipt = receipt_for(key, path);
        const gboolean is_free = rv_check_free(path, NULL);
        if (is_free || g_file_test(receipt, G_FILE_TEST_EXISTS))
            return (RvQueueOutcome){g_steal_pointer(&path), !is_free};
    }
}

gboolean rv_queue_convert(const RvQueueRecipe *recipe, const char *photo, const char *name,
                          RvQueueOutcome *outcome, GPtrArray *notes, GError **error)
{
    g_autoptr(RvSource) source = rv_source_open(photo, error);
    if (!source)
        return FALSE;
    if (source->is_video)
        rv_fail(error, RV_ERROR_FAILED, _("This is a film. Open it in the window to convert it"));
    if (source->is_video || !rv_source_check_plain(source, error))
        return rv_blame(error, photo);
    rv_models_try_new();
    rv_source_add_notes(source, notes);
    g_autoptr(RvPlan) plan = rv_plan_new(recipe->settings, source, 0);
    const RvFormat *format = recipe->destination.format;
    RvExport export = {.layer = rv_format_layer(format),
                       .as_map = rv_format_is_map(format),
                       .as_views = format->kind == RV_FORMAT_VIEWS};
    const RvKey key = rv_recipe_with_files(plan, &export);
    *outcome = find_place(recipe, name, source, key);
    if (outcome->was_there)
        return TRUE;
    export.path = outcome->path;
    g_autoptr(RvCache) cache = rv_cache_new(1 << 27);
    rv_pipeline_use_disk(cache);
    if (!rv_export(&(RvEvaluator){cache}, plan, &export, error))
        return FALSE;
    rv_export_add_notes(&export, NULL, plan, notes);
    g_autofree char *receipt = receipt_for(key, outcome->path);
    rv_write_bytes(receipt, TRUE, "", 0, NULL);
    return TRUE;
}
