#include "rv-questions.h"

#include "rv-output-file.h"
#include "rv-preferences.h"
#include "rv-source.h"
#include "rv-widgets.h"

typedef struct {
    GWeakRef widget;
    RvReply reply;
    char *title;
    char *beside;  /* NULL unless the folder is remembered. */
    GStrv endings; /* NULL unless a name is asked for. */
} Question;

static Question *new_question(gpointer widget, RvReply reply)
{
    Question *question = g_rc_box_new0(Question);
    g_weak_ref_init(&question->widget, widget);
    question->reply = reply;
    return question;
}

static void clear_question(gpointer data)
{
    Question *question = data;
    if (question->reply.free_data)
        question->reply.free_data(question->reply.data);
    g_weak_ref_clear(&question->widget);
    g_free(question->title);
    g_free(question->beside);
    g_strfreev(question->endings);
}

static void release_question(Question *question)
{
    g_rc_box_release_full(question, clear_question);
}

static GtkWindow *window_of(gpointer widget)
{
    return GTK_WINDOW(gtk_widget_get_root(widget));
}

static GtkWidget *living_widget(Question *question)
{
    g_autoptr(GtkWidget) widget = g_weak_ref_get(&question->widget);
    return widget && rv_is_in_living_window(widget) ? g_steal_pointer(&widget) : NULL;
}

static void take_button(AdwMessageDialog *dialog, const char *id, Question *question)
{
    g_autoptr(GtkWidget) widget = living_widget(question);
    g_rc_box_acquire(question);
    g_signal_handlers_disconnect_by_data(dialog, question);
    /* The answer may close the window, and GTK leaves a dialog that is still held pointing at it. */
    gtk_window_set_transient_for(GTK_WINDOW(dialog), NULL);
    if (widget && !g_str_equal(id, "close"))
        question->reply.answered(question->reply.data, id);
    release_question(question);
}

static void release_from_closure(gpointer question, GClosure *closure G_GNUC_UNUSED)
{
    release_question(question);
}

static AdwResponseAppearance appearance_of(const char *id)
{
    if (g_str_equal(id, "discard"))
        return ADW_RESPONSE_DESTRUCTIVE;
    return g_str_equal(id, "save") ? ADW_RESPONSE_SUGGESTED : ADW_RESPONSE_DEFAULT;
}

GtkWindow *rv_ask(gpointer widget, const char *heading, const char *body, RvReply reply, ...)
{
    g_autofree char *valid = g_utf8_make_valid(body, -1);
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(window_of(widget), heading, valid));
    adw_message_dialog_add_response(dialog, "close", _("_Cancel"));
    va_list answers;
    va_start(answers, reply);
    for (const char *id; (id = va_arg(answers, const char *));) {
        adw_message_dialog_add_response(dialog, id, va_arg(answers, const char *));
        adw_message_dialog_set_response_appearance(dialog, id, appearance_of(id));
    }
    va_end(answers);
    adw_message_dialog_set_default_response(
        dialog, adw_message_dialog_has_response(dialog, "save") ? "save" : "close");
    g_signal_connect_data(dialog, "response", G_CALLBACK(take_button), new_question(widget, reply),
                          release_from_closure, 0);
    gtk_window_present(GTK_WINDOW(dialog));
    return GTK_WINDOW(dialog);
}

void rv_ask_what_white_means(gpointer widget, RvReply reply)
{
    rv_ask(widget, _("Is White Far or Near?"),
           _("The maps do not say. Sensors and renderers mostly store distance, where white is far and black "
             "is unknown. Networks mostly store nearness."),
           reply, "distance", _("White Is _Far"), "nearness", _("White Is _Near"), NULL);
}

void rv_show_error(gpointer widget, const char *message)
{
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    GtkWidget *dialog = adw_message_dialog_new(window_of(widget), _("That Did Not Work"), valid);
    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
    gtk_window_present(GTK_WINDOW(dialog));
}

/* Lessons' scenes and a sandbox's granted files lie where nothing else should be saved. */
static gboolean is_in_own_folder(const char *path)
{
    g_autofree char *own = g_build_filename(g_get_user_data_dir(), "relievo", "/", NULL);
    g_autofree char *granted = g_build_filename(g_get_user_runtime_dir(), "doc", "/", NULL);
    return g_str_has_prefix(path, own) || g_str_has_prefix(path, granted);
}

