#include "rv-bench-chart.h"

#include "rv-bench-summary.h"
#include "rv-output-file.h"
#include "rv-pages.h"
#include "rv-score-plots.h"

enum { FIGURE_WIDTH = 680, FIGURE_HEIGHT = 290 };

typedef struct {
    RvScoreChart chart;
    RvScoreSeries *series;
    RvScore *means;
} Summary;

static Summary summarise(const RvBench *bench, guint chosen)
{
    const guint count = bench->rows->len;
    Summary summary = {.series = g_new(RvScoreSeries, count), .means = g_new(RvScore, count)};
    for (guint i = 0; i < count; i++) {
        const RvBenchRow *row = rv_bench_row(bench, i);
        summary.means[i] = rv_bench_mean_score(row);
        summary.series[i] = (RvScoreSeries){
            {row->predictor.name, rv_colour_map(RV_MAP_LABELS) + 4 * (i % RV_MAP_SIZE)}, &summary.means[i]};
    }
    summary.chart = (RvScoreChart){summary.series, (int)count, (int)chosen};
    return summary;
}

static void clear_summary(Summary *summary)
{
    g_free(summary->series);
    g_free(summary->means);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Summary, clear_summary)

void rv_bench_draw_table(const RvBench *bench, guint chosen, cairo_t *cairo, gpointer widget,
                         graphene_rect_t room)
{
    static const RvMeasure measures[] = {
        RV_MEASURE_C,       RV_MEASURE_ABSREL,  RV_MEASURE_DELTA1, RV_MEASURE_AUSE,  RV_MEASURE_NLL,
        RV_MEASURE_COVER68, RV_MEASURE_COVER95, RV_MEASURE_SKILL,  RV_MEASURE_EDGES, RV_N_MEASURES};
    g_auto(Summary) summary = summarise(bench, chosen);
    rv_draw_score_table(cairo, widget, room, &summary.chart, measures);
}

void rv_bench_draw_plots(const RvBench *bench, guint chosen, cairo_t *cairo, gpointer widget,
                         graphene_rect_t room)
{
    g_auto(Summary) summary = summarise(bench, chosen);
    rv_draw_score_plots(cairo, widget, room, &summary.chart, TRUE);
}

gboolean rv_bench_write_plots(const RvBench *bench, guint chosen, const char *path, GError **error)
{
    g_autoptr(GString) csv = g_string_new(NULL);
    cairo_surface_t *page = cairo_recording_surface_create(CAIRO_CONTENT_COLOR_ALPHA, NULL);
    cairo_t *cairo = cairo_create(page);
    rv_plot_record(cairo, csv);
    rv_bench_draw_plots(bench, chosen, cairo, NULL, GRAPHENE_RECT_INIT(0, 0, FIGURE_WIDTH, FIGURE_HEIGHT));
    cairo_destroy(cairo);
    const RvPages figure = {(cairo_surface_t *[]){page, NULL}, FIGURE_WIDTH, FIGURE_HEIGHT};
    const gboolean done = rv_has_ending(path, "csv") ? rv_write_bytes(path, TRUE, csv->str, csv->len, error)
                                                     : rv_pages_write(&figure, path, TRUE, error);
    cairo_surface_destroy(page);
    return done;
}
