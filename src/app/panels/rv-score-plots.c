#include "rv-score-plots.h"

enum { NAMES_START = 20, LEAST_NAME = 70 };

char *rv_format_figure(double figure)
{
    if (isnan(figure))
        return g_strdup("–");
    if (fabs(figure) >= 1e5)
        return g_strdup_printf("%.0e", figure);
    return g_strdup_printf(fabs(figure) < 100 ? "%.3f" : "%.0f", figure);
}

static void draw_name(cairo_t *cairo, gpointer widget, const RvLineStyle *style, graphene_rect_t cell)
{
    cairo_save(cairo);
    cairo_rectangle(cairo, cell.origin.x, cell.origin.y, cell.size.width, cell.size.height);
    cairo_clip(cairo);
    rv_paint_text(cairo, widget, cell.origin.x + NAMES_START, cell.origin.y, 0, "%s", style->name);
    rv_plot_use_line(&(RvPlot){cairo, widget}, style);
    cairo_rectangle(cairo, cell.origin.x + 6, cell.origin.y + 4, 9, 9);
    cairo_fill(cairo);
    cairo_restore(cairo);
}

void rv_draw_score_table(cairo_t *cairo, gpointer widget, graphene_rect_t room, const RvScoreChart *chart,
                         const RvMeasure *measures)
{
    int columns = 0;
    while (measures[columns] != RV_N_MEASURES &&
           (float)((columns + 1) * RV_SCORE_COLUMN + NAMES_START + LEAST_NAME) <= room.size.width)
        columns++;
    const float names_width = room.size.width - (float)(columns * RV_SCORE_COLUMN);
    const double first_edge = room.origin.x + names_width + RV_SCORE_COLUMN - 4;
    rv_paint_use_ink(cairo, widget, 0.65);
    for (int column = 0; column < columns; column++)
        rv_paint_text(cairo, widget, first_edge + RV_SCORE_COLUMN * column, room.origin.y + 2, 1, "%s",
                      _(rv_measures[measures[column]].title));
    for (int i = 0; i < chart->count; i++) {
        const float top = room.origin.y + 2 + (float)(RV_SCORE_ROW * (i + 1));
        rv_paint_use_ink(cairo, widget, i == chart->chosen && chart->count > 1 ? 0.08 : 0);
        cairo_rectangle(cairo, room.origin.x, top, room.size.width, RV_SCORE_ROW);
        cairo_fill(cairo);
        rv_paint_use_ink(cairo, widget, 1);
        draw_name(cairo, widget, &chart->series[i].style,
                  GRAPHENE_RECT_INIT(room.origin.x, top, names_width, RV_SCORE_ROW));
        for (int column = 0; column < columns; column++) {
            g_autofree char *text = rv_format_figure(chart->series[i].score->figures[measures[column]]);
            rv_paint_text(cairo, widget, first_edge + RV_SCORE_COLUMN * column, top, 1, "%s", text);
        }
    }
}

/* Sparsification runs from all pixels to the most trusted few, as papers draw it. */
static void trace(const RvPlot *plot, const RvScore *score, RvScoreCurve curve, const RvLineStyle *style)
{
    rv_plot_name_series(plot, style->name);
    for (int i = 0; i < RV_SCORE_STEPS; i++) {
        const float percent = 100 * (float)i / RV_SCORE_STEPS;
        if (curve == RV_CURVE_COVERAGE)
            rv_plot_line_to(plot, percent + 100.0f / RV_SCORE_STEPS, 100 * score->curves[curve][i]);
        else
            rv_plot_line_to(plot, percent, score->curves[curve][RV_SCORE_STEPS - 1 - i]);
    }
    rv_plot_use_line(plot, style);
    cairo_stroke(plot->cairo);
}

/* Adds those that have the curve to @styles. */
static void trace_all(const RvPlot *plot, const RvScoreChart *chart, RvScoreCurve curve, GArray *styles)
{
    for (int i = chart->count; i-- > 0;) {
        if (isnan(chart->series[i].score->curves[curve][0]))
            continue;
        trace(plot, chart->series[i].score, curve, &chart->series[i].style);
        g_array_prepend_val(styles, chart->series[i].style);
    }
}

static void finish(const RvPlot *plot, GArray *styles, const RvLineStyle *ideal, gboolean has_legend,
                   RvCorner corner)
{
    if (styles->len == 0) {
        rv_paint_use_ink(plot->cairo, plot->widget, 0.65);
        rv_paint_text(plot->cairo, plot->widget, plot->box.origin.x + plot->box.size.width / 2,
                      plot->box.origin.y + 6, 0.5, "%s", _("No deviation given"));
    }
    g_array_append_val(styles, *ideal);
    if (has_legend)
        rv_plot_legend_above(plot, (const RvLineStyle *)(gpointer)styles->data, (int)styles->len);
    else
        rv_plot_legend(plot, ideal, 1, corner);
}

static void draw_sparsification(RvPlot plot, const RvScoreChart *chart, gboolean has_legend)
{
    const RvLineStyle oracle = {_("Oracle"), chart->series[chart->chosen].style.colour, TRUE};
    plot.right = 100;
    plot.top = 1.5f;
    rv_plot_axes(&plot, _("Least trusted pixels removed (%)"), _("Mean error (relative)"));
    g_autoptr(GArray) styles = g_array_new(FALSE, FALSE, sizeof(RvLineStyle));
    trace_all(&plot, chart, RV_CURVE_SPARSIFICATION, styles);
    trace(&plot, chart->series[chart->chosen].score, RV_CURVE_ORACLE, &oracle);
    finish(&plot, styles, &oracle, has_legend, RV_TOP_RIGHT);
}

static void draw_calibration(RvPlot plot, const RvScoreChart *chart, gboolean has_legend)
{
    const RvLineStyle ideal = {_("Ideal"), NULL, TRUE};
    plot.right = plot.top = 100;
    rv_plot_axes(&plot, _("Stated interval (%)"), _("Errors within it (%)"));
    rv_plot_line_to(&plot, 0, 0);
    rv_plot_line_to(&plot, 100, 100);
    rv_plot_use_line(&plot, &ideal);
    cairo_stroke(plot.cairo);
    g_autoptr(GArray) styles = g_array_new(FALSE, FALSE, sizeof(RvLineStyle));
    trace_all(&plot, chart, RV_CURVE_COVERAGE, styles);
    const gboolean runs_high =
        chart->series[chart->chosen].score->curves[RV_CURVE_COVERAGE][RV_SCORE_STEPS / 2] > 0.5f;
    finish(&plot, styles, &ideal, has_legend, runs_high ? RV_BOTTOM_RIGHT : RV_TOP_LEFT);
}

void rv_draw_score_plots(cairo_t *cairo, gpointer widget, graphene_rect_t room, const RvScoreChart *chart,
                         gboolean has_legend)
{
    room.size.width /= 2;
    draw_sparsification(rv_plot_within(cairo, widget, room), chart, has_legend);
    room.origin.x += room.size.width;
    draw_calibration(rv_plot_within(cairo, widget, room), chart, has_legend);
}
