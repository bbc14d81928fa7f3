#include "rv-lesson-actions.h"

#include "rv-dock.h"
#include "rv-handout.h"
#include "rv-questions.h"

typedef struct {
    const RvLessonActions *actions;
    char *path;
    RvLessonStep step;  /* For adding a step. */
    gboolean is_sample; /* The step shows the sample, which has no file yet. */
    GFile *lesson;      /* For a handout. */
} Writing;

static void free_writing(gpointer data)
{
    Writing *writing = data;
    g_free(writing->path);
    rv_lesson_step_clear(&writing->step);
    g_clear_object(&writing->lesson);
    g_free(writing);
}

static RvDocument *document_of(const RvLessonActions *self)
{
    return rv_preview_get_document(rv_view_state_get_preview(self->view));
}

static void tell_of_file(gpointer window, gpointer data, const GError *error)
{
    g_autofree char *name = g_filename_display_basename(((const Writing *)data)->path);
    g_autofree char *text = g_strdup_printf(_("“%s” has been written"), name);
    if (!error)
        rv_toast(window, text);
}

static void start(const RvLessonActions *self, const RvJob *job, Writing *writing)
{
    if (rv_job_bar_is_busy(self->job_bar)) {
        rv_show_error(self->window, _("Wait until the present export has ended"));
        free_writing(writing);
        return;
    }
    rv_job_bar_start(self->job_bar, job, self->window, writing);
}

static gboolean append_step(gpointer data, const RvProgress *progress G_GNUC_UNUSED, GError **error)
{
    Writing *writing = data;
    return (!writing->is_sample || (writing->step.picture = rv_sample_ensure_file(error))) &&
           rv_lesson_append(writing->path, &writing->step, rv_dock_panel_names(), error);
}

static void take_view(const RvLessonActions *self, RvLessonStep *step)
{
    RvDocument *document = document_of(self);
    const RvLessonStep *shown = rv_lesson_bar_get_step(self->lesson_bar);
    const gboolean is_rendered = shown && !shown->picture;
    const char *panel = rv_view_state_get_panel(self->view);
    *step = (RvLessonStep){.scene = is_rendered ? shown->scene : (RvLessonScene){0},
                           .picture = is_rendered ? NULL : g_strdup(rv_document_get_source(document)->path),
                           .frame = is_rendered ? 0 : rv_document_get_frame(document),
                           .method = rv_document_get_method(document),
                           .settings = rv_settings_copy(rv_document_get_settings(document)),
                           .layer = rv_preview_get_layer(rv_view_state_get_preview(self->view)),
                           .beside = rv_view_state_is_comparing(self->view)
                                         ? rv_view_state_get_compared(self->view)
                                         : (RvLayerId){0},
                           .panel = g_strv_contains(rv_dock_panel_names(), panel) ? g_strdup(panel) : NULL,
                           .shows_score = shown && shown->shows_score,
                           .sliders = shown ? g_strdupv(shown->sliders) : NULL};
}

static void add_to_lesson(gpointer data, const char *path)
{
    static const RvJob job = {.run = append_step, .finished = tell_of_file, .free_data = free_writing};
    const Writing *asked = data;
    Writing *writing = g_memdup2(
        &(Writing){.actions = asked->actions, .path = g_strdup(path), .is_sample = asked->is_sample},
        sizeof(Writing));
    rv_lesson_step_copy(&writing->step, &asked->step);
    g_object_set_data_full(G_OBJECT(asked->actions->window), "written-lesson", g_strdup(path), g_free);
    start(asked->actions, &job, writing);
}

static void answer(AdwMessageDialog *dialog, const char *response, const RvLessonActions *self)
{
    if (g_str_equal(response, "cancel"))
        return;
    const char *text = gtk_editable_get_text(GTK_EDITABLE(adw_message_dialog_get_extra_child(dialog)));
    Writing *writing = g_memdup2(&(Writing){.actions = self}, sizeof(Writing));
    take_view(self, &writing->step);
    writing->is_sample = !rv_document_get_source(document_of(self))->path;
    writing->step.text =
        text[strspn(text, " \t")] ? g_strdup(text) : rv_layer_id_full_title(writing->step.layer);
    const RvNaming naming = {.title = _("A New Lesson, or One to Add To"),
                             .beside = writing->step.picture,
                             .endings = RV_LESSON_ENDING};
    if (g_str_equal(response, "choose")) {
        rv_choose_name(self->window, &naming, (RvReply){add_to_lesson, writing, free_writing});
        return;
    }
    g_autofree char *path = g_strdup(g_object_get_data(G_OBJECT(self->window), "written-lesson"));
    add_to_lesson(writing, path);
    free_writing(writing);
}

static void add_step(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    const RvLessonActions *self = data;
    rv_commit_typing(self->window);
    const char *path = g_object_get_data(G_OBJECT(self->window), "written-lesson");
    g_autofree char *name = path ? g_filename_display_basename(path) : NULL;
    g_autofree char *body = name ? g_strdup_printf(_("It becomes the last step of “%s”."), name) : NULL;
    AdwMessageDialog *dialog =
        ADW_MESSAGE_DIALOG(adw_message_dialog_new(self->window, _("Add This View as a Step"), body));
    GtkWidget *entry =
        g_object_new(GTK_TYPE_ENTRY, "name", "step-text", "placeholder-text",
                     _("What should the class notice?"), "activates-default", TRUE, "width-chars", 40, NULL);
    rv_set_accessible_name(entry, _("What should the class notice?"));
    adw_message_dialog_set_extra_child(dialog, entry);
    adw_message_dialog_add_responses(dialog, "cancel", _("_Cancel"), "choose", _("Choose a _Lesson…"),
                                     path ? "add" : NULL, _("_Add"), NULL);
    adw_message_dialog_set_default_response(dialog, path ? "add" : "choose");
    adw_message_dialog_set_close_response(dialog, "cancel");
    g_signal_connect(dialog, "response", G_CALLBACK(answer), data);
    gtk_window_present(GTK_WINDOW(dialog));
    gtk_widget_grab_focus(entry);
}

static gboolean print_lesson(gpointer data, const RvProgress *progress, GError **error)
{
    const Writing *writing = data;
    g_autoptr(RvLesson) lesson = rv_lesson_load(writing->lesson, error);
    return lesson && rv_handout_write(lesson, writing->path, progress, error);
}

static void write_handout(gpointer data, const char *path)
{
    static const RvJob job = {.run = print_lesson, .finished = tell_of_file, .free_data = free_writing};
    const RvLessonActions *self = data;
    GFile *lesson = rv_lesson_bar_get_file(self->lesson_bar);
    if (lesson)
        start(self, &job,
              g_memdup2(&(Writing){.actions = self, .path = g_strdup(path), .lesson = g_object_ref(lesson)},
                        sizeof(Writing)));
}

static void export_handout(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    const RvLessonActions *self = data;
    g_autofree char *name = rv_lesson_bar_suggest_name(self->lesson_bar);
    const RvNaming naming = {.title = _("Export a Handout"), .beside = name, .endings = "pdf"};
    rv_choose_name(self->window, &naming, RV_REPLY(write_handout, data));
}

void rv_lesson_actions_add(RvLessonActions *actions)
{
    static const GActionEntry entries[] = {{"add-step", add_step}, {"export-handout", export_handout}};
    GActionMap *map = G_ACTION_MAP(actions->window);
    g_action_map_add_action_entries(map, entries, G_N_ELEMENTS(entries), actions);
    rv_action_enable_with(map, "add-step", document_of(actions), "has-source");
    rv_action_enable_with(map, "export-handout", actions->view, "teaching");
}
