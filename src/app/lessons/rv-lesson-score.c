#include "rv-lesson-score.h"

#include "rv-report.h"
#include "rv-widgets.h"

char *rv_lesson_score_describe(const RvResult *errors)
{
    const RvReport *report = rv_report_of(errors);
    g_autofree char *figure = report ? g_strdup_printf("%.2f", report->entries[0].score.c) : g_strdup("…");
    return g_strdup_printf(_("Match with the truth: C = %s"), figure);
}

static void plan(GtkWidget *label, RvPreview *preview)
{
    if (gtk_widget_is_visible(label))
        rv_preview_want(preview, rv_layers()->errors);
}

static void update(GtkLabel *label, RvPreview *preview)
{
    g_autofree char *text =
        rv_lesson_score_describe(rv_preview_get_kept_result(preview, rv_layers()->errors));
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
