#include "rv-bench-view.h"

#include "rv-bench-chart.h"
#include "rv-bench-summary.h"
#include "rv-canvas-input.h"
#include "rv-job.h"
#include "rv-legend.h"
#include "rv-pane-marks.h"
#include "rv-score-plots.h"
#include "rv-widgets.h"

enum { LEGEND_WIDTH = 130, LEGEND_MARGIN = 5 };

struct _RvBenchView {
    GtkBox parent;
    GtkDropDown *rows, *rivals, *measures;
    GtkListView *list;
    GtkSingleSelection *selection;
    GtkStringList *lines;
    RvCanvas *canvas;
    GtkLabel *figures;
    GtkDrawingArea *table, *plots;
    RvBench *bench;
    GArray *order; /* The pairs, as the list has them. */
    gboolean is_listing;
    GCancellable *arranging;
};

G_DEFINE_FINAL_TYPE(RvBenchView, rv_bench_view, GTK_TYPE_BOX)

typedef struct {
    RvBench *bench;
    RvBenchChoice choice;
    RvArrangement arrangement;
} Arranging;

typedef struct {
    guint pair;
    double figure, badness;
} Place;

const RvBench *rv_bench_view_get_bench(RvBenchView *self)
{
    return self->bench;
}

gboolean rv_bench_view_get_choice(RvBenchView *self, RvBenchChoice *choice)
{
    const guint position = gtk_single_selection_get_selected(self->selection);
    *choice = (RvBenchChoice){.row = gtk_drop_down_get_selected(self->rows),
                              .rival = (int)gtk_drop_down_get_selected(self->rivals) - 1};
    if (choice->rival == (int)choice->row)
        choice->rival = -1;
    if (position >= self->order->len)
        return FALSE;
    choice->pair = g_array_index(self->order, Place, position).pair;
    return TRUE;
}

static gboolean arrange(gpointer data, const RvProgress *progress G_GNUC_UNUSED, GError **error)
{
    Arranging *job = data;
    g_autoptr(RvCache) cache = rv_cache_new(RV_BENCH_CACHE_BYTES);
    rv_pipeline_use_disk(cache);
    return rv_bench_arrange(job->bench, job->choice, &(RvEvaluator){.cache = cache}, &job->arrangement,
                            error);
}

static void free_arranging(gpointer data)
{
    Arranging *job = data;
    rv_arrangement_clear(&job->arrangement);
    rv_bench_unref(job->bench);
    g_free(job);
}

static char *describe_score(const RvScore *score)
{
    GString *text = g_string_new(NULL);
    for (int measure = 0; measure < RV_N_MEASURES; measure++) {
        const double figure = score->figures[measure];
        if (isnan(figure) || measure == RV_MEASURE_SECONDS || (measure == RV_MEASURE_MISSING && figure == 0))
            continue;
        g_autofree char *number = rv_format_figure(figure);
        g_autoptr(GString) item = g_string_new(NULL);
        g_string_printf(item, "%s: %s", _(rv_measures[measure].title), number);
        g_string_replace(item, " ", "\u00a0", 0);
        g_string_append_printf(text, "%s    ", item->str);
    }
    return g_string_free(text, FALSE);
}

static void show_nothing(RvBenchView *self, const char *reason)
{
    gtk_label_set_text(self->figures, reason);
    rv_canvas_arrange(self->canvas, &(RvArrangement){.count = 1, .columns = 1, .width = 1, .height = 1});
}

static void show_panes(gpointer view, gpointer data, const GError *error)
{
    RvBenchView *self = view;
    Arranging *job = data;
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return;
    if (error) {
        show_nothing(self, error->message);
        return;
    }
    g_autofree char *figures =
        describe_score(&rv_bench_score(rv_bench_row(job->bench, job->choice.row), job->choice.pair)->score);
    gtk_label_set_text(self->figures, figures);
    rv_canvas_arrange(self->canvas, &job->arrangement);
    job->arrangement.count = 0;
}

static void stop_arranging(RvBenchView *self)
{
    g_cancellable_cancel(self->arranging);
    g_clear_object(&self->arranging);
}

static void show_choice(RvBenchView *self)
{
    static const RvJob job = {.run = arrange, .finished = show_panes, .free_data = free_arranging};
    RvBenchChoice choice;
    if (self->is_listing || !self->bench)
        return;
    stop_arranging(self);
    if (!rv_bench_view_get_choice(self, &choice)) {
        show_nothing(self, _("No picture has been scored for this model"));
        return;
    }
    self->arranging = g_cancellable_new();
    Arranging *arranging = g_new0(Arranging, 1);
    arranging->bench = rv_bench_ref(self->bench);
    arranging->choice = choice;
    rv_job_start(&job, self, arranging, self->arranging);
}

