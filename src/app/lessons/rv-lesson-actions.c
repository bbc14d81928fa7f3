#include "rv-lesson-actions.h"

#include "rv-dock.h"
#include "rv-handout.h"
#include "rv-lesson-edit.h"
#include "rv-questions.h"
#include "rv-step-view.h"
#include "rv-step-words.h"

typedef struct {
    const RvLessonActions *actions;
    char *path;
    RvStepAction action;
    guint index;
    RvKey revision;
    RvLessonStep step;
    gboolean is_sample; /* The step shows the sample, which has no file yet. */
    GFile *lesson;      /* For a handout or a copy. */
    gboolean has_answers;
    int opens_at; /* The step at which the file is then opened, or -1. */
} Writing;

/* For the step that the lesson is at, if one is open. */
static Writing *new_writing(const RvLessonActions *self, RvStepAction action)
{
    GFile *file = rv_lesson_bar_get_file(self->lesson_bar);
    Writing *writing = g_new(Writing, 1);
    *writing = (Writing){
        .actions = self, .action = action, .lesson = file ? g_object_ref(file) : NULL, .opens_at = -1};
    const RvLesson *lesson = rv_lesson_bar_get_lesson(self->lesson_bar, &writing->index);
    writing->revision = lesson ? lesson->revision : 0;
    return writing;
}

/* For a reply, whose own data is freed when it has answered. */
static Writing *take_writing(Writing *asked, const char *path)
{
    Writing *writing = g_memdup2(asked, sizeof *asked);
    *asked = (Writing){0};
    writing->path = g_strdup(path);
    return writing;
}

static void free_writing(gpointer data)
{
    Writing *writing = data;
    g_free(writing->path);
    rv_lesson_step_clear(&writing->step);
    g_clear_object(&writing->lesson);
    g_free(writing);
}

static void finish(gpointer window, gpointer data, const GError *error)
{
    const Writing *writing = data;
    if (error)
        return;
    g_autofree char *name = g_filename_display_basename(writing->path);
    g_autofree char *text = g_strdup_printf(_("“%s” has been written"), name);
    g_autoptr(GFile) file = g_file_new_for_path(writing->path);
    rv_toast(window, text);
    if (writing->opens_at >= 0)
        rv_lesson_bar_open(writing->actions->lesson_bar, file, (guint)writing->opens_at);
}

/* Takes @writing. */
static void start(const RvJob *job, Writing *writing)
{
    const RvLessonActions *self = writing->actions;
    if (rv_job_bar_is_busy(self->job_bar)) {
        rv_show_error(self->window, _("Wait until the present export has ended"));
        free_writing(writing);
        return;
    }
    rv_job_bar_start(self->job_bar, job, self->window, writing);
}

static gboolean edit_lesson(gpointer data, const RvProgress *progress G_GNUC_UNUSED, GError **error)
{
    Writing *writing = data;
    if (writing->is_sample && !(writing->step.picture = rv_sample_ensure_file(error)))
        return FALSE;
    return rv_lesson_edit(writing->path,
                          &(RvStepEdit){writing->action, writing->index, &writing->step, writing->revision},
                          rv_dock_panel_names(), error);
}

static const RvJob editing = {.run = edit_lesson, .finished = finish, .free_data = free_writing};

/* Changes the open lesson, and then shows the step that is @shift places on. */
static void edit_open_lesson(Writing *asked, int shift)
{
    Writing *writing = take_writing(asked, g_file_peek_path(asked->lesson));
    writing->opens_at = (int)writing->index + shift;
    start(&editing, writing);
}

/* The step opens with the inspector only if that is open now. */
static char **copy_sliders(const RvLessonActions *self, const RvLessonStep *shown)
{
    gboolean is_inspecting;
    g_object_get(rv_viewer_get_state(self->viewer), "inspecting", &is_inspecting, NULL);
    if (shown && shown->sliders)
        return g_strdupv(shown->sliders);
    return is_inspecting ? NULL : g_new0(char *, 1);
}

/* All but its words. */
static void take_view(Writing *writing)
{
    const RvLessonActions *self = writing->actions;
    RvDocument *document = rv_viewer_get_document(self->viewer);
    const RvLessonStep *shown = rv_lesson_bar_get_step(self->lesson_bar);
    const gboolean is_rendered = shown && !shown->picture;
    rv_commit_typing(self->window);
    writing->is_sample = !rv_document_get_source(document)->path;
    writing->step =
        (RvLessonStep){.scene = is_rendered ? shown->scene : (RvLessonScene){0},
                       .picture = is_rendered ? NULL : g_strdup(rv_document_get_source(document)->path),
                       .holds = rv_document_get_source(document)->options.holds,
                       .frame = is_rendered ? 0 : rv_document_get_frame(document),
                       .method = rv_document_get_method(document),
                       .settings = rv_settings_copy(rv_document_get_settings(document)),
                       .shows_score = shown && shown->shows_score,
                       .scores_order = shown && shown->scores_order,
                       .sliders = copy_sliders(self, shown)};
    rv_step_take_view(&writing->step, self->viewer, self->compare_bar);
}

