#include "rv-lesson-bar.h"

#include "rv-job.h"
#include "rv-lesson-score.h"
#include "rv-parameter-row.h"
#include "rv-questions.h"
#include "rv-saving.h"
#include "rv-scene-slider.h"
#include "rv-step-view.h"
#include "rv-widgets.h"

struct _RvLessonBar {
    GtkBox parent;
    GtkLabel *title, *place, *step_title, *question, *text, *score, *equation;
    GtkBox *sliders;
    GtkOrientable *heading, *columns;
    GtkScrolledWindow *page;
    GtkWidget *back, *next, *reveal, *spinner;
    RvViewer *viewer;
    RvCompareBar *compare_bar;
    RvViewState *view;
    RvDocument *document;
    GFile *file;
    RvLesson *lesson;
    int step, shown_step; /* The second is -1 until a scene has been taken. */
    RvLessonStep taken;   /* The step that the document holds, even once the lesson is closed. Else zeroed. */
    GCancellable *preparing;
    gboolean is_taking, is_revealed;
    gboolean is_restaging, has_moved; /* A scene's slider, since its rendering began. */
};

G_DEFINE_FINAL_TYPE(RvLessonBar, rv_lesson_bar, GTK_TYPE_BOX)

static guint moved_signal;

typedef struct {
    RvLessonStep step;
    RvWork *work;
} Scene;

static RvLessonStep *step_of(RvLessonBar *self)
{
    return &g_array_index(self->lesson->steps, RvLessonStep, self->step);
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
    g_signal_emit(self, moved_signal, 0);
}

/* The step's comparison and panel go with it. */
static void leave_lesson(RvLessonBar *self)
{
    close_lesson(self);
    rv_view_state_set_scene(self->view, rv_view_state_get_result(self->view), (RvLayerId){0}, NULL);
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
    for (char **name = rv_lesson_bar_is_revealed(self) ? step->sliders : NULL; name && *name; name++) {
        const RvParameter *number = rv_scene_number_find(*name);
        if (number && step->picture)
            continue;
        GtkWidget *row =
            number ? rv_scene_slider_new(number, &step->scene, restage, self)
                   : rv_parameter_row_new(self->document, rv_setting_find(rv_pipeline(), *name, NULL));
        gtk_box_append(self->sliders, row);
    }
    gtk_widget_set_visible(GTK_WIDGET(self->sliders),
                           gtk_widget_get_first_child(GTK_WIDGET(self->sliders)) != NULL);
}

/* NULL hides it. */
static void show_text(GtkLabel *label, const char *text)
{
    gtk_label_set_text(label, text ? _(text) : "");
    gtk_widget_set_visible(GTK_WIDGET(label), text != NULL);
}

static void show_words(RvLessonBar *self)
{
    const RvLessonStep *step = step_of(self);
    const RvStageClass *class = step->layer.stage->class;
    const gboolean is_revealed = rv_lesson_bar_is_revealed(self);
    gboolean is_presenting;
    g_object_get(self->view, "presenting", &is_presenting, NULL);
    g_autofree char *place = g_strdup_printf(_("%d of %u"), self->step + 1, self->lesson->steps->len);
    gtk_label_set_text(self->title, _(self->lesson->title));
    gtk_label_set_text(self->place, place);
    show_text(self->step_title, step->title);
    show_text(self->question, step->question);
    show_text(self->text, is_revealed ? step->text : NULL);
    gtk_widget_set_visible(self->reveal, !is_revealed);
    /* The inspector has the equation too. */
    const gboolean has_equation = is_revealed && !is_presenting && step->sliders && class->symbols;
    rv_show_equation(self->equation, has_equation ? class->equation : NULL, class->symbols);
    gtk_widget_set_sensitive(self->back, self->step > 0 || (is_revealed && step->question));
    gtk_widget_set_sensitive(self->next, self->step + 1 < (int)self->lesson->steps->len || !is_revealed);
}

