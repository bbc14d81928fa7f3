#include "rv-lesson-bar.h"

#include "rv-dock.h"
#include "rv-job.h"
#include "rv-lesson-score.h"
#include "rv-lesson.h"
#include "rv-output-file.h"
#include "rv-parameter-row.h"
#include "rv-questions.h"
#include "rv-saving.h"
#include "rv-scene-slider.h"
#include "rv-widgets.h"

#define SHIPPED "/org/relievo/Relievo/lessons/"

struct _RvLessonBar {
    GtkBox parent;
    GtkLabel *title, *place, *text, *score, *equation;
    GtkBox *sliders;
    GtkScrolledWindow *page;
    GtkWidget *back, *next, *spinner;
    RvViewState *view;
    RvDocument *document;
    GFile *file;
    RvLesson *lesson;
    int step, shown_step; /* The second is -1 until a scene has been taken. */
    RvLessonStep taken;   /* The step that the document holds, even once the lesson is closed. Else zeroed. */
    GCancellable *preparing;
    gboolean is_taking;
    gboolean is_restaging, has_moved; /* A scene's slider, since its rendering began. */
};

G_DEFINE_FINAL_TYPE(RvLessonBar, rv_lesson_bar, GTK_TYPE_BOX)

typedef struct {
    RvLessonStep step;
    RvWork *work;
} Scene;

static RvLessonStep *step_of(RvLessonBar *self)
{
    return &g_array_index(self->lesson->steps, RvLessonStep, self->step);
}

RvLesson *rv_lesson_load(GFile *file, GError **error)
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
        g_autoptr(RvLesson) lesson = rv_lesson_load(file, NULL);
        rv_menu_add_file(menu, _(lesson->title), "win.open-address", address);
    }
}

static gboolean prepare(gpointer data, const RvProgress *progress, GError **error)
{
    Scene *scene = data;
    RvProject *project = rv_lesson_step_prepare(&scene->step, progress, error);
    scene->work = project ? rv_work_read_scene(project, error) : NULL;
    return scene->work != NULL;
}

static void free_scene(gpointer data)
{
    Scene *scene = data;
    rv_lesson_step_clear(&scene->step);
    g_clear_pointer(&scene->work, rv_work_unref);
    g_free(scene);
}

static void stop_preparing(RvLessonBar *self)
{
    g_cancellable_cancel(self->preparing);
    g_clear_object(&self->preparing);
}

static void forget_taken_step(RvLessonBar *self)
{
    rv_lesson_step_clear(&self->taken);
    self->taken = (RvLessonStep){0};
}

static void forget_lesson(RvLessonBar *self)
{
    stop_preparing(self);
    g_clear_pointer(&self->lesson, rv_lesson_free);
    g_clear_object(&self->file);
}

static void close_lesson(RvLessonBar *self)
{
    if (!self->lesson)
        return;
    rv_box_clear(self->sliders);
    forget_lesson(self);
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
    g_object_set(self->view, "teaching", FALSE, NULL);
}

static void start_preparing(RvLessonBar *self, gboolean is_restaging);

/* While a slider is dragged, each rendering runs to its end and is shown. */
static void restage(gpointer bar)
{
    RvLessonBar *self = bar;
    self->has_moved = self->preparing != NULL;
    if (!self->has_moved)
        start_preparing(self, TRUE);
}

static void show_sliders(RvLessonBar *self)
{
    RvLessonStep *step = step_of(self);
    rv_box_clear(self->sliders);
    for (char **name = step->sliders; name && *name; name++) {
        const RvParameter *number = rv_scene_number_find(*name);
        if (number && step->picture)
            continue;
        GtkWidget *row =
            number ? rv_scene_slider_new(number, &step->scene, restage, self)
                   : rv_parameter_row_new(self->document, rv_setting_find(rv_pipeline(), *name, NULL));
        gtk_widget_set_hexpand(row, TRUE);
        gtk_box_append(self->sliders, row);
    }
}

