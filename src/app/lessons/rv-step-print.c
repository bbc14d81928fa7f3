#include "rv-step-print.h"

#include "rv-dock.h"
#include "rv-figure.h"
#include "rv-lesson-score.h"
#include "rv-other-views.h"
#include "rv-step-view.h"
#include "rv-view-figure.h"

enum {
    POLL_MS = 20,
    PICTURES_HEIGHT = 215,
    ANSWER_LINES = 3,
    LINE_GAP = 20,
    VIEWER_WIDTH = 700,
    VIEWER_HEIGHT = 400
};

static const double largest_pixels = 1e6;
/* A figure's own lettering is too large for a page. */
static const double figure_scale = 0.68;

typedef struct {
    const RvStepPrint *print;
    cairo_t *cairo;
    double height;
    GCancellable *cancellable;
    GError *error;
    GAsyncQueue *done;
    /* The main thread's own. */
    GtkWindow *window;
    RvViewer *viewer;
    RvViewState *state;
    RvPreview *preview;
    RvPanel *panel;
} Printing;

static gboolean is_revealed(const RvStepPrint *print)
{
    return print->has_answer || !print->step->question;
}

static void want_extras(const Printing *self)
{
    rv_preview_want(self->preview, rv_layers()->source);
    if (self->print->step->shows_score && is_revealed(self->print))
        rv_preview_want(self->preview, rv_layers()->errors);
}

static void note_failure(Printing *self, const RvDelivery *delivery)
{
    if (delivery->target.purpose == RV_FOR_CANVAS &&
        rv_layer_id_equal(delivery->target.id, rv_preview_get_layer(self->preview))) {
        g_clear_error(&self->error);
        self->error = delivery->layer ? NULL : g_error_copy(delivery->error);
    }
}

static void set_up(Printing *self)
{
    const RvLessonStep *step = self->print->step;
    g_autoptr(RvDocument) document = rv_document_new();
    self->preview = rv_preview_new(document);
    self->state = rv_view_state_new(self->preview);
    self->viewer = g_object_new(RV_TYPE_VIEWER, NULL);
    RvCompareBar *compare_bar = g_object_new(RV_TYPE_COMPARE_BAR, NULL);
    GtkBox *box = g_object_new(GTK_TYPE_BOX, NULL);
    self->window = g_object_new(GTK_TYPE_WINDOW, "child", box, NULL);
    gtk_box_append(box, GTK_WIDGET(self->viewer));
    gtk_box_append(box, GTK_WIDGET(compare_bar));
    rv_viewer_bind(self->viewer, self->state);
    rv_compare_bar_bind(compare_bar, self->viewer);
    rv_other_views_attach(self->viewer);
    if (step->panel && is_revealed(self->print)) {
        self->panel = rv_panel_new(rv_dock_find_kind(step->panel), self->viewer);
        self->panel->is_printed = TRUE;
        gtk_box_append(box, self->panel->widget);
    }
    g_signal_connect_swapped(self->preview, "planning", G_CALLBACK(want_extras), self);
    g_signal_connect_swapped(self->preview, "delivered", G_CALLBACK(note_failure), self);
    const RvExtent extent = self->print->work->source->extent;
    rv_preview_set_zoom(self->preview, sqrt(largest_pixels / extent.width / extent.height));
    g_object_set(self->state, "teaching", TRUE, NULL);
    /* Paper can neither move nor zoom. */
    RvLessonStep still = *step;
    still.view = RV_PLAIN_LESSON_VIEW;
    still.view.mode = step->view.mode;
    rv_step_show(&still, is_revealed(self->print), self->viewer, compare_bar);
    rv_document_take_work(document, self->print->work);
}

static void take_down(Printing *self)
{
    g_signal_handlers_disconnect_by_data(self->preview, self);
    rv_preview_close(self->preview);
    gtk_window_destroy(self->window);
    g_object_unref(self->state);
    g_object_unref(self->preview);
}

static void advance(Printing *self, double height)
{
    cairo_translate(self->cairo, 0, height);
    self->height += height;
}

/* @text may be NULL. */
static void add_words(Printing *self, const char *text, const char *font)
{
    if (text)
        advance(self, rv_figure_draw_words(self->cairo, text, font, self->print->width) - 3);
}