static void show_view(RvLessonBar *self)
{
    const RvLessonStep *step = step_of(self);
    const gboolean is_revealed = rv_lesson_bar_is_revealed(self);
    rv_lesson_score_set_by_order(self->score, step->scores_order);
    gtk_widget_set_visible(GTK_WIDGET(self->score), is_revealed && step->shows_score);
    show_sliders(self);
    g_object_set(self->view, "teaching", TRUE, "editing", FALSE, "inspecting", is_revealed && !step->sliders,
                 NULL);
    rv_step_show(step, is_revealed, self->viewer, self->compare_bar);
    g_signal_emit(self, moved_signal, 0);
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
    if (!self->is_restaging)
        show_view(self);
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

gboolean rv_lesson_bar_is_revealed(RvLessonBar *self)
{
    return !self->lesson || self->is_revealed || !step_of(self)->question;
}

static void go_to(RvLessonBar *self, int step, gboolean is_revealed)
{
    const gboolean has_scene =
        step == self->step && step == self->shown_step && (!self->preparing || self->is_restaging);
    const gboolean awaits_scene = step == self->step && self->preparing;
    self->step = step;
    self->is_revealed = is_revealed;
    show_words(self);
    if (has_scene)
        show_view(self);
    else if (!awaits_scene)
        start_preparing(self, FALSE);
}

void rv_lesson_bar_step(RvLessonBar *self, int steps)
{
    if (!self->lesson)
        return;
    const gboolean is_forwards = steps > 0;
    if (step_of(self)->question && self->is_revealed != is_forwards)
        go_to(self, self->step, is_forwards);
    else if (self->step + steps >= 0 && self->step + steps < (int)self->lesson->steps->len)
        go_to(self, self->step + steps, !is_forwards);
}

const RvLesson *rv_lesson_bar_get_lesson(RvLessonBar *self, guint *index)
{
    *index = (guint)self->step;
    return self->lesson;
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

gboolean rv_lesson_bar_shows_pair(RvLessonBar *self)
{
    if (!self->lesson)
        return FALSE;
    const RvLessonStep *step = step_of(self);
    return step->beside.stage && !step->view.mode && !step->panel && step->sliders;
}

void rv_lesson_bar_set_wide(RvLessonBar *self, gboolean is_wide)
{
    const GtkOrientation orientation = is_wide ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL;
    gtk_orientable_set_orientation(self->heading, orientation);
    gtk_orientable_set_orientation(self->columns, orientation);
    gtk_widget_set_vexpand(GTK_WIDGET(self), !is_wide);
    gtk_widget_set_size_request(GTK_WIDGET(self->page), -1, is_wide ? 170 : -1);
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
    leave_lesson(self);
}

void rv_lesson_bar_bind(RvLessonBar *self, RvViewer *viewer, RvCompareBar *compare_bar)
{
    RvViewState *view = rv_viewer_get_state(viewer);
    self->viewer = viewer;
    self->compare_bar = compare_bar;
    self->view = view;
    self->document = rv_preview_get_document(rv_view_state_get_preview(view));
    rv_lesson_score_bind(self->score, rv_view_state_get_preview(view));
    rv_follow(self->document, "opened", leave_for_other_work, self);
}

void rv_lesson_bar_open(RvLessonBar *self, GFile *file, guint index)
{
    g_autoptr(GError) error = NULL;
    RvLesson *lesson = rv_lesson_load(file, &error);
    if (!lesson) {
        rv_show_error(self, error->message);
        return;
    }
    g_object_ref(file);
    close_lesson(self);
    self->file = file;
    self->lesson = lesson;
    self->shown_step = -1;
    gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
    go_to(self, (int)MIN(index, lesson->steps->len - 1), FALSE);
}

gboolean rv_lesson_bar_is_busy(RvLessonBar *self)
{
    return self->preparing != NULL;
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
    gtk_widget_class_bind_template_child(widget, RvLessonBar, step_title);
    gtk_widget_class_bind_template_child(widget, RvLessonBar, question);
    gtk_widget_class_bind_template_child(widget, RvLessonBar, reveal);
    gtk_widget_class_bind_template_child(widget, RvLessonBar, text);
    gtk_widget_class_bind_template_child(widget, RvLessonBar, score);
    gtk_widget_class_bind_template_child(widget, RvLessonBar, place);
    gtk_widget_class_bind_template_child(widget, RvLessonBar, equation);
    gtk_widget_class_bind_template_child(widget, RvLessonBar, sliders);
    gtk_widget_class_bind_template_child(widget, RvLessonBar, heading);
    gtk_widget_class_bind_template_child(widget, RvLessonBar, columns);
    gtk_widget_class_bind_template_child(widget, RvLessonBar, page);
    gtk_widget_class_bind_template_child(widget, RvLessonBar, back);
    gtk_widget_class_bind_template_child(widget, RvLessonBar, next);
    gtk_widget_class_bind_template_child(widget, RvLessonBar, spinner);
    gtk_widget_class_bind_template_callback(widget, leave_lesson);
    moved_signal = rv_signal_new(class, "moved", FALSE);
}

static void rv_lesson_bar_init(RvLessonBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
