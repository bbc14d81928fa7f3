#include "rv-export-actions.h"

#include "rv-export.h"
#include "rv-job.h"
#include "rv-widgets.h"

typedef struct {
    RvPreview *preview; /* Owns the cache. */
    RvPlan *plan;
    RvExport export;
    char *path;
} Export;

static gboolean run(gpointer data, const RvProgress *progress, GError **error)
{
    Export *export = data;
    return rv_export(&(RvEvaluator){rv_preview_get_cache(export->preview), *progress}, export->plan,
                     &export->export, error);
}

static void finished(gpointer window, gpointer data, const GError *error)
{
    g_autofree char *name = g_filename_display_basename(((Export *)data)->path);
    g_autofree char *text = g_strdup_printf(_("Exported %s"), name);
    if (error)
        rv_window_show_error(window, error->message);
    else
        rv_toast(window, text);
}

static void free_export(gpointer data)
{
    Export *export = data;
    g_object_unref(export->preview);
    rv_plan_unref(export->plan);
    g_free(export->path);
    g_free(export);
}

static void start(RvWindow *window, const char *path, RvExport what)
{
    static const RvJob job = {.run = run, .finished = finished, .free_data = free_export};
    RvDocument *document = rv_window_get_document(window);
    g_autofree char *name = g_path_get_basename(path);
    Export *export = g_new(Export, 1);
    /* The dialog has asked about replacing the name that was typed, but not one with an extension added. */
    what.overwrite = strchr(name, '.') != NULL;
    what.path = export->path = g_strconcat(path, what.overwrite ? "" : ".png", NULL);
    export->export = what;
    export->preview = g_object_ref(rv_window_get_preview(window));
    export->plan = rv_plan_new(rv_document_get_settings(document), rv_document_get_source(document),
                               rv_document_get_frame(document));
    rv_job_start(&job, window, export, NULL);
}

static void export_stereo(gpointer window, const char *path)
{
    start(window, path, (RvExport){.layer = rv_layer_named("stereo.picture")});
}

static void export_depth(gpointer window, const char *path)
{
    start(window, path, (RvExport){.layer = rv_layer_named("depth.nearness"), .as_map = TRUE});
}

static void export_layer(gpointer window, const char *path)
{
    start(window, path,
          (RvExport){.layer = rv_preview_get_layer(rv_window_get_preview(window)),
                     .has_map = TRUE,
                     .map = rv_viewer_get_map(rv_window_get_viewer(window))});
}

void rv_export_ask(RvWindow *window, const char *what)
{
    RvDocument *document = rv_window_get_document(window);
    g_autofree char *kind = NULL;
    GtkFileChooser *chooser;
    if (g_str_equal(what, "stereo")) {
        kind = rv_settings_format(rv_document_get_settings(document), rv_setting_named("stereo.format"));
        chooser =
            rv_choose_file(window, _("Export Stereo Picture"), GTK_FILE_CHOOSER_ACTION_SAVE, export_stereo);
    } else if (g_str_equal(what, "depth")) {
        kind = g_strdup("depth");
        chooser = rv_choose_file(window, _("Export Depth Map"), GTK_FILE_CHOOSER_ACTION_SAVE, export_depth);
    } else {
        kind = rv_layer_id_name(rv_preview_get_layer(rv_window_get_preview(window)));
        chooser = rv_choose_file(window, _("Export Layer"), GTK_FILE_CHOOSER_ACTION_SAVE, export_layer);
    }
    const RvSource *source = rv_document_get_source(document);
    g_autofree char *ending = source->is_video
                                  ? g_strdup_printf("_%05d_%s.png", rv_document_get_frame(document), kind)
                                  : g_strdup_printf("_%s.png", kind);
    rv_suggest_name(chooser, source->path, ending);
}
