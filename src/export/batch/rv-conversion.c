#include "rv-conversion.h"

#include "rv-depth-script.h"
#include "rv-export-inventory.h"
#include "rv-map-frames.h"
#include "rv-notes.h"
#include "rv-numbering.h"
#include "rv-output-file.h"

static gboolean is_numbered(const char *path, const RvSource *source)
{
    return source->is_video && rv_is_numbered_output(path);
}

static void take(const RvConversions *batch, const char *path, const char *reason)
{
    char *identity = rv_file_identity(path);
    if (identity)
        g_hash_table_insert(batch->taken, identity, (gpointer)reason);
}

RvConversions rv_conversions_new(const RvOrder *order, const RvListing *listing)
{
    const RvConversions batch = {order, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                 g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (guint i = 0; i < listing->items->len; i++)
        take(&batch, rv_listing_item(listing, i)->path, _("This file is an input, and is never replaced"));
    return batch;
}

void rv_conversions_clear(RvConversions *conversions)
{
    g_hash_table_unref(conversions->taken);
    g_hash_table_unref(conversions->maps);
}

static gboolean check_not_taken(const RvConversions *batch, const char *path, GError **error)
{
    g_autofree char *identity = g_str_has_suffix(path, "/") ? NULL : rv_file_identity(path);
    const char *reason = identity ? g_hash_table_lookup(batch->taken, identity) : NULL;
    return !reason || rv_fail_on(error, path, reason);
}

static gboolean check_output(const RvConversions *batch, const RvExport *export, const RvSource *source,
                             const RvFrameRun *run, GError **error)
{
    const gboolean has_numbers = is_numbered(export->path, source);
    const gboolean is_encoded = rv_container_for(export->path) != NULL;
    if (is_encoded && !source->is_video)
        return rv_fail(error, RV_ERROR_USAGE, _("A photo is written as a picture, not as a video"));
    if (!is_encoded && !has_numbers && run->first < run->last)
        return rv_fail(error, RV_ERROR_USAGE,
                       _("A video is written as .mp4, .mkv, .mov or .webm, or as numbered pictures: into a "
                         "folder, ending in /, or to a name with %%04d or #### in it"));
    for (int frame = run->first; has_numbers && frame <= run->last; frame++) {
        g_autofree char *path = rv_frame_run_path(export->path, run, source, frame);
        if (!check_not_taken(batch, path, error))
            return FALSE;
    }
    return check_not_taken(batch, export->path, error);
}

static gboolean write_all(const RvConversions *batch, const RvEvaluator *evaluator, RvPlan *plan,
                          const RvExport *exports, const RvFrameRun *run, const char *input, GError **error)
{
    RvExport videos[RV_MOST_PRODUCTS];
    int n_videos = 0;
    for (int i = 0; i < batch->order->n_products; i++)
        if (!check_output(batch, &exports[i], plan->source, run, error) ||
            (!is_numbered(exports[i].path, plan->source) && !rv_export_check_path(&exports[i], plan, error)))
            return FALSE;
    for (int i = 0; i < batch->order->n_products; i++) {
        if (is_numbered(exports[i].path, plan->source) || rv_container_for(exports[i].path)) {
            videos[n_videos++] = exports[i];
            continue;
        }
        if (!check_not_taken(batch, exports[i].path, error) ||
            !rv_export(evaluator, plan, &exports[i], error))
            return FALSE;
        take(batch, exports[i].path, _("This command has already written that file"));
        rv_export_add_notes(&exports[i], NULL, plan, run->notes);
    }
    g_autofree char *shown = g_filename_display_name(input);
    if (n_videos > 0 && !rv_export_video(evaluator, plan, videos, n_videos, run, shown, error))
        return FALSE;
    for (int i = 0; i < n_videos; i++)
        take(batch, videos[i].path, _("This command has already written that file"));
    return TRUE;
}

/* Two inputs of one name, or two videos, would otherwise get the same maps from a folder. */
static gboolean check_own_maps(const RvConversions *batch, const RvSource *source, GError **error)
{
    for (RvMapUse use = RV_FINISHED_MAP; use <= RV_IMPORTED_MAP; use++) {
        const RvSetting setting = rv_parameters()->maps[use].file;
        const char *folder = rv_settings_text(batch->order->settings, setting);
        g_autofree char *map = rv_path_names_series(folder) ? rv_map_find(folder, source, NULL) : NULL;
        g_autofree char *first = map ? rv_source_first_file(map) : NULL;
        g_autofree char *identity = first ? rv_file_identity(first) : NULL;
        if (identity && !g_hash_table_add(batch->maps, g_strconcat(setting.stage->id, identity, NULL))) {
            return rv_fail_on(
                error, map,
                _("An earlier input has taken this as its depth. Each needs its own, under its own name"));
        }
    }
    return TRUE;
}

static gboolean shows_parallax(const RvConversions *batch, const RvSettings *settings)
{
    return !batch->order->products[0].as_map && rv_format_chosen(settings)->kind != RV_FORMAT_RGBD;
}

static void note_comfort(const RvEvaluator *evaluator, const RvPlan *plan, const RvFrameRun *run)
{
    const RvSpan frames = {run->first, run->last};
    /* A video has filled in the frames that it made. */
    if (run->first == run->last)
        rv_script_measure(run->script, evaluator, plan, frames, NULL);
    char *note = rv_comfort_note(plan->settings, rv_script_parallax(run->script, plan->settings, frames));
    if (note)
        g_ptr_array_add(run->notes, note);
}

static RvFrameRun video_for(const RvOrder *order, const RvListed *item, const RvSource *source,
                            GPtrArray *notes)
{
    RvFrameRun run = order->run;
    /* A sequence's frames may go by their own numbers, where those cannot be mistaken. */
    const int first_number = source->reader->first_number;
    const int offset = run.first >= MAX(first_number, source->extent.frames) ? first_number : 0;
    run.first = source->is_video ? run.first - offset : 0;
    run.last = MIN(run.last - offset, source->extent.frames - 1);
    run.picture_ending = rv_order_ending(order, order->products, source, TRUE, item->was_found);
    run.notes = notes;
    return run;
}

static RvExport export_for(const RvOrder *order, const RvProduct *product, const char *path)
{
    const RvVideoOptions *options = &order->run.options;
    return (RvExport){.layer = product->layer,
                      .as_map = product->as_map,
                      .path = path,
                      .overwrite = order->clash == RV_CLASH_REPLACES,
                      .jpeg_quality = options->quality == RV_QUALITY_UNSAID ? 0 : MAX(options->quality, 1),
                      .jpeg_chroma = options->chroma,
                      .as_views = rv_product_is_for_compositor(product)};
}

static char *choose_path(const RvOrder *order, const RvProduct *product, const RvPlan *plan,
                         const RvListed *item)
{
    char *path = rv_order_path(order, product, plan, item);
    for (int number = 2;
         order->clash == RV_CLASH_NUMBERS && !g_str_has_suffix(path, "/") && !rv_check_free(path, NULL);
         number++) {
        g_autofree char *name = g_strdup_printf("%s-%d", item->name, number);
        RvListed numbered = *item;
        numbered.name = name;
        g_free(path);
        path = rv_order_path(order, product, plan, &numbered);
    }
    return path;
}

char *rv_convert(const RvConversions *batch, const RvEvaluator *evaluator, const RvListed *item,
                 RvSource *source, GPtrArray *notes, GError **error)
{
    const RvOrder *order = batch->order;
    RvFrameRun run = video_for(order, item, source, notes);
    if (!rv_source_check_frame(source, run.first, error) || !rv_frame_run_check_source(&run, source, error) ||
        !check_own_maps(batch, source, error))
        return NULL;
    g_autoptr(RvSettings) asked = rv_order_settings(order, source);
    g_autoptr(RvSettings) settings = rv_settings_copy(asked);
    const RvSpan frames = {run.first, run.last};
    const gboolean has_parallax = shows_parallax(batch, settings);
    if (has_parallax && rv_order_keeps_comfort(order) &&
        !rv_keep_comfortable(evaluator, source, frames, settings, notes, error))
        return NULL;
    g_autoptr(RvPlan) plan = rv_plan_new(settings, source, run.first);
    const gboolean is_watched = has_parallax && rv_may_pass_limits(plan, frames);
    g_autoptr(GArray) script = is_watched ? rv_script_new(source->extent.frames) : NULL;
    run.script = script;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    RvExport exports[RV_MOST_PRODUCTS];
    for (int i = 0; i < order->n_products; i++) {
        const RvProduct *product = &order->products[i];
        g_ptr_array_add(paths, choose_path(order, product, plan, item));
        exports[i] = export_for(order, product, paths->pdata[i]);
        exports[i].unlowered = asked;
        if (product->audience)
            rv_audience_suit(product->audience, plan, &exports[i], &run.options);
    }
    if (!write_all(batch, evaluator, plan, exports, &run, item->path, error))
        return NULL;
    if (script)
        note_comfort(evaluator, plan, &run);
    rv_source_add_notes(source, notes);
    rv_add_edit_notes(plan, notes);
    return g_ptr_array_steal_index(paths, 0);
}
