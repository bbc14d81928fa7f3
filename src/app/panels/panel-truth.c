/* How the result and each cue compare with true depth, and how well each knows its own error. */
#include "rv-panel.h"
#include "rv-report.h"

enum {
    ROW = 18,
    NAMES_START = 20,
    COLUMN = 46,
    LEAST_PLOT_WIDTH = 136,
    LEAST_TABLE_WIDTH = 200,
    FULL_TABLE_WIDTH = 276
};

static const RvReport *report_of(const RvPanel *panel)
{
    const RvResult *result = rv_preview_get_kept_result(panel->preview, rv_layers()->errors);
    return rv_report_of(result);
}

static void plan(RvPanel *panel)
{
    rv_preview_want(panel->preview, rv_layers()->errors);
}

static void update(RvPanel *panel)
{
    const RvReport *report = report_of(panel);
    const GError *failure = rv_preview_get_kept_error(panel->preview, rv_layers()->errors);
    rv_panel_set_least_size(panel, LEAST_TABLE_WIDTH + 2 * LEAST_PLOT_WIDTH,
                            MAX(120, report ? ROW * (report->count + 1) + 4 : 0));
    rv_panel_say(panel, "%s", failure && !report ? failure->message : "");
    g_autofree char *summary =
        report ? g_strdup_printf(_("The result has C = %.3f, and its variance a skill of %.2f."),
                                 report->entries[0].score.c, report->entries[0].score.skill)
               : NULL;
    gtk_accessible_update_property(GTK_ACCESSIBLE(panel->plot), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   summary ? summary : "", -1);
}

static void use_colour_of(const RvPanel *panel, cairo_t *cairo, int cue)
{
    cairo_set_line_width(cairo, cue >= 0 ? 1.3 : 2.4);
    if (cue >= 0)
        rv_paint_use_colour(cairo, rv_cue_colour(rv_cues()[cue]), 1);
    else
        rv_paint_use_ink(cairo, panel->plot, 1);
}

static const char *name_of(const RvPanel *panel, int cue)
{
    return cue >= 0 ? rv_panel_name_cue(panel, rv_cues()[cue]) : _("Result");
}

static void draw_table(const RvPanel *panel, cairo_t *cairo, const RvReport *report, int width)
{
    const char *const heads[] = {"C", _("Skill"), _("Edges")};
    const int columns = width < FULL_TABLE_WIDTH ? 2 : 3, names_end = width - 8 - COLUMN * columns;
    for (int i = -1; i < report->count; i++) {
        const RvScore *score = &report->entries[MAX(i, 0)].score;
        const double figures[] = {score->c, score->skill, score->edges}, top = 2 + ROW * (i + 1);
        rv_paint_use_ink(cairo, panel->plot, i < 0 ? 0.65 : 1);
        for (int column = 0; column < columns; column++) {
            if (i < 0)
                rv_paint_text(cairo, panel->plot, names_end + COLUMN * (column + 1), top, 1, "%s",
                              heads[column]);
            else
                rv_paint_text(cairo, panel->plot, names_end + COLUMN * (column + 1), top, 1, "%.3f",
                              figures[column]);
        }
        if (i < 0)
            continue;
        cairo_save(cairo);
        cairo_rectangle(cairo, NAMES_START, top, names_end - NAMES_START, ROW);
        cairo_clip(cairo);
        rv_paint_text(cairo, panel->plot, NAMES_START, top, 0, "%s", name_of(panel, report->entries[i].cue));
        cairo_restore(cairo);
        use_colour_of(panel, cairo, report->entries[i].cue);
        cairo_rectangle(cairo, 6, top + 3, 9, 9);
        cairo_fill(cairo);
    }
}