static void add_answer(Printing *self)
{
    const RvLessonStep *step = self->print->step;
    const RvStageClass *class = step->layer.stage->class;
    const RvResult *errors = rv_preview_get_kept_result(self->preview, rv_layers()->errors);
    g_autofree char *score =
        step->shows_score && errors ? rv_lesson_score_describe(errors, step->scores_order) : NULL;
    add_words(self, _(step->text), "Sans 7");
    add_words(self, score, "Sans Bold 7");
    if (class->symbols) {
        add_words(self, class->equation, "Serif 7");
        add_words(self, _(class->symbols), "Sans 6");
    }
}

static void add_lines(Printing *self)
{
    rv_paint_use_ink(self->cairo, NULL, 0.4);
    for (int line = 0; line < ANSWER_LINES; line++) {
        advance(self, LINE_GAP);
        cairo_rectangle(self->cairo, 0, -LINE_GAP / 2.0, self->print->width, 0.4);
        cairo_fill(self->cairo);
    }
}

/* The question is about the plain picture, so that comes first unless it is among the answer's panes. */
static void add_plain_picture(const Printing *self, RvArrangement *panes)
{
    const RvLessonStep *step = self->print->step;
    const RvLayerId source = rv_layers()->source;
    const gboolean is_there =
        rv_layer_id_equal(step->layer, source) || rv_layer_id_equal(step->beside, source);
    if (!step->question || !self->print->has_answer || is_there || panes->count > 2 ||
        !panes->lies_over_photo)
        return;
    memmove(panes->panes + 1, panes->panes, panes->count * sizeof(RvPane));
    panes->panes[0] = (RvPane){rv_preview_get_kept(self->preview, source), rv_layer_id_output(source)};
    panes->columns = ++panes->count;
}

static void draw(Printing *self)
{
    const RvLessonStep *step = self->print->step;
    GtkWidget *canvas = GTK_WIDGET(rv_viewer_get_canvas(self->viewer));
    g_autofree char *title =
        g_strdup_printf("%u.  %s", self->print->number, step->title ? _(step->title) : "");
    add_words(self, title, "Sans Bold 9");
    add_words(self, step->question ? _(step->question) : NULL, "Sans Italic 7");
    if (is_revealed(self->print))
        add_answer(self);
    /* A panel's marks are placed by the canvas's size. */
    gtk_widget_measure(canvas, GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL, NULL);
    gtk_widget_allocate(canvas, VIEWER_WIDTH, VIEWER_HEIGHT, -1, NULL);
    RvArrangement panes = *rv_canvas_get_arrangement(RV_CANVAS(canvas));
    add_plain_picture(self, &panes);
    cairo_save(self->cairo);
    cairo_scale(self->cairo, figure_scale, figure_scale);
    const double height = rv_draw_view_figure(
        self->cairo, &panes, self->panel, self->print->width / figure_scale, PICTURES_HEIGHT / figure_scale);
    cairo_restore(self->cairo);
    advance(self, figure_scale * height);
    if (!is_revealed(self->print))
        add_lines(self);
}

static gboolean draw_when_ready(gpointer data)
{
    Printing *self = data;
    if (!self->window)
        set_up(self);
    const gboolean is_cancelled = g_cancellable_is_cancelled(self->cancellable);
    if (!is_cancelled && !rv_preview_is_settled(self->preview))
        return G_SOURCE_CONTINUE;
    if (!is_cancelled && !self->error)
        draw(self);
    take_down(self);
    g_autoptr(GAsyncQueue) done = g_async_queue_ref(self->done);
    g_async_queue_push(done, self);
    return G_SOURCE_REMOVE;
}

gboolean rv_step_print(const RvStepPrint *print, cairo_t *cairo, double *height, GError **error)
{
    g_autoptr(GAsyncQueue) done = g_async_queue_new();
    Printing printing = {
        .print = print, .cairo = cairo, .cancellable = g_cancellable_get_current(), .done = done};
    g_timeout_add(POLL_MS, draw_when_ready, &printing);
    g_async_queue_pop(done);
    *height = printing.height;
    if (!printing.error)
        return rv_check_not_cancelled(error);
    g_propagate_error(error, printing.error);
    return FALSE;
}