static double badness_of(double figure, RvMeasure measure)
{
    return measure == RV_MEASURE_RATIO ? fabs(log(figure)) : fabs(figure - rv_measures[measure].best);
}

/* Those without the figure come last. */
static int compare_places(gconstpointer a, gconstpointer b)
{
    const double first = fmax(((const Place *)a)->badness, -INFINITY);
    const double second = fmax(((const Place *)b)->badness, -INFINITY);
    return (first < second) - (first > second);
}

/* Against a rival, the worst picture is the one that has lost the most. */
static void rank(RvBenchView *self, RvBenchChoice choice)
{
    const RvMeasure measure = gtk_drop_down_get_selected(self->measures);
    const RvBenchRow *row = rv_bench_row(self->bench, choice.row);
    g_array_set_size(self->order, 0);
    for (guint pair = 0; pair < self->bench->pairs->len; pair++) {
        const double figure = rv_bench_figure(row, pair, measure);
        Place place = {pair, figure, badness_of(figure, measure)};
        if (choice.rival >= 0) {
            const double other = rv_bench_figure(rv_bench_row(self->bench, choice.rival), pair, measure);
            place = (Place){pair, figure - other, place.badness - badness_of(other, measure)};
        }
        if (rv_bench_score(row, pair)->is_scored)
            g_array_append_val(self->order, place);
    }
    g_array_sort(self->order, compare_places);
}

/* The picture called @kept, which may be NULL, stays chosen. */
static void list_pictures(RvBenchView *self, const char *kept)
{
    RvBenchChoice choice;
    rv_bench_view_get_choice(self, &choice);
    rank(self, choice);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_null_terminated(self->order->len + 1, g_free, TRUE);
    guint position = 0;
    for (guint i = 0; i < self->order->len; i++) {
        const Place *place = &g_array_index(self->order, Place, i);
        g_autofree char *name = rv_pair_describe(self->bench->pairs->pdata[place->pair]);
        g_autofree char *figure = rv_format_figure(place->figure);
        g_ptr_array_add(
            lines,
            g_strdup_printf("%s%s   %s", choice.rival >= 0 && place->figure >= 0 ? "+" : "", figure, name));
        if (g_strcmp0(name, kept) == 0)
            position = i;
    }
    self->is_listing = TRUE;
    rv_string_list_update(self->lines, (const char *const *)lines->pdata);
    gtk_single_selection_set_selected(self->selection, position);
    self->is_listing = FALSE;
    rv_bench_view_step(self, 0);
    gtk_widget_queue_draw(GTK_WIDGET(self->table));
    gtk_widget_queue_draw(GTK_WIDGET(self->plots));
    show_choice(self);
}

static char *name_chosen(RvBenchView *self)
{
    RvBenchChoice choice;
    return rv_bench_view_get_choice(self, &choice) ? rv_pair_describe(self->bench->pairs->pdata[choice.pair])
                                                   : NULL;
}

static void rank_again(RvBenchView *self)
{
    if (self->bench && !self->is_listing)
        list_pictures(self, NULL);
}

static void list_rows(RvBenchView *self)
{
    g_autoptr(GtkStringList) rows = gtk_string_list_new(NULL);
    g_autoptr(GtkStringList) rivals = gtk_string_list_new((const char *[]){_("The truth alone"), NULL});
    for (guint i = 0; i < self->bench->rows->len; i++) {
        gtk_string_list_append(rows, rv_bench_row(self->bench, i)->predictor.name);
        gtk_string_list_append(rivals, rv_bench_row(self->bench, i)->predictor.name);
    }
    self->is_listing = TRUE;
    gtk_drop_down_set_model(self->rows, G_LIST_MODEL(rows));
    gtk_drop_down_set_model(self->rivals, G_LIST_MODEL(rivals));
    self->is_listing = FALSE;
    gtk_drawing_area_set_content_height(self->table, RV_SCORE_ROW * (int)(self->bench->rows->len + 1) + 4);
}

void rv_bench_view_show(RvBenchView *self, const RvBench *bench, gboolean is_update)
{
    g_autofree char *kept = is_update ? name_chosen(self) : NULL;
    g_clear_pointer(&self->bench, rv_bench_unref);
    self->bench = rv_bench_ref(bench);
    g_array_set_size(self->order, 0);
    if (!is_update)
        list_rows(self);
    list_pictures(self, kept);
}

