#include "rv-lesson-bar.h"

#include "rv-dock.h"
#include "rv-job.h"
#include "rv-lesson.h"
#include "rv-output-file.h"
#include "rv-view-actions.h"
#include "rv-widgets.h"

#define SHIPPED "/org/relievo/Relievo/lessons/"

struct _RvLessonBar {
    GtkBox parent;
    GtkLabel *title, *text;
    GtkWidget *back, *next, *spinner;
    GFile *file;
    RvLesson *lesson;
    int step;
    GCancellable *preparing;
};

G_DEFINE_FINAL_TYPE(RvLessonBar, rv_lesson_bar, GTK_TYPE_BOX)

typedef struct {
    RvLessonStep step; /* With its own settings, and no texts. */
    RvProject *project;
    RvSource *source;
} Scene;

static RvWindow *window_of(RvLessonBar *self)
{
    return RV_WINDOW(gtk_widget_get_root(GTK_WIDGET(self)));
}

static const RvLessonStep *step_of(RvLessonBar *self)
{
    return &g_array_index(self->lesson->steps, RvLessonStep, self->step);
}

static RvLesson *read_lesson(GFile *file, GError **error)
{
    if (g_file_peek_path(file))
        return rv_lesson_read(g_file_peek_path(file), rv_dock_panel_names(), error);
    g_autoptr(GBytes) bytes = g_file_load_bytes(file, NULL, NULL, error);
    return bytes ? rv_lesson_parse(bytes, rv_dock_panel_names(), error) : NULL;
}

void rv_lessons_list(GMenu *menu)
{
    g_auto(GStrv) names = g_resources_enumerate_children(SHIPPED, 0, NULL);
    qsort(names, g_strv_length(names), sizeof *names, rv_compare_texts);
    for (char **name = names; *name; name++) {
        g_autofree char *address = g_strconcat("resource://" SHIPPED, *name, NULL);
        g_autoptr(GFile) file = g_file_new_for_uri(address);
        g_autoptr(RvLesson) lesson = read_lesson(file, NULL);
        rv_menu_add_file(menu, _(lesson->title), "win.open-address", address);
    }
}

static gboolean prepare(gpointer data, const RvProgress *progress, GError **error)
{
    Scene *scene = data;
    return (scene->project = rv_lesson_step_prepare(&scene->step, progress, error)) &&
           (scene->source = rv_source_open(scene->project->source, error));
}

static void free_scene(gpointer data)
{
    Scene *scene = data;
    rv_settings_free(scene->step.settings);
    g_clear_pointer(&scene->project, rv_project_free);
    rv_source_unref(scene->source);
    g_free(scene);
}

static void stop_preparing(RvLessonBar *self)
{
    g_cancellable_cancel(self->preparing);
    g_clear_object(&self->preparing);
}

static void show_scene(gpointer bar, gpointer data, const GError *error)
{
    RvLessonBar *self = bar;
    const Scene *scene = data;
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return;
    g_clear_object(&self->preparing);
    gtk_widget_set_visible(self->spinner, FALSE);
    if (error) {
        rv_window_show_error(window_of(self), error->message);
        return;
    }
    const RvLessonStep *step = step_of(self);
    rv_document_show_scene(rv_window_get_document(window_of(self)), scene->project, scene->source);
    rv_view_actions_set_scene(window_of(self), step->layer, step->beside, step->panel);
}

void rv_lesson_bar_step(RvLessonBar *self, int steps)
{
    static const RvJob job = {.run = prepare, .finished = show_scene, .free_data = free_scene};
    if (!self->lesson || self->step + steps < 0 || self->step + steps >= (int)self->lesson->steps->len)
        return;
    self->step += steps;
    g_autofree char *title = g_strdup_printf(_("%s, step %d of %u"), _(self->lesson->title), self->step + 1,
                                             self->lesson->steps->len);
    gtk_label_set_text(self->title, title);
    gtk_label_set_text(self->text, _(step_of(self)->text));
    gtk_widget_set_sensitive(self->back, self->step > 0);
    gtk_widget_set_sensitive(self->next, self->step + 1 < (int)self->lesson->steps->len);
    gtk_widget_set_visible(self->spinner, TRUE);
    stop_preparing(self);
    self->preparing = g_cancellable_new();
    Scene *scene = g_memdup2(&(Scene){*step_of(self)}, sizeof(Scene));
    scene->step.settings = rv_settings_copy(step_of(self)->settings);
    rv_job_start(&job, self, scene, self->preparing);
}

static void close_lesson(RvLessonBar *self)
{
    stop_preparing(self);
    g_clear_pointer(&self->lesson, rv_lesson_free);
    g_clear_object(&self->file);
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
}

/* Otherwise the next step would replace work that has been opened since. */
static void leave_for_other_work(RvLessonBar *self, RvDocument *document)
{
    if (!rv_document_is_scene(document))
        close_lesson(self);
}

void rv_lesson_bar_open(RvLessonBar *self, GFile *file)
{
    g_autoptr(GError) error = NULL;
    RvLesson *lesson = read_lesson(file, &error);
    if (!lesson) {
        rv_window_show_error(window_of(self), error->message);
        return;
    }
    close_lesson(self);
    RvDocument *document = rv_window_get_document(window_of(self));
    g_signal_handlers_disconnect_by_data(document, self);
    rv_follow(document, "opened", leave_for_other_work, self);
    self->file = g_object_ref(file);
    self->lesson = lesson;
    self->step = 0;
    gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
    rv_lesson_bar_step(self, 0);
}

gboolean rv_lesson_bar_is_busy(RvLessonBar *self)
{
    return self->preparing != NULL;
}

static void write_copy(gpointer bar, const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = g_file_load_bytes(RV_LESSON_BAR(bar)->file, NULL, NULL, &error);
    if (!bytes || !rv_write_bytes(path, TRUE, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), &error))
        rv_window_show_error(window_of(bar), error->message);
}

static void save_copy(RvLessonBar *self)
{
    g_autofree char *name = g_file_get_basename(self->file);
    g_autofree char *shown = g_filename_display_name(name);
    gtk_file_chooser_set_current_name(
        rv_choose_file(self, _("Save a Copy to Edit"), GTK_FILE_CHOOSER_ACTION_SAVE, write_copy), shown);
}

static void dispose(GObject *object)
{
    close_lesson(RV_LESSON_BAR(object));
    G_OBJECT_CLASS(rv_lesson_bar_parent_class)->dispose(object);
}

static void rv_lesson_bar_class_init(RvLessonBarClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_set_template_from_resource(widget, RV_UI("lesson-bar"));
    gtk_widget_class_bind_template_child(widget, RvLessonBar, title);
    gtk_widget_class_bind_template_child(widget, RvLessonBar, text);
    gtk_widget_class_bind_template_child(widget, RvLessonBar, back);
    gtk_widget_class_bind_template_child(widget, RvLessonBar, next);
    gtk_widget_class_bind_template_child(widget, RvLessonBar, spinner);
    gtk_widget_class_bind_template_callback(widget, close_lesson);
    gtk_widget_class_bind_template_callback(widget, save_copy);
}

static void rv_lesson_bar_init(RvLessonBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