static void show_words(RvLessonBar *self)
{
    g_autofree char *place = g_strdup_printf(_("%d of %u"), self->step + 1, self->lesson->steps->len);
    const gboolean is_column =
        gtk_orientable_get_orientation(GTK_ORIENTABLE(self)) == GTK_ORIENTATION_VERTICAL;
    gtk_label_set_text(self->title, _(self->lesson->title));
    gtk_label_set_text(self->place, place);
    gtk_label_set_text(self->text, _(step_of(self)->text));
    rv_show_equation(self->equation, is_column && step_of(self)->sliders
                                         ? step_of(self)->layer.stage->class->equation
                                         : NULL);
    gtk_widget_set_sensitive(self->back, self->step > 0);
    gtk_widget_set_sensitive(self->next, self->step + 1 < (int)self->lesson->steps->len);
}

/* A scene that is ready, and waits for the question about unsaved work. */
typedef struct {
    RvLessonBar *bar;
    RvWork *work;
    GCancellable *preparing; /* It is cancelled if the bar has moved on. */
} Arrival;

static void take_scene(gpointer data)
{
    const Arrival *arrival = data;
    RvLessonBar *self = arrival->bar;
    if (g_cancellable_is_cancelled(arrival->preparing))
        return;
    const RvLessonStep *step = step_of(self);
    self->shown_step = self->step;
    self->is_taking = TRUE;
    rv_document_take_work(self->document, arrival->work);
    self->is_taking = FALSE;
    forget_taken_step(self);
    rv_lesson_step_copy(&self->taken, step);
    if (self->is_restaging)
        return;
    gtk_widget_set_visible(GTK_WIDGET(self->score), step->shows_score);
    show_sliders(self);
    g_object_set(self->view, "teaching", TRUE, "editing", FALSE, "inspecting", step->sliders == NULL, NULL);
    rv_view_state_set_scene(self->view, step->layer, step->beside, step->panel);
}

/* If the scene has not been taken, the words go back to the one that is shown. */
static void end_step(RvLessonBar *self)
{
    g_clear_object(&self->preparing);
    self->step = self->shown_step;
    if (self->step < 0) {
        close_lesson(self);
        return;
    }
    show_words(self);
    if (self->has_moved)
        restage(self);
}

static void free_arrival(gpointer data)
{
    Arrival *arrival = data;
    if (!g_cancellable_is_cancelled(arrival->preparing))
        end_step(arrival->bar);
    g_object_unref(arrival->preparing);
    rv_work_unref(arrival->work);
    g_free(arrival);
}

static void receive_scene(gpointer bar, gpointer data, const GError *error)
{
    RvLessonBar *self = bar;
    const Scene *scene = data;
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return;
    gtk_widget_set_visible(self->spinner, FALSE);
    if (error) {
        rv_show_error(self, error->message);
        end_step(self);
        return;
    }
    const Arrival arrival = {self, rv_work_ref(scene->work), g_object_ref(self->preparing)};
    rv_when_saved(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self))), self->document,
                  (RvSequel){take_scene, g_memdup2(&arrival, sizeof arrival), free_arrival});
}

static void start_preparing(RvLessonBar *self, gboolean is_restaging)
{
    static const RvJob job = {.run = prepare, .finished = receive_scene, .free_data = free_scene};
    gtk_widget_set_visible(self->spinner, TRUE);
    stop_preparing(self);
    self->preparing = g_cancellable_new();
    self->is_restaging = is_restaging;
    self->has_moved = FALSE;
    /* A scene that is only restaged keeps what the other sliders have set. */
    RvLessonStep step = *step_of(self);
    step.settings = is_restaging ? (RvSettings *)rv_document_get_settings(self->document) : step.settings;
    step.method = is_restaging ? rv_document_get_method(self->document) : step.method;
    Scene *scene = g_new0(Scene, 1);
    rv_lesson_step_copy(&scene->step, &step);
    rv_job_start(&job, self, scene, self->preparing);
}