void rv_bench_view_step(RvBenchView *self, int steps)
{
    if (self->order->len == 0)
        return;
    const guint position = rv_clamp_index((int)gtk_single_selection_get_selected(self->selection) + steps,
                                          (int)self->order->len);
    gtk_single_selection_set_selected(self->selection, position);
    gtk_widget_activate_action(GTK_WIDGET(self->list), "list.scroll-to-item", "u", position);
}

static void draw_scores(GtkDrawingArea *area, cairo_t *cairo, int width, int height, gpointer view)
{
    const RvBenchView *self = view;
    if (!self->bench)
        return;
    const graphene_rect_t room = GRAPHENE_RECT_INIT(0, 0, width, height);
    const guint chosen = gtk_drop_down_get_selected(self->rows);
    if (area == self->table)
        rv_bench_draw_table(self->bench, chosen, cairo, area, room);
    else
        rv_bench_draw_plots(self->bench, chosen, cairo, area, room);
}

/* Each pane has a range of its own, and so a legend. */
static void draw_legend(RvCanvas *canvas, cairo_t *cairo, int index)
{
    const RvPane *pane = &rv_canvas_get_arrangement(canvas)->panes[index];
    if (!pane->layer || pane->layer->picture)
        return;
    double left, top, right, bottom;
    cairo_clip_extents(cairo, &left, &top, &right, &bottom);
    cairo_save(cairo);
    cairo_translate(cairo, left + LEGEND_MARGIN, bottom - RV_LEGEND_HEIGHT);
    cairo_set_source_rgba(cairo, 0, 0, 0, 0.6);
    cairo_rectangle(cairo, -LEGEND_MARGIN, -2, LEGEND_WIDTH + 2 * LEGEND_MARGIN, RV_LEGEND_HEIGHT + 2);
    cairo_fill(cairo);
    rv_legend_draw(pane, cairo, canvas, LEGEND_WIDTH);
    cairo_restore(cairo);
}

static void unrealize(GtkWidget *widget)
{
    stop_arranging(RV_BENCH_VIEW(widget));
    GTK_WIDGET_CLASS(rv_bench_view_parent_class)->unrealize(widget);
}

static void finalize(GObject *object)
{
    RvBenchView *self = RV_BENCH_VIEW(object);
    stop_arranging(self);
    g_clear_pointer(&self->bench, rv_bench_unref);
    g_array_unref(self->order);
    G_OBJECT_CLASS(rv_bench_view_parent_class)->finalize(object);
}

static void rv_bench_view_class_init(RvBenchViewClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    widget->unrealize = unrealize;
    g_type_ensure(RV_TYPE_CANVAS);
    gtk_widget_class_set_template_from_resource(widget, RV_UI("bench/bench-view"));
    gtk_widget_class_bind_template_child(widget, RvBenchView, rows);
    gtk_widget_class_bind_template_child(widget, RvBenchView, rivals);
    gtk_widget_class_bind_template_child(widget, RvBenchView, measures);
    gtk_widget_class_bind_template_child(widget, RvBenchView, list);
    gtk_widget_class_bind_template_child(widget, RvBenchView, selection);
    gtk_widget_class_bind_template_child(widget, RvBenchView, lines);
    gtk_widget_class_bind_template_child(widget, RvBenchView, canvas);
    gtk_widget_class_bind_template_child(widget, RvBenchView, figures);
    gtk_widget_class_bind_template_child(widget, RvBenchView, table);
    gtk_widget_class_bind_template_child(widget, RvBenchView, plots);
    gtk_widget_class_bind_template_callback(widget, rank_again);
    gtk_widget_class_bind_template_callback(widget, show_choice);
}

static void rv_bench_view_init(RvBenchView *self)
{
    self->order = g_array_new(FALSE, FALSE, sizeof(Place));
    gtk_widget_init_template(GTK_WIDGET(self));
    for (int measure = 0; measure < RV_N_MEASURES; measure++)
        gtk_string_list_append(GTK_STRING_LIST(gtk_drop_down_get_model(self->measures)),
                               _(rv_measures[measure].title));
    rv_list_show_texts(self->list, "factory", TRUE);
    rv_drop_down_let_shrink(self->rows);
    rv_drop_down_let_shrink(self->rivals);
    gtk_drawing_area_set_draw_func(self->table, draw_scores, self, NULL);
    gtk_drawing_area_set_draw_func(self->plots, draw_scores, self, NULL);
    rv_canvas_input_attach(self->canvas);
    g_signal_connect(self->canvas, "draw-pane", G_CALLBACK(draw_legend), NULL);
    g_signal_connect(self->canvas, "draw-pane", G_CALLBACK(rv_pane_draw_marks), NULL);
}
