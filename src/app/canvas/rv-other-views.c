#include "rv-other-views.h"

#include "rv-output-details.h"
#include "rv-stages.h"
#include "rv-statistics.h"
#include "rv-trails.h"
#include "rv-widgets.h"

enum { WIGGLE_MS = 70 };

static const RvTerm grid_rows[] = {RV_TERM_ESTIMATE, RV_TERM_VOTE, RV_TERM_VARIANCE, RV_TERM_WEIGHT};

static gboolean wiggle(gpointer data)
{
    RvOtherViews *views = data;
    views->tick++;
    rv_viewer_rearrange(views->viewer);
    return G_SOURCE_CONTINUE;
}

static void stop(RvOtherViews *views)
{
    g_clear_handle_id(&views->timer, g_source_remove);
}

static void plan(RvOtherViews *views)
{
    RvPreview *preview = rv_viewer_get_preview(views->viewer);
    int count = 0;
    g_autofree RvTrail *trails = rv_viewer_is_view(views->viewer, RV_VIEW_GRID)
                                     ? rv_find_trails(rv_preview_get_plan(preview), &count)
                                     : NULL;
    for (int cue = count; cue-- > 0;)
        for (gsize row = 0; row < G_N_ELEMENTS(grid_rows); row++)
            rv_preview_want(preview, trails[cue].layers[grid_rows[row]]);
    if (rv_viewer_is_view(views->viewer, RV_VIEW_RELIEF))
        rv_preview_want(preview, rv_rendered_depth(rv_preview_get_plan(preview)));
    if (!rv_viewer_is_view(views->viewer, RV_VIEW_WIGGLE)) {
        stop(views);
        return;
    }
    rv_preview_want(preview, rv_layers()->stereo_wiggle);
    if (!views->timer)
        views->timer = g_timeout_add_full(G_PRIORITY_DEFAULT_IDLE, WIGGLE_MS, wiggle, views, NULL);
}

/* Cues' variances lie decades apart, so each is spread over its own range, which its title gives. */
static void arrange_variance(RvArrangement *arrangement, int index, const RvLayer *layer,
                             const RvOutput *output)
{
    const gsize area = rv_image_area(layer->image);
    const float low = rv_quantile(layer->image->data, area, 0.01f),
                high = rv_quantile(layer->image->data, area, 0.97f);
    g_autoptr(RvLayer) styled = rv_layer_restyle(layer, low >= RV_SILENT_VARIANCE ? 0 : low,
                                                 rv_max(high, 1.01f * low + 1e-3f), FALSE);
    g_autofree char *title = low >= RV_SILENT_VARIANCE ? g_strdup(_("Silent"))
                                                       : g_strdup_printf(_("Variance %.0f–%.0f"), low, high);
    rv_arrangement_set(arrangement, index, styled, output, title);
    arrangement->panes[index].has_own_range = TRUE;
}

static gboolean is_silent(RvPreview *preview, const RvTrail *trail)
{
    const RvLayer *variance = rv_preview_get_kept(preview, trail->layers[RV_TERM_VARIANCE]);
    return variance &&
           rv_quantile(variance->image->data, rv_image_area(variance->image), 0.01f) >= RV_SILENT_VARIANCE;
}

/* A look that was not taken only repeats the first. Returns how many trails are left. */
static int drop_untaken_looks(RvPreview *preview, RvTrail *trails, int count)
{
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (g_strcmp0(trails[i].cue->class->family, rv_layers()->network.stage->id) != 0 ||
            !is_silent(preview, &trails[i]))
            trails[kept++] = trails[i];
    return kept;
}

static void arrange_grid(RvPreview *preview, RvArrangement *arrangement)
{
    int count;
    g_autofree RvTrail *trails = rv_find_trails(rv_preview_get_plan(preview), &count);
    count = drop_untaken_looks(preview, trails, count);
    count = MIN(count, RV_MOST_PANES / (int)G_N_ELEMENTS(grid_rows));
    arrangement->columns = MAX(count, 1);
    for (int i = 0; i < count * (int)G_N_ELEMENTS(grid_rows); i++) {
        const RvTerm term = grid_rows[i / count];
        const RvTrail *trail = &trails[i % count];
        const RvLayerId id = trail->layers[term];
        const RvLayer *layer = rv_preview_get_kept(preview, id);
        const char *title = term == RV_TERM_ESTIMATE
                                ? rv_cue_name(rv_preview_get_plan(preview)->settings, trail->cue)
                            : term == RV_TERM_WEIGHT ? _("Weight")
                                                     : _("As fused");
        if (layer && term == RV_TERM_VARIANCE)
            arrange_variance(arrangement, i, layer, rv_layer_id_output(id));
        else
            rv_arrangement_set(arrangement, i, layer, rv_layer_id_output(id), layer ? title : NULL);
    }
}

static void arrange_wiggle(const RvOtherViews *views, const RvLayer *strip, RvArrangement *arrangement)
{
    const int turn = 2 * RV_WIGGLE_VIEWS - 2, index = MIN(views->tick % turn, turn - views->tick % turn);
    const int height = strip->height / RV_WIGGLE_VIEWS;
    g_autoptr(RvPicture) view =
        rv_picture_cut(strip->picture, 0, index * height, strip->picture->width, height);
    g_autoptr(RvLayer) layer = rv_layer_new(RV_KIND_COLOUR, NULL, view, RV_WHOLE);
    rv_arrangement_set(arrangement, 0, layer, rv_layer_id_output(rv_layers()->stereo_wiggle), NULL);
}

static void arrange(RvOtherViews *views, RvArrangement *arrangement)
{
    RvPreview *preview = rv_viewer_get_preview(views->viewer);
    const RvPlan *now = rv_preview_get_plan(preview);
    const RvLayer *strip = rv_preview_get_kept(preview, rv_layers()->stereo_wiggle);
    if (!now)
        return;
    const RvLayerId depth = rv_rendered_depth(now);
    if (rv_viewer_is_view(views->viewer, RV_VIEW_GRID)) {
        arrange_grid(preview, arrangement);
    } else if (rv_viewer_is_view(views->viewer, RV_VIEW_RELIEF) && rv_preview_get_kept(preview, depth)) {
        rv_arrangement_set(arrangement, 0, rv_preview_get_kept(preview, depth), rv_layer_id_output(depth),
                           NULL);
        arrangement->relief =
            rv_clamp(0.15f * (float)rv_document_get_number(rv_preview_get_document(preview),
                                                           rv_parameters()->stereo.parallax),
                     1e-4f, 1.2f);
    } else if (rv_viewer_is_view(views->viewer, RV_VIEW_WIGGLE) && strip) {
        arrange_wiggle(views, strip, arrangement);
    } else {
        return;
    }
    arrangement->width = now->source->extent.width;
    arrangement->height = now->source->extent.height;
    arrangement->lies_over_photo = arrangement->relief == 0;
}

void rv_other_views_attach(RvOtherViews *views, RvViewer *viewer)
{
    views->viewer = viewer;
    g_signal_connect_swapped(rv_viewer_get_preview(viewer), "planning", G_CALLBACK(plan), views);
    g_signal_connect_swapped(viewer, "arranging", G_CALLBACK(arrange), views);
    g_signal_connect_swapped(viewer, "unrealize", G_CALLBACK(stop), views);
}