void rv_lesson_bar_step(RvLessonBar *self, int steps)
{
    if (!self->lesson || self->step + steps < 0 || self->step + steps >= (int)self->lesson->steps->len)
        return;
    self->step += steps;
    show_words(self);
    start_preparing(self, FALSE);
}

GFile *rv_lesson_bar_get_file(RvLessonBar *self)
{
    return self->file;
}

const RvLessonStep *rv_lesson_bar_get_step(RvLessonBar *self)
{
    return self->taken.settings ? &self->taken : NULL;
}

char *rv_lesson_bar_suggest_name(RvLessonBar *self)
{
    const char *path = g_file_peek_path(self->file);
    return path ? g_strdup(path) : g_strconcat(_(self->lesson->title), "." RV_LESSON_ENDING, NULL);
}

void rv_lesson_bar_set_wide(RvLessonBar *self, gboolean is_wide)
{
    gtk_orientable_set_orientation(GTK_ORIENTABLE(self->sliders),
                                   is_wide ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL);
    gtk_orientable_set_orientation(GTK_ORIENTABLE(self),
                                   is_wide ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL);
    gtk_widget_set_visible(gtk_widget_get_parent(GTK_WIDGET(self->title)), !is_wide);
    gtk_widget_set_vexpand(GTK_WIDGET(self), !is_wide);
    gtk_widget_set_size_request(GTK_WIDGET(self->page), -1, is_wide ? 176 : -1);
    if (self->lesson)
        show_words(self);
}

/* Otherwise the next step would replace work that has been opened since. */
static void leave_for_other_work(RvLessonBar *self)
{
    forget_taken_step(self);
    if (self->is_taking || !self->lesson)
        return;
    g_autofree char *text = g_strdup_printf(_("The lesson “%s” has been closed"), _(self->lesson->title));
    rv_toast(self, text);
    close_lesson(self);
    rv_view_state_set_scene(self->view, rv_layers()->stereo, (RvLayerId){0}, NULL);
}

void rv_lesson_bar_bind(RvLessonBar *self, RvViewState *view)
{
    self->view = view;
    self->document = rv_preview_get_document(rv_view_state_get_preview(view));
    rv_lesson_score_bind(self->score, rv_view_state_get_preview(view));
    rv_follow(self->document, "opened", leave_for_other_work, self);
}

void rv_lesson_bar_open(RvLessonBar *self, GFile *file)
{
    g_autoptr(GError) error = NULL;
    RvLesson *lesson = rv_lesson_load(file, &error);
    if (!lesson) {
        rv_show_error(self, error->message);
        return;
    }
    close_lesson(self);
    self->file = g_object_ref(file);
    self->lesson = lesson;
    self->step = 0;
    self->shown_step = -1;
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
        rv_show_error(bar, error->message);
}

static void save_copy(RvLessonBar *self)
{
    g_autofree char *name = rv_lesson_bar_suggest_name(self);
    const RvNaming naming = {.title = _("Save a Copy to Edit"), .beside = name, .endings = RV_LESSON_ENDING};
    rv_choose_name(self, &naming, RV_REPLY(write_copy, self));
}

static void dispose(GObject *object)
{
    forget_lesson(RV_LESSON_BAR(object));
    forget_taken_step(RV_LESSON_BAR(object));
    G_OBJECT_CLASS(rv_lesson_bar_parent_class)->dispose(object);
}

static void rv_lesson_bar_class_init(RvLessonBarClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_set_template_from_resource(widget, RV_UI("window/lesson-bar"));
    gtk_widget_class_bind_template_child(widget, RvLessonBar, title);
    gtk_widget_class_bind_template_child(widget, RvLessonBar, text);
    gtk_widget_class_bind_template_child(widget, RvLessonBar, score);
    gtk_widget_class_bind_template_child(widget, RvLessonBar, place);
    gtk_widget_class_bind_template_child(widget, RvLessonBar, equation);
    gtk_widget_class_bind_template_child(widget, RvLessonBar, sliders);
    gtk_widget_class_bind_template_child(widget, RvLessonBar, page);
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