static void append_to(gpointer asked, const char *path)
{
    Writing *writing = take_writing(asked, path);
    g_autoptr(GFile) file = g_file_new_for_path(path);
    if (writing->lesson && g_file_equal(writing->lesson, file))
        writing->opens_at = RV_MOST_STEPS;
    g_object_set_data_full(G_OBJECT(writing->actions->window), "written-lesson", g_strdup(path), g_free);
    start(&editing, writing);
}

/* The user's own lesson that is open, or else the one that was last added to, or NULL. */
static const char *find_usual_lesson(const RvLessonActions *self)
{
    GFile *file = rv_lesson_bar_get_file(self->lesson_bar);
    return file && g_file_peek_path(file) ? g_file_peek_path(file)
                                          : g_object_get_data(G_OBJECT(self->window), "written-lesson");
}

static void take_words(AdwMessageDialog *dialog, const char *response)
{
    Writing *asked = g_object_get_data(G_OBJECT(dialog), "writing");
    if (g_str_equal(response, "cancel") || !asked->actions)
        return;
    const RvLessonActions *self = asked->actions;
    rv_step_words_read(dialog, &asked->step);
    if (g_str_equal(response, "save")) {
        edit_open_lesson(asked, 0);
    } else if (g_str_equal(response, "add") && find_usual_lesson(self)) {
        g_autofree char *path = g_strdup(find_usual_lesson(self));
        append_to(asked, path);
    } else {
        const RvNaming naming = {.title = _("A New Lesson, or One to Add To"),
                                 .beside = asked->step.picture,
                                 .endings = RV_LESSON_ENDING};
        rv_choose_name(self->window, &naming, (RvReply){append_to, take_writing(asked, NULL), free_writing});
    }
}

static void ask_for_words(AdwMessageDialog *dialog, Writing *writing)
{
    g_object_set_data_full(G_OBJECT(dialog), "writing", writing, free_writing);
    g_signal_connect(dialog, "response", G_CALLBACK(take_words), NULL);
    gtk_window_present(GTK_WINDOW(dialog));
}

static void add_step(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    const RvLessonActions *self = data;
    Writing *writing = new_writing(self, RV_STEP_APPEND);
    take_view(writing);
    const char *path = find_usual_lesson(self);
    g_autofree char *name = path ? g_filename_display_basename(path) : NULL;
    g_autofree char *body = name ? g_strdup_printf(_("It becomes the last step of “%s”."), name) : NULL;
    AdwMessageDialog *dialog = rv_step_words_new(self->window, _("Add This View as a Step"), body, NULL);
    adw_message_dialog_add_responses(dialog, "choose", _("Choose a _Lesson…"), path ? "add" : NULL, _("_Add"),
                                     NULL);
    adw_message_dialog_set_default_response(dialog, path ? "add" : "choose");
    ask_for_words(dialog, writing);
}

static const RvLessonStep *present_step(const RvLessonActions *self)
{
    guint index;
    const RvLesson *lesson = rv_lesson_bar_get_lesson(self->lesson_bar, &index);
    return &g_array_index(lesson->steps, RvLessonStep, index);
}

static void reword_step(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    const RvLessonActions *self = data;
    Writing *writing = new_writing(self, RV_STEP_REWORD);
    rv_lesson_step_copy(&writing->step, present_step(self));
    AdwMessageDialog *dialog = rv_step_words_new(self->window, _("The Step's Text"), NULL, &writing->step);
    adw_message_dialog_add_response(dialog, "save", _("_Save"));
    adw_message_dialog_set_default_response(dialog, "save");
    ask_for_words(dialog, writing);
}

static void replace_step(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    const RvLessonActions *self = data;
    /* The view is still that of the step before. */
    if (rv_lesson_bar_is_busy(self->lesson_bar)) {
        rv_show_error(self->window, _("Wait until the step is shown"));
        return;
    }
    const RvLessonStep *step = present_step(self);
    Writing *writing = new_writing(self, RV_STEP_REPLACE);
    take_view(writing);
    writing->step.title = g_strdup(step->title);
    writing->step.question = g_strdup(step->question);
    writing->step.text = g_strdup(step->text);
    edit_open_lesson(writing, 0);
    free_writing(writing);
}

