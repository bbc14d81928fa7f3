#include "rv-other-views.h"

#include "rv-cue-layers.h"
#include "rv-output-details.h"
#include "rv-stages.h"
#include "rv-statistics.h"
#include "rv-widgets.h"

static const RvTerm grid_rows[] = {RV_TERM_ESTIMATE, RV_TERM_VOTE, RV_TERM_VARIANCE, RV_TERM_WEIGHT};

static void plan(RvViewer *viewer)
{
    RvPreview *preview = rv_viewer_get_preview(viewer);
    int count = 0;
    g_autofree RvCueLayers *cues = rv_viewer_is_view(viewer, RV_VIEW_GRID)
                                       ? rv_find_cue_layers(rv_preview_get_plan(preview), &count)
                                       : NULL;
    for (int cue = count; cue-- > 0;)
        for (gsize row = 0; row < G_N_ELEMENTS(grid_rows); row++)
            rv_preview_want(preview, cues[cue].layers[grid_rows[row]]);
    if (rv_viewer_is_view(viewer, RV_VIEW_RELIEF))
        rv_preview_want(preview, rv_rendered_depth(rv_preview_get_plan(preview)));
}

/* Cues' variances lie decades apart, so each is spread over its own range, which its title gives. */
static void arrange_variance(RvArrangement *arrangement, int index, const RvLayer *layer,
                             const RvOutput *output)
{
    const gsize area = rv_image_area(layer->image);
    const float low = rv_quantile(layer->image->data, area, 0.01f);
    const float high = rv_quantile(layer->image->data, area, 0.97f);
    g_autoptr(RvLayer) styled = rv_layer_restyle(layer, rv_variance_is_silent(low) ? 0 : low,
                                                 rv_max(high, 1.01f * low + 1e-3f), FALSE);
    g_autofree char *title = rv_variance_is_silent(low) ? g_strdup(_("No evidence"))
                                                        : g_strdup_printf(_("Variance %.0f–%.0f"), low, high);
    rv_arrangement_set(arrangement, index, styled, output, title);
    arrangement->panes[index].has_own_range = TRUE;
}

/* Returns how many cues are left. */
static int drop_skipped_passes(RvPreview *preview, RvCueLayers *cues, int count)
{
    int kept = 0;
    for (int i = 0; i < count; i++) {
        const RvLayer *variance = rv_preview_get_kept(preview, cues[i].layers[RV_TERM_VARIANCE]);
        if (!variance || !rv_cue_was_skipped(cues[i].cue, variance->image))
            cues[kept++] = cues[i];
    }
    return kept;
}

static void arrange_grid(RvPreview *preview, RvArrangement *arrangement)
{
    int count;
    g_autofree RvCueLayers *cues = rv_find_cue_layers(rv_preview_get_plan(preview), &count);
    count = drop_skipped_passes(preview, cues, count);
    count = MIN(count, RV_MOST_PANES / (int)G_N_ELEMENTS(grid_rows));
    arrangement->columns = MAX(count, 1);
    for (int i = 0; i < count * (int)G_N_ELEMENTS(grid_rows); i++) {
        const RvTerm term = grid_rows[i / count];
        const RvCueLayers *cue_layers = &cues[i % count];
        const RvLayerId id = cue_layers->layers[term];
        const RvLayer *layer = rv_preview_get_kept(preview, id);
        const char *title;
        if (term == RV_TERM_ESTIMATE)
            title = rv_cue_name(rv_preview_get_plan(preview)->settings, cue_layers->cue);
        else if (term == RV_TERM_WEIGHT)
            title = _("Weight");
        else
            title = _("As fused");
        if (layer && term == RV_TERM_VARIANCE)
            arrange_variance(arrangement, i, layer, rv_layer_id_output(id));
        else
            rv_arrangement_set(arrangement, i, layer, rv_layer_id_output(id), layer ? title : NULL);
    }
}

static void arrange(RvViewer *viewer, RvArrangement *arrangement)
{
    RvPreview *preview = rv_viewer_get_preview(viewer);
    const RvPlan *now = rv_preview_get_plan(preview);
    if (!now)
        return;
    const RvLayerId depth = rv_rendered_depth(now);
    if (rv_viewer_is_view(viewer, RV_VIEW_GRID)) {
        arrange_grid(preview, arrangement);
    } else if (rv_viewer_is_view(viewer, RV_VIEW_RELIEF) && rv_preview_get_kept(preview, depth)) {
        rv_arrangement_set(arrangement, 0, rv_preview_get_kept(preview, depth), rv_layer_id_output(depth),
                           NULL);
        arrangement->relief =
            rv_clamp(0.15f * (float)rv_document_get_number(rv_preview_get_document(preview),
                                                           rv_parameters()->stereo.parallax),
                     1e-4f, 1.2f);
    } else {
        return;
    }
    arrangement->width = now->source->extent.width;
    arrangement->height = now->source->extent.height;
    arrangement->lies_over_photo = arrangement->relief == 0;
}

void rv_other_views_attach(RvViewer *viewer)
{
    rv_follow(rv_viewer_get_preview(viewer), "planning", plan, viewer);
    g_signal_connect(viewer, "arranging", G_CALLBACK(arrange), NULL);
}
