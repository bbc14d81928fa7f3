#include "rv-notice-bar.h"

#include "rv-model-trial.h"
#include "rv-notes.h"
#include "rv-placement.h"
#include "rv-widgets.h"

struct _RvNoticeBar {
    GtkBox parent;
    GtkLabel *notice_text;
    GtkWidget *models_button, *sequence_button;
    RvPreview *preview;
    GPtrArray *notes;      /* Those that are shown. */
    GHashTable *dismissed; /* Those that the user has closed, for this source. */
};

G_DEFINE_FINAL_TYPE(RvNoticeBar, rv_notice_bar, GTK_TYPE_BOX)

static char *describe_models(RvPreview *preview)
{
    const RvStep *depth = rv_preview_get_step(preview, rv_layers()->depth.stage);
    /* The canvas says what is wrong, and this bar has the way to mend it. */
    if (rv_preview_get_step(preview, rv_layers()->segments.stage)->absence && depth->absence &&
        g_str_equal(depth->absence->message,
                    rv_preview_get_step(preview, rv_layers()->segments.stage)->absence->message))
        return g_strdup(_("The objects need a model that is not installed."));
    char *card_note = rv_card_note();
    if (card_note)
        return card_note;
    if (!depth->missing)
        return rv_preview_uses(preview, rv_layers()->network.stage) ? rv_models_note() : NULL;
    if (rv_model_check_installed(&rv_models[RV_DINOV2], NULL))
        return g_strdup(depth->missing->message);
    return g_strdup(
        depth->absence
            ? _("This method needs a model that is not installed.")
            : _("The built-in network needs DINOv2, which is not installed. Depth is rough without it."));
}

static void update(RvNoticeBar *self)
{
    /* The canvas must not move under a drag. */
    if (rv_document_is_dragging(rv_preview_get_document(self->preview)))
        return;
    RvPlan *plan = rv_preview_get_plan(self->preview);
    GPtrArray *notes = self->notes;
    g_ptr_array_set_size(notes, 0);
    char *models = describe_models(self->preview);
    gtk_widget_set_visible(self->models_button, models && !g_hash_table_contains(self->dismissed, models));
    if (models)
        g_ptr_array_add(notes, models);
    rv_source_add_notes(plan->source, notes);
    const gboolean is_frame = rv_document_get_sequence(rv_preview_get_document(self->preview)) != NULL;
    if (is_frame)
        g_ptr_array_add(notes, g_strdup(_("This picture is one of several numbered frames.")));
    gtk_widget_set_visible(self->sequence_button, is_frame);
    if (plan->source->reader->format->peak_nits > 0)
        g_ptr_array_add(notes, g_strdup(_("This source is HDR. It is shown tone-mapped, and exported as it "
                                          "is where the file can hold that.")));
    rv_add_edit_notes(plan, notes);
    for (guint i = notes->len; i-- > 0;)
        if (g_hash_table_contains(self->dismissed, notes->pdata[i]))
            g_ptr_array_remove_index(notes, i);
    g_autofree char *text = g_strjoinv(" ", (char **)notes->pdata);
    gtk_label_set_text(self->notice_text, text);
    gtk_widget_set_visible(GTK_WIDGET(self), notes->len > 0);
}

static void dismiss(RvNoticeBar *self)
{
    for (guint i = 0; i < self->notes->len; i++)
        g_hash_table_add(self->dismissed, g_strdup(self->notes->pdata[i]));
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
}

static void forget_dismissal(RvNoticeBar *self)
{
    g_hash_table_remove_all(self->dismissed);
}

void rv_notice_bar_bind(RvNoticeBar *self, RvPreview *preview)
{
    self->preview = preview;
    rv_follow(preview, "planned", update, self);
    rv_follow(rv_preview_get_document(preview), "opened", forget_dismissal, self);
}

static void finalize(GObject *object)
{
    g_ptr_array_unref(RV_NOTICE_BAR(object)->notes);
    g_hash_table_unref(RV_NOTICE_BAR(object)->dismissed);
    G_OBJECT_CLASS(rv_notice_bar_parent_class)->finalize(object);
}

static void rv_notice_bar_class_init(RvNoticeBarClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_set_template_from_resource(widget, RV_UI("window/notice-bar"));
    gtk_widget_class_bind_template_child(widget, RvNoticeBar, notice_text);
    gtk_widget_class_bind_template_child(widget, RvNoticeBar, models_button);
    gtk_widget_class_bind_template_child(widget, RvNoticeBar, sequence_button);
    gtk_widget_class_bind_template_callback(widget, dismiss);
}

static void rv_notice_bar_init(RvNoticeBar *self)
{
    self->notes = g_ptr_array_new_null_terminated(4, g_free, TRUE);
    self->dismissed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gtk_widget_init_template(GTK_WIDGET(self));
}
