#include "rv-widgets.h"

#include "rv-output-file.h"

static void release_picture(gpointer picture)
{
    rv_picture_unref(picture);
}

GdkTexture *rv_texture_new(const RvPicture *picture)
{
    const gsize stride = (gsize)picture->width * 4;
    g_autoptr(GBytes) bytes = g_bytes_new_with_free_func(picture->pixels, stride * picture->height,
                                                         release_picture, rv_picture_ref(picture));
    return gdk_memory_texture_new(picture->width, picture->height, GDK_MEMORY_R8G8B8A8, bytes, stride);
}

void rv_show_picture(GtkPicture *widget, const RvPicture *picture)
{
    g_autoptr(GdkTexture) texture = picture ? rv_texture_new(picture) : NULL;
    gtk_picture_set_paintable(widget, GDK_PAINTABLE(texture));
}

GtkWidget *rv_thumbnail_new(int width, int height, GtkPicture **picture)
{
    /* An overlay does not measure what lies over it, so the picture's own size stays out of the layout. */
    GtkWidget *frame =
        g_object_new(GTK_TYPE_OVERLAY, "width-request", width, "height-request", height, "overflow",
                     GTK_OVERFLOW_HIDDEN, "halign", GTK_ALIGN_CENTER, "valign", GTK_ALIGN_CENTER, NULL);
    *picture = GTK_PICTURE(gtk_picture_new());
    gtk_overlay_add_overlay(GTK_OVERLAY(frame), GTK_WIDGET(*picture));
    gtk_widget_add_css_class(frame, "thumbnail");
    return frame;
}

static void set_up_label(gpointer shrinks, GtkListItem *item)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize",
                                    shrinks ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_NONE, NULL);
    gtk_list_item_set_child(item, label);
}

static void bind_label(gpointer factory G_GNUC_UNUSED, GtkListItem *item)
{
    gtk_label_set_text(GTK_LABEL(gtk_list_item_get_child(item)),
                       gtk_string_object_get_string(gtk_list_item_get_item(item)));
}

void rv_list_show_texts(gpointer list, const char *property, gboolean shrinks)
{
    g_autoptr(GtkListItemFactory) factory = gtk_signal_list_item_factory_new();
    g_signal_connect_swapped(factory, "setup", G_CALLBACK(set_up_label), GINT_TO_POINTER(shrinks));
    g_signal_connect(factory, "bind", G_CALLBACK(bind_label), NULL);
    g_object_set(list, property, factory, NULL);
}

void rv_drop_down_let_shrink(GtkDropDown *drop_down)
{
    rv_list_show_texts(drop_down, "factory", TRUE);
    rv_list_show_texts(drop_down, "list-factory", FALSE);
}

void rv_menu_add_file(GMenu *menu, const char *name, const char *action, const char *address)
{
    g_autoptr(GString) label = g_string_new(name);
    g_string_replace(label, "_", "__", 0);
    g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);
    g_menu_item_set_action_and_target(item, action, "s", address);
    g_menu_append_item(menu, item);
}

int rv_compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void rv_set_accessible_name(gpointer widget, const char *name)
{
    gtk_accessible_update_property(widget, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

void rv_toast(gpointer widget, const char *text)
{
    gtk_widget_activate_action(widget, "win.toast", "s", text);
}

typedef struct {
    GWeakRef widget;
    RvChosenFunc chosen;
} Question;

static void answer(GtkNativeDialog *dialog, int response, Question *question)
{
    g_autoptr(GObject) widget = g_weak_ref_get(&question->widget);
    g_autoptr(GFile) file =
        response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(GTK_FILE_CHOOSER(dialog)) : NULL;
    if (widget && file && g_file_peek_path(file))
        question->chosen(widget, g_file_peek_path(file));
    else if (widget && file)
        rv_toast(widget, _("Only local files can be used"));
    g_weak_ref_clear(&question->widget);
    g_free(question);
    g_object_unref(dialog);
}

static void answer_question(gpointer widget, const char *id, GObject *dialog)
{
    if (!g_str_equal(id, "close"))
        ((Question *)g_object_get_data(dialog, "question"))->chosen(widget, id);
}

void rv_ask(gpointer widget, const char *heading, const char *body, RvChosenFunc chosen, ...)
{
    AdwMessageDialog *dialog =
        ADW_MESSAGE_DIALOG(adw_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(widget)), heading, body));
    adw_message_dialog_add_response(dialog, "close", _("_Cancel"));
    va_list answers;
    va_start(answers, chosen);
    for (const char *id; (id = va_arg(answers, const char *));) {
        adw_message_dialog_add_response(dialog, id, va_arg(answers, const char *));
        adw_message_dialog_set_response_appearance(dialog, id,
                                                   g_str_equal(id, "discard") ? ADW_RESPONSE_DESTRUCTIVE
                                                   : g_str_equal(id, "save")  ? ADW_RESPONSE_SUGGESTED
                                                                              : ADW_RESPONSE_DEFAULT);
    }
    va_end(answers);
    adw_message_dialog_set_default_response(
        dialog, adw_message_dialog_has_response(dialog, "save") ? "save" : "close");
    g_object_set_data_full(G_OBJECT(dialog), "question",
                           g_memdup2(&(Question){.chosen = chosen}, sizeof(Question)), g_free);
    rv_follow(dialog, "response", answer_question, widget);
    gtk_window_present(GTK_WINDOW(dialog));
}

void rv_ask_what_white_means(gpointer widget, RvChosenFunc chosen)
{
    rv_ask(widget, _("Is White Far or Near?"),
           _("The maps do not say. Sensors and renderers mostly store distance, where white is far and black "
             "is unknown. Networks mostly store nearness."),
           chosen, "distance", _("White Is _Far"), "nearness", _("White Is _Near"), NULL);
}

static void show_dialog(gpointer dialog)
{
    gtk_native_dialog_show(dialog);
}

GtkFileChooser *rv_choose_file(gpointer widget, const char *title, GtkFileChooserAction action,
                               RvChosenFunc chosen)
{
    GtkFileChooserNative *dialog =
        gtk_file_chooser_native_new(title, GTK_WINDOW(gtk_widget_get_root(widget)), action, NULL, NULL);
    Question *question = g_new(Question, 1);
    g_weak_ref_init(&question->widget, widget);
    question->chosen = chosen;
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
    g_signal_connect(dialog, "response", G_CALLBACK(answer), question);
    g_idle_add_once(show_dialog, dialog);
    return GTK_FILE_CHOOSER(dialog);
}

void rv_suggest_name(GtkFileChooser *chooser, const char *source_path, const char *ending)
{
    g_autofree char *stem = rv_file_stem(source_path ? source_path : "sample");
    g_autofree char *shown = g_filename_display_name(stem);
    g_autofree char *name = g_strconcat(shown, ending, NULL);
    gtk_file_chooser_set_current_name(chooser, name);
    rv_suggest_folder(chooser, source_path);
}

void rv_suggest_folder(GtkFileChooser *chooser, const char *source_path)
{
    /* A lesson's scene lies among the caches, where nothing should be saved. */
    if (source_path && !g_str_has_prefix(source_path, g_get_user_cache_dir())) {
        g_autoptr(GFile) source = g_file_new_for_path(source_path);
        g_autoptr(GFile) folder = g_file_get_parent(source);
        gtk_file_chooser_set_current_folder(chooser, folder, NULL);
    }
}