static void move_step(GSimpleAction *action, GVariant *value G_GNUC_UNUSED, gpointer self)
{
    const gboolean is_later = g_str_equal(g_action_get_name(G_ACTION(action)), "step-later");
    Writing *writing = new_writing(self, is_later ? RV_STEP_MOVE_LATER : RV_STEP_MOVE_EARLIER);
    edit_open_lesson(writing, is_later ? 1 : -1);
    free_writing(writing);
}

static void confirm_deleting(gpointer writing, const char *answer G_GNUC_UNUSED)
{
    edit_open_lesson(writing, 0);
}

static void delete_step(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    const RvLessonActions *self = data;
    rv_ask(self->window, _("Delete This Step?"),
           _("It is removed from the lesson's file. This cannot be undone."),
           (RvReply){confirm_deleting, new_writing(self, RV_STEP_DELETE), free_writing}, "discard",
           _("_Delete"), NULL);
}

static gboolean copy_lesson(gpointer data, const RvProgress *progress G_GNUC_UNUSED, GError **error)
{
    const Writing *writing = data;
    g_autoptr(RvLesson) lesson = rv_lesson_load(writing->lesson, error);
    g_autoptr(GFile) copy = g_file_new_for_path(writing->path);
    /* A file is its own copy already, and has its comments. */
    return lesson && (g_file_equal(copy, writing->lesson) || rv_lesson_write(lesson, writing->path, error));
}

static void write_copy(gpointer asked, const char *path)
{
    static const RvJob job = {.run = copy_lesson, .finished = finish, .free_data = free_writing};
    Writing *writing = take_writing(asked, path);
    writing->opens_at = (int)writing->index;
    start(&job, writing);
}

static void save_copy(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    const RvLessonActions *self = data;
    g_autofree char *name = rv_lesson_bar_suggest_name(self->lesson_bar);
    const RvNaming naming = {.title = _("Save a Copy to Edit"), .beside = name, .endings = RV_LESSON_ENDING};
    rv_choose_name(self->window, &naming, (RvReply){write_copy, new_writing(self, 0), free_writing});
}

static gboolean print_lesson(gpointer data, const RvProgress *progress, GError **error)
{
    const Writing *writing = data;
    g_autoptr(RvLesson) lesson = rv_lesson_load(writing->lesson, error);
    return lesson && rv_handout_write(lesson, writing->has_answers, writing->path, progress, error);
}

static void write_handout(gpointer asked, const char *path)
{
    static const RvJob job = {.run = print_lesson, .finished = finish, .free_data = free_writing};
    start(&job, take_writing(asked, path));
}

static void export_handout(GSimpleAction *action G_GNUC_UNUSED, GVariant *has_answers, gpointer data)
{
    const RvLessonActions *self = data;
    Writing *writing = new_writing(self, 0);
    writing->has_answers = g_variant_get_boolean(has_answers);
    g_autofree char *name = rv_lesson_bar_suggest_name(self->lesson_bar);
    const RvNaming naming = {.title = _("Export a Handout"),
                             .beside = name,
                             .suffix = writing->has_answers ? NULL : "_questions",
                             .endings = "pdf"};
    rv_choose_name(self->window, &naming, (RvReply){write_handout, writing, free_writing});
}

static void update_actions(const RvLessonActions *self)
{
    guint index;
    const RvLesson *lesson = rv_lesson_bar_get_lesson(self->lesson_bar, &index);
    const gboolean is_own = lesson && g_file_peek_path(rv_lesson_bar_get_file(self->lesson_bar));
    const struct {
        const char *name;
        gboolean is_enabled;
    } actions[] = {{"export-handout", lesson != NULL},
                   {"copy-lesson", lesson != NULL},
                   {"reword-step", is_own},
                   {"replace-step", is_own && rv_lesson_bar_is_revealed(self->lesson_bar)},
                   {"step-earlier", is_own && index > 0},
                   {"step-later", is_own && index + 1 < lesson->steps->len},
                   {"delete-step", is_own && lesson->steps->len > 1}};
    for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
        g_simple_action_set_enabled(
            G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self->window), actions[i].name)),
            actions[i].is_enabled);
}

void rv_lesson_actions_add(RvLessonActions *actions)
{
    static const GActionEntry entries[] = {
        {"add-step", add_step},         {"reword-step", reword_step},
        {"replace-step", replace_step}, {"step-earlier", move_step},
        {"step-later", move_step},      {"delete-step", delete_step},
        {"copy-lesson", save_copy},     {"export-handout", export_handout, "b"}};
    GActionMap *map = G_ACTION_MAP(actions->window);
    g_action_map_add_action_entries(map, entries, G_N_ELEMENTS(entries), actions);
    rv_action_enable_with(map, "add-step", rv_viewer_get_document(actions->viewer), "has-source");
    g_signal_connect_swapped(actions->lesson_bar, "moved", G_CALLBACK(update_actions), actions);
    update_actions(actions);
}
