#include "rv-export-actions.h"

#include "rv-export.h"
#include "rv-film-window.h"
#include "rv-job.h"
#include "rv-output-file.h"
#include "rv-output-names.h"
#include "rv-picture-file.h"
#include "rv-sheet.h"
#include "rv-values-file.h"
#include "rv-widgets.h"

typedef struct {
    const char *id, *title;
    const char *layer;  /* NULL stands for the chosen one. */
    const char *format; /* In place of the document's. */
    const char *suffix; /* NULL takes the format's or the layer's name. */
    const char *ending;
} Kind;

static const Kind kinds[] = {
    {"stereo", N_("Export Stereo Picture"), "stereo", NULL, NULL, "png"},
    {"jps", N_("Export Stereo Picture"), "stereo", NULL, "", "jps"},
    {"mpo", N_("Export Stereo Picture"), "stereo", NULL, "", "mpo"},
    {"wiggle", N_("Export Stereo Picture"), "stereo", NULL, "_wiggle", "gif"},
    {"rgbd", N_("Export Stereo Picture"), "stereo", "rgbd", NULL, "png"},
    {"quilt", N_("Export Stereo Picture"), "stereo", "quilt", NULL, "png"},
    {"depth", N_("Export Depth Map"), "depth", NULL, "_depth", "png"},
    {"layer", N_("Export Layer"), NULL, NULL, NULL, "png"},
    {"values", N_("Export Values as .exr or .npy"), NULL, NULL, NULL, "exr"},
    {"sheet", N_("Export Contact Sheet"), "source", NULL, "_stages", "png"},
};

typedef struct {
    const Kind *kind;
    RvPreview *preview; /* Owns the cache. */
    RvPlan *plan;
    RvExport export;
    char *path;
    RvPane look; /* What the canvas shows. */
    RvOutput output;
    gboolean is_preview;
} Export;

/* A layer that is on the canvas only as a preview is made again at full size. */
static RvPicture *paint_as_seen(const Export *export, const RvEvaluator *evaluator, GError **error)
{
    RvPane pane = export->look;
    const RvLayer *seen = pane.layer;

    g_autoptr(RvLayer) layer = export->is_preview
                                   ? rv_evaluate_layer(evaluator, export->plan, export->export.layer, error)
                                   : rv_layer_ref(seen);
    if (!layer)
        return NULL;
    g_autoptr(RvLayer) styled = pane.layer =
        seen ? rv_layer_restyle(layer, seen->low, seen->high, seen->logarithmic) : rv_layer_ref(layer);
    const RvExtent size =
        pane.output->own_shape ? (RvExtent){layer->width, layer->height} : export->plan->source->extent;
    return layer->picture ? rv_layer_paint(layer, pane.map, size.width, size.height)
                          : rv_sheet_of_pane(&pane, size.width, size.height);
}

static gboolean run(gpointer data, const RvProgress *progress, GError **error)
{
    const Export *export = data;
    const RvEvaluator evaluator = {rv_preview_get_cache(export->preview), *progress};
    const gboolean is_sheet = g_str_equal(export->kind->id, "sheet");
    if (!is_sheet && (export->kind->layer || rv_is_values_name(export->path)))
        return rv_export(&evaluator, export->plan, &export->export, error);
    g_autoptr(RvPicture) picture = !rv_export_check_path(&export->export, export->plan, error) ? NULL
                                   : is_sheet ? rv_contact_sheet(&evaluator, export->plan, error)
                                              : paint_as_seen(export, &evaluator, error);
    return picture && rv_picture_write(picture, export->path, export->export.overwrite, error);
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
    rv_layer_unref(export->look.layer);
    g_free(export->path);
    g_free(export);
}

static RvSettings *settings_for(RvWindow *window, const Kind *kind)
{
    RvSettings *settings = rv_settings_copy(rv_document_get_settings(rv_window_get_document(window)));
    if (kind->format)
        rv_settings_set(settings, "stereo.format", kind->format);
    return settings;
}

static RvLayerId layer_for(RvWindow *window, const Kind *kind)
{
    return kind->layer ? rv_layer_named(kind->layer) : rv_preview_get_layer(rv_window_get_preview(window));
}

static void start(gpointer window, const char *path)
{
    static const RvJob job = {.run = run, .finished = finished, .free_data = free_export};
    const Kind *kind = g_object_get_data(window, "export-kind");
    RvDocument *document = rv_window_get_document(window);
    g_autoptr(RvSettings) settings = settings_for(window, kind);
    Export *export = g_new(Export, 1);
    *export =
        (Export){kind,
                 g_object_ref(rv_window_get_preview(window)),
                 rv_plan_new(settings, rv_document_get_source(document), rv_document_get_frame(document)),
                 {layer_for(window, kind), g_str_equal(kind->id, "depth"), path, TRUE}};
    /* The dialog has asked about replacing the name that was typed, but not one with an ending added. */
    export->export.overwrite = rv_export_check_name(&export->export, NULL);
    export->export.path = export->path =
        export->export.overwrite ? g_strdup(path) : g_strconcat(path, ".", kind->ending, NULL);

    const RvPane *shown =
        rv_canvas_get_arrangement(rv_viewer_get_canvas(rv_window_get_viewer(window)))->panes;
    g_autofree char *title = rv_layer_id_full_title(export->export.layer);
    const gboolean is_other = shown->layer && shown->output != rv_layer_id_output(export->export.layer);
    export->output = *(is_other ? shown->output : rv_layer_id_output(export->export.layer));
    export->look = (RvPane){shown->layer ? rv_layer_ref(shown->layer) : NULL, &export->output, shown->map,
                            is_other && shown->title ? shown->title : g_intern_string(title)};
    export->is_preview = !shown->layer || (!is_other && export->export.layer.stage->full_size);
    rv_job_start(&job, window, export, NULL);
}

void rv_export_ask_for_picture(RvWindow *window, const char *what)
{
    const Kind *kind = kinds;
    while (!g_str_equal(kind->id, what))
        kind++;
    RvDocument *document = rv_window_get_document(window);
    const RvSource *source = rv_document_get_source(document);
    g_autoptr(RvSettings) settings = settings_for(window, kind);
    g_autofree char *layer = rv_layer_id_name(layer_for(window, kind));
    g_autofree char *suffix = kind->suffix  ? g_strdup(kind->suffix)
                              : kind->layer ? rv_stereo_name_ending(settings, source, TRUE)
                                            : g_strconcat("_", layer, NULL);
    g_autofree char *ending =
        source->is_video
            ? g_strdup_printf("_%05d%s.%s", rv_document_get_frame(document), suffix, kind->ending)
            : g_strdup_printf("%s.%s", suffix, kind->ending);
    g_object_set_data(G_OBJECT(window), "export-kind", (gpointer)kind);
    rv_suggest_name(rv_choose_file(window, _(kind->title), GTK_FILE_CHOOSER_ACTION_SAVE, start), source->path,
                    ending);
}

void rv_export_ask(RvWindow *window, const char *what)
{
    if (rv_document_get_source(rv_window_get_document(window))->is_video &&
        (g_str_equal(what, "stereo") || g_str_equal(what, "depth")))
        rv_film_window_present(window, g_str_equal(what, "depth"));
    else
        rv_export_ask_for_picture(window, what);
}