void rv_suggest_folder(GtkFileChooser *chooser, const char *path)
{
    if (!path || !g_path_is_absolute(path) || is_in_own_folder(path))
        return;
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GFile) folder = g_file_get_parent(file);
    gtk_file_chooser_set_current_folder(chooser, folder, NULL);
}

static GtkFileChooser *show_chooser(GtkWidget *widget, const char *title, GtkFileChooserAction action,
                                    Question *question);

static void propose_name(GtkWidget *widget, const char *title, const char *beside, const char *stem,
                         Question *question)
{
    GtkFileChooser *chooser = show_chooser(widget, title, GTK_FILE_CHOOSER_ACTION_SAVE, question);
    g_autofree char *shown = g_filename_display_name(stem);
    g_autofree char *name = g_strconcat(shown, ".", question->endings[0], NULL);
    gtk_file_chooser_set_current_name(chooser, name);
    rv_suggest_folder(chooser, beside);
}

static gboolean has_allowed_ending(const Question *question, const char *path)
{
    for (char **ending = question->endings; ending && *ending; ending++)
        if (rv_has_ending(path, *ending))
            return TRUE;
    return question->endings == NULL;
}

static void remember_folder(const char *path, const char *beside)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *sources = g_path_get_dirname(beside);
    g_autofree char *address = g_filename_to_uri(folder, NULL, NULL);
    rv_remember("export-folder", !address || g_str_equal(folder, sources) ? "" : address);
}

/* A path in that folder, or NULL. */
static char *recall_folder(void)
{
    g_autofree char *address = rv_recall("export-folder");
    g_autofree char *folder = g_filename_from_uri(address, NULL, NULL);
    return folder && g_file_test(folder, G_FILE_TEST_IS_DIR) ? g_build_filename(folder, "file", NULL) : NULL;
}

static void take_path(GtkWidget *widget, const char *path, Question *question)
{
    if (!path) {
        rv_toast(widget, _("Only local files can be used"));
    } else if (has_allowed_ending(question, path)) {
        if (question->beside)
            remember_folder(path, question->beside);
        question->reply.answered(question->reply.data, path);
    } else {
        g_autofree char *name = g_path_get_basename(path);
        g_autofree char *title = g_strdup_printf(_("%s: the Name Needs an Ending"), question->title);
        propose_name(widget, title, path, name, g_rc_box_acquire(question));
    }
}

static void take_file(GtkNativeDialog *dialog, int response, Question *question)
{
    g_autoptr(GtkWidget) widget = living_widget(question);
    g_autoptr(GFile) file =
        response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(GTK_FILE_CHOOSER(dialog)) : NULL;
    if (widget && file)
        take_path(widget, g_file_peek_path(file), question);
    release_question(question);
    g_object_unref(dialog);
}

static void show_dialog(gpointer dialog)
{
    gtk_native_dialog_show(dialog);
}

static GtkFileChooser *show_chooser(GtkWidget *widget, const char *title, GtkFileChooserAction action,
                                    Question *question)
{
    GtkFileChooserNative *dialog = gtk_file_chooser_native_new(title, window_of(widget), action, NULL, NULL);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
    g_signal_connect(dialog, "response", G_CALLBACK(take_file), question);
    g_idle_add_once(show_dialog, dialog);
    return GTK_FILE_CHOOSER(dialog);
}

GtkFileChooser *rv_choose_file(gpointer widget, const char *title, GtkFileChooserAction action, RvReply reply)
{
    return show_chooser(widget, title, action, new_question(widget, reply));
}

void rv_choose_name(gpointer widget, const RvNaming *naming, RvReply reply)
{
    Question *question = new_question(widget, reply);
    question->title = g_strdup(naming->title);
    question->endings = g_strsplit(naming->endings, " ", -1);
    g_autofree char *stem = rv_source_stem(naming->beside ? naming->beside : "sample");
    g_autofree char *name = g_strconcat(stem, naming->suffix, NULL);
    g_autofree char *remembered = naming->is_export ? recall_folder() : NULL;
    if (naming->is_export)
        question->beside = g_strdup(naming->beside ? naming->beside : "");
    propose_name(widget, naming->title, remembered ? remembered : naming->beside, name, question);
}
