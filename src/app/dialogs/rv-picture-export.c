#include "rv-picture-export.h"

#include "rv-export-inventory.h"
#include "rv-export.h"
#include "rv-job.h"
#include "rv-output-file.h"
#include "rv-picture-file.h"
#include "rv-questions.h"
#include "rv-sheet.h"
#include "rv-values-file.h"
#include "rv-widgets.h"

typedef enum { AS_MADE, AS_SEEN, AS_SHEET } Manner;

/* All of it is settled when the export is asked for. Nothing is taken from the canvas, which may be behind.
 */
typedef struct {
    GtkWindow *window;
    RvJobBar *job_bar;
    Manner manner;
    RvPreview *preview; /* Owns the cache. */
    RvPlan *plan;
    RvExport export;
    char *path;
    RvLayerStyle style;
    RvLayerId subtracted; /* In the difference view: this layer, or the snapshot. */
    RvPane snapshot;
} Export;

static RvLayer *make_layer(const Export *export, const RvEvaluator *evaluator, GError **error)
{
    g_autoptr(RvLayer) layer = rv_evaluate_layer(evaluator, export->plan, export->export.layer, error);
    if (!layer || !(export->subtracted.stage || export->snapshot.layer))
        return g_steal_pointer(&layer);
    g_autoptr(RvLayer) other = export->snapshot.layer
                                   ? rv_layer_ref(export->snapshot.layer)
                                   : rv_evaluate_layer(evaluator, export->plan, export->subtracted, error);
    return other ? rv_layer_difference(layer, other) : NULL;
}

static char *title_of(const Export *export)
{
    g_autofree char *title = rv_layer_id_full_title(export->export.layer);
    g_autofree char *other = export->subtracted.stage ? rv_layer_id_full_title(export->subtracted)
                                                      : g_strdup(export->snapshot.title);
    return other ? g_strdup_printf("%s − %s", title, other) : g_steal_pointer(&title);
}

static RvPicture *paint_as_seen(const Export *export, const RvEvaluator *evaluator, GError **error)
{
    g_autoptr(RvLayer) layer = make_layer(export, evaluator, error);
    if (!layer)
        return NULL;
    RvOutput output = *rv_layer_id_output(export->export.layer);
    const RvExtent size =
        output.own_shape ? (RvExtent){layer->width, layer->height} : export->plan->source->extent;
    if (layer->picture)
        return rv_layer_paint(layer, RV_MAP_GREY, size.width, size.height);
    output.kind = layer->kind;
    const RvLayerStyle style = layer->kind == RV_KIND_LABEL
                                   ? (RvLayerStyle){.low = NAN, .high = NAN, .map = RV_N_MAPS}
                                   : export->style;
    g_autoptr(RvLayer) styled =
        rv_layer_restyle(layer, isnan(style.low) ? layer->low : style.low,
                         isnan(style.high) ? layer->high : style.high, style.logarithmic);
    g_autofree char *title = title_of(export);
    const RvPane pane = {.layer = styled,
                         .output = &output,
                         .map = style.map == RV_N_MAPS ? rv_layer_default_map(layer) : style.map,
                         .title = title};
    return rv_sheet_of_pane(&pane, size.width, size.height);
}

static gboolean run(gpointer data, const RvProgress *progress, GError **error)
{
    const Export *export = data;
    const RvEvaluator evaluator = {rv_preview_get_cache(export->preview), *progress};
    const gboolean is_sheet = export->manner == AS_SHEET;
    if (export->manner == AS_MADE || rv_is_values_name(export->path))
        return rv_export(&evaluator, export->plan, &export->export, error);
    if (!rv_export_check_path(&export->export, export->plan, error))
        return FALSE;
    g_autoptr(RvPicture) picture = is_sheet ? rv_contact_sheet(&evaluator, export->plan, error)
                                            : paint_as_seen(export, &evaluator, error);
    return picture && rv_picture_write(picture, export->path, TRUE, error);
}

