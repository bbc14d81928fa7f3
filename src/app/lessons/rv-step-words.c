#include "rv-step-words.h"

#include "rv-widgets.h"

static const struct {
    const char *name;
    gsize offset;
} fields[] = {{"step-title", offsetof(RvLessonStep, title)},
              {"step-question", offsetof(RvLessonStep, question)},
              {"step-text", offsetof(RvLessonStep, text)}};

AdwMessageDialog *rv_step_words_new(GtkWindow *parent, const char *heading, const char *body,
                                    const RvLessonStep *step)
{
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(RV_UI("window/step-words"));
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(parent, heading, body));
    adw_message_dialog_set_extra_child(dialog, GTK_WIDGET(gtk_builder_get_object(builder, "words")));
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
        GtkTextBuffer *buffer =
            gtk_text_view_get_buffer(GTK_TEXT_VIEW(gtk_builder_get_object(builder, fields[i].name)));
        const char *words = step ? G_STRUCT_MEMBER(const char *, step, fields[i].offset) : NULL;
        gtk_text_buffer_set_text(buffer, words ? words : "", -1);
        g_object_set_data(G_OBJECT(dialog), fields[i].name, buffer);
    }
    adw_message_dialog_add_response(dialog, "cancel", _("_Cancel"));
    adw_message_dialog_set_close_response(dialog, "cancel");
    gtk_window_set_focus(GTK_WINDOW(dialog), GTK_WIDGET(gtk_builder_get_object(builder, fields[0].name)));
    return dialog;
}

void rv_step_words_read(AdwMessageDialog *dialog, RvLessonStep *step)
{
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
        char **words = G_STRUCT_MEMBER_P(step, fields[i].offset);
        g_free(*words);
        g_object_get(g_object_get_data(G_OBJECT(dialog), fields[i].name), "text", words, NULL);
        if (!*g_strstrip(*words))
            g_clear_pointer(words, g_free);
    }
    if (!step->text)
        step->text = rv_layer_id_full_title(step->layer);
}