/* Each curve is a share of its own mean error, so a variance that knows nothing gives a level line at 1. */
static void draw_sparsification(const RvPanel *panel, RvPlot plot, const RvReport *report)
{
    plot.right = 100;
    plot.top = 1.5f;
    rv_plot_axes(&plot, _("% most trusted"), _("Error; dashed is ideal"));
    for (int i = report->count - 1; i >= -1; i--) {
        const RvScore *score = &report->entries[MAX(i, 0)].score;
        rv_plot_name_series(&plot, i < 0 ? _("Ideal") : name_of(panel, report->entries[i].cue));
        for (int step = 0; step < RV_SCORE_STEPS; step++)
            rv_plot_line_to(&plot, 100 * (float)(step + 1) / RV_SCORE_STEPS,
                            (i < 0 ? score->oracle : score->kept)[step] / score->kept[RV_SCORE_STEPS - 1]);
        use_colour_of(panel, plot.cairo, report->entries[MAX(i, 0)].cue);
        cairo_set_dash(plot.cairo, (const double[]){3}, i < 0, 0);
        cairo_stroke(plot.cairo);
    }
    cairo_set_dash(plot.cairo, NULL, 0, 0);
}

static void draw_calibration(const RvPanel *panel, RvPlot plot, const RvReport *report)
{
    const RvScore *result = &report->entries[0].score;
    float largest = 0;
    for (int step = 0; step < RV_SCORE_STEPS; step++)
        largest = rv_max(largest, rv_max(result->predicted[step], result->found[step]));
    plot.right = plot.top = rv_clamp(10 * ceilf(0.15f * RV_LEVELS * largest), 10, 250);
    rv_plot_axes(&plot, _("predicted"), _("Real error, in levels"));
    rv_plot_line_to(&plot, 0, 0);
    rv_plot_line_to(&plot, plot.right, plot.top);
    rv_paint_use_ink(plot.cairo, panel->plot, 0.25);
    cairo_stroke(plot.cairo);
    for (int i = report->count; i-- > 0;) {
        rv_plot_name_series(&plot, name_of(panel, report->entries[i].cue));
        for (int step = 0; step < RV_SCORE_STEPS; step++)
            rv_plot_line_to(&plot, RV_LEVELS * report->entries[i].score.predicted[step],
                            RV_LEVELS * report->entries[i].score.found[step]);
        use_colour_of(panel, plot.cairo, report->entries[i].cue);
        cairo_stroke(plot.cairo);
    }
}

static void draw(RvPanel *panel, cairo_t *cairo, graphene_rect_t room)
{
    const RvReport *report = report_of(panel);
    if (!report)
        return;
    const float table = room.size.width < FULL_TABLE_WIDTH + 2.3f * LEAST_PLOT_WIDTH ? LEAST_TABLE_WIDTH
                                                                                     : FULL_TABLE_WIDTH,
                width = (room.size.width - table) / 2;
    draw_table(panel, cairo, report, (int)table);
    draw_sparsification(
        panel,
        rv_plot_within(cairo, panel->plot, GRAPHENE_RECT_INIT(table - 14, 0, width + 14, room.size.height)),
        report);
    draw_calibration(panel,
                     rv_plot_within(cairo, panel->plot,
                                    GRAPHENE_RECT_INIT(table + width - 10, 0, width + 10, room.size.height)),
                     report);
}

static void load(RvPanel *panel)
{
    gtk_widget_activate_action(panel->widget, "win.import-truth", NULL);
}

static void show_errors(RvPanel *panel)
{
    rv_preview_set_layer(panel->preview, rv_layers()->errors);
}

static void show_overconfidence(RvPanel *panel)
{
    rv_preview_set_layer(panel->preview, rv_stage_find_layer(rv_layers()->errors.stage, "overconfidence"));
}

static void build(RvPanel *panel)
{
    gtk_widget_set_size_request(GTK_WIDGET(panel->controls), 110, -1);
    rv_panel_add_button(panel, "load-truth", _("Load…"), _("Choose a file of true depth"), load);
    rv_panel_add_button(panel, "show-errors", _("Errors"), _("Show where the result is wrong"), show_errors);
    rv_panel_add_button(panel, "show-overconfidence", _("Too Sure"),
                        _("Show the errors as multiples of the predicted error"), show_overconfidence);
}

const RvPanelKind rv_truth_panel = {.id = "truth",
                                    .title = N_("Against the Truth"),
                                    .build = build,
                                    .plan = plan,
                                    .update = update,
                                    .draw = draw};