static void finished(gpointer window, gpointer data, const GError *error)
{
    g_autofree char *name = g_filename_display_basename(((Export *)data)->path);
    const Export *export = data;
    g_autoptr(GPtrArray) notes = g_ptr_array_new_null_terminated(2, g_free, TRUE);
    g_ptr_array_add(notes, g_strdup_printf(_("Exported %s"), name));
    if (export->manner == AS_MADE)
        rv_export_add_notes(&export->export, NULL, export->plan, notes);
    g_autofree char *text = g_strjoinv("\n", (char **)notes->pdata);
    if (error)
        rv_show_error(window, error->message);
    else if (notes->len > 1 && !rv_job_bar_is_busy(export->job_bar))
        rv_job_bar_say(export->job_bar, text, FALSE);
    else
        rv_toast(window, text);
}

static void clear_export(gpointer data)
{
    Export *export = data;
    g_object_unref(export->preview);
    rv_plan_unref(export->plan);
    rv_layer_unref(export->snapshot.layer);
    g_free(export->path);
}

static void release(gpointer export)
{
    g_rc_box_release_full(export, clear_export);
}

static void start(gpointer data, const char *path)
{
    static const RvJob job = {.run = run, .finished = finished, .free_data = release};
    Export *export = data;
    export->export.path = export->path = g_strdup(path);
    rv_job_start(&job, export->window, g_rc_box_acquire(export), NULL);
}

static Export *new_export(const RvExporter *exporter, const RvSettings *settings, int frame, RvExport model,
                          Manner manner)
{
    RvDocument *document = exporter->document;
    Export *export = g_rc_box_new(Export);
    *export = (Export){.window = exporter->window,
                       .job_bar = exporter->job_bar,
                       .manner = manner,
                       .preview = g_object_ref(exporter->preview),
                       .plan = rv_plan_new(settings, rv_document_get_source(document), frame),
                       .export = model};
    return export;
}

static Export *export_as_shown(const RvExporter *exporter, RvLayerId layer, Manner manner)
{
    RvDocument *document = exporter->document;
    return new_export(exporter, rv_document_get_settings(document), rv_document_get_frame(document),
                      (RvExport){.layer = layer, .overwrite = TRUE}, manner);
}

/* Takes @export. */
static void ask_where(Export *export, const char *title, const char *own_suffix, const char *endings)
{
    const RvPlan *plan = export->plan;
    g_autofree char *suffix =
        plan->source->is_video ? g_strdup_printf("_%05d%s", plan->frame, own_suffix) : g_strdup(own_suffix);
    const RvNaming naming = {.title = title,
                             .beside = plan->source->path,
                             .suffix = suffix,
                             .endings = endings,
                             .is_export = TRUE};
    rv_choose_name(export->window, &naming,
                   (RvReply){.answered = start, .data = export, .free_data = release});
}

void rv_picture_job_start(const RvExporter *exporter, const RvSettings *settings, const RvExport *model,
                          int frame)
{
    Export *export = new_export(exporter, settings, frame, *model, AS_MADE);
    start(export, model->path);
    release(export);
}

void rv_export_layer(const RvExporter *exporter, const char *endings)
{
    Export *export = export_as_shown(exporter, rv_preview_get_layer(exporter->preview), AS_SEEN);
    export->style = rv_viewer_get_style(exporter->viewer);
    if (rv_viewer_is_view(exporter->viewer, RV_VIEW_DIFFERENCE))
        export->subtracted = rv_compare_bar_get_other(exporter->compare_bar, &export->snapshot);
    if (export->snapshot.layer)
        rv_layer_ref(export->snapshot.layer);
    g_autofree char *name = rv_layer_id_name(export->export.layer);
    g_autofree char *suffix = g_strconcat("_", name, NULL);
    ask_where(export, _("Export Layer"), suffix, endings);
}

void rv_export_sheet(const RvExporter *exporter, const char *endings)
{
    ask_where(export_as_shown(exporter, rv_layers()->source, AS_SHEET), _("Export Contact Sheet"), "_stages",
              endings);
}
