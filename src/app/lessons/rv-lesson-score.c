#include "rv-lesson-score.h"

#include "rv-report.h"
#include "rv-widgets.h"

char *rv_lesson_score_describe(const RvResult *errors, gboolean by_order)
{
    const RvReport *report = rv_report_of(errors);
    if (!report)
        return g_strdup("…");
    const double *figures = report->entries[0].score.figures;
    if (by_order && isnan(figures[RV_MEASURE_ORDER]))
        return g_strdup(_("The true depth has no outlines."));
    if (by_order)
        return g_strdup_printf(_("Outlines with the right side in front: %.0f %%. Chance is 50 %%."),
                               100 * figures[RV_MEASURE_ORDER]);
    return g_strdup_printf(
        _("Correlation with the truth: C = %.2f. It is 1 if perfect, 0 by chance, and −1 if backwards."),
        figures[RV_MEASURE_C]);
}

void rv_lesson_score_set_by_order(GtkLabel *label, gboolean by_order)
{
    g_object_set_data(G_OBJECT(label), "by-order", GINT_TO_POINTER(by_order));
}

static void plan(GtkWidget *label, RvPreview *preview)
{
    if (gtk_widget_is_visible(label))
        rv_preview_want(preview, rv_layers()->errors);
}

static void update(GtkLabel *label, RvPreview *preview)
{
    g_autofree char *text = rv_lesson_score_describe(rv_preview_get_kept_result(preview, rv_layers()->errors),
                                                     g_object_get_data(G_OBJECT(label), "by-order") != NULL);
    const GError *failure = rv_preview_get_kept_error(preview, rv_layers()->errors);
    gtk_label_set_text(label, failure ? failure->message : text);
}

static void receive(GtkLabel *label, const RvDelivery *delivery G_GNUC_UNUSED, RvPreview *preview)
{
    update(label, preview);
}

void rv_lesson_score_bind(GtkLabel *label, RvPreview *preview)
{
    rv_follow(preview, "planning", plan, label);
    rv_follow(preview, "planned", update, label);
    rv_follow(preview, "delivered", receive, label);
}
