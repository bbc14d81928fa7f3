#include "rv-lesson-score.h"

#include "rv-report.h"
#include "rv-widgets.h"

static void plan(GtkWidget *label, RvPreview *preview)
{
    if (gtk_widget_is_visible(label))
        rv_preview_want(preview, rv_layers()->errors);
}

static void update(GtkLabel *label, RvPreview *preview)
{
    const RvReport *report = rv_report_of(rv_preview_get_kept_result(preview, rv_layers()->errors));
    g_autofree char *figure = report ? g_strdup_printf("%.2f", report->entries[0].score.c) : g_strdup("…");
    g_autofree char *text = g_strdup_printf(_("Match with the truth: C = %s"), figure);
    gtk_label_set_text(label, text);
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
