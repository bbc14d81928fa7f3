#include "rv-bench-visit.h"

#include "rv-opening.h"
#include "rv-report.h"

typedef struct {
    RvViewState *view;
    RvSettings *settings;
    int frame;
    RvLayerId errors;
} Visit;

static RvDocument *document_of(RvViewState *view)
{
    return rv_preview_get_document(rv_view_state_get_preview(view));
}

static void show_errors(gpointer data)
{
    const Visit *visit = data;
    rv_document_take_settings(document_of(visit->view), NULL, rv_settings_copy(visit->settings));
    rv_document_count_as_scene(document_of(visit->view));
    rv_document_set_frame(document_of(visit->view), visit->frame);
    g_object_set(visit->view, "inspecting", TRUE, NULL);
    rv_view_state_set_scene(visit->view, visit->errors, rv_layers()->source, "truth");
}

static void free_visit(gpointer data)
{
    Visit *visit = data;
    g_object_unref(visit->view);
    rv_settings_free(visit->settings);
    g_free(visit);
}

static RvSetting imported_setting(const char *id)
{
    const RvStage *stage = rv_layers()->imported.stage;
    return rv_setting_of(stage, id);
}

static RvSettings *settings_with_maps(RvViewState *view, const RvPredictor *predictor)
{
    RvSettings *settings = rv_settings_copy(rv_document_get_settings(document_of(view)));
    rv_settings_forget_source(settings);
    rv_settings_set(settings, imported_setting("file"), predictor->maps);
    rv_settings_set_number(settings, imported_setting("holds"), predictor->holds);
    rv_settings_parse(settings, imported_setting("name"), predictor->name, NULL);
    rv_settings_set(settings, imported_setting("uncertainty"),
                    predictor->uncertainty ? predictor->uncertainty : "");
    rv_settings_set_number(settings, imported_setting("uncertainty-is"), predictor->uncertainty_is);
    return settings;
}

void rv_bench_visit(GtkWindow *window, RvViewState *view, const RvBench *bench, RvBenchChoice choice)
{
    const RvPair *pair = bench->pairs->pdata[choice.pair];
    const RvPredictor *predictor = &rv_bench_row(bench, choice.row)->predictor;
    const Visit visit = {
        g_object_ref(view),
        predictor->settings ? rv_settings_copy(predictor->settings) : settings_with_maps(view, predictor),
        MAX(pair->frame, 0),
        rv_report_layer(predictor->settings ? -1 : rv_layers()->imported.stage->n_cues, FALSE)};
    if (pair->depth) {
        g_autofree char *truth = pair->frame < 0 ? g_strdup(pair->depth) : g_path_get_dirname(pair->depth);
        rv_settings_set(visit.settings, rv_parameters()->maps[RV_TRUE_MAP].file, truth);
        rv_settings_set_number(visit.settings, rv_parameters()->maps[RV_TRUE_MAP].holds, bench->set.depth_is);
    }
    /* As with a lesson's scene, there is nothing to save in looking. */
    rv_open_as(window, document_of(view), pair->picture, rv_pair_source_options(pair), RV_WORK_SCENE,
               (RvSequel){show_errors, g_memdup2(&visit, sizeof visit), free_visit});
}
