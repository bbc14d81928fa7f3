#include "rv-bench-window.h"

#include "rv-bench-chart.h"
#include "rv-bench-form.h"
#include "rv-bench-summary.h"
#include "rv-bench-view.h"
#include "rv-bench-visit.h"
#include "rv-job-bar.h"
#include "rv-questions.h"
#include "rv-widgets.h"

/* A training run writes many files in a row. */
enum { QUIET_MS = 600, MOST_NAMED_PROBLEMS = 3 };

struct _RvBenchWindow {
    AdwWindow parent;
    AdwWindowTitle *heading;
    GtkStack *pages;
    GtkWidget *back, *start, *result_buttons;
    RvBenchForm *form;
    RvBenchView *results;
    RvJobBar *job_bar;
    GtkWindow *owner;
    RvViewState *view;
    GHashTable *monitors; /* By folder. */
    guint quiet;          /* The wait after a change. */
};

G_DEFINE_FINAL_TYPE(RvBenchWindow, rv_bench_window, ADW_TYPE_WINDOW)

typedef struct {
    RvBench *bench, *earlier; /* The second may be NULL. */
} Scoring;

static RvDocument *document_of(RvBenchWindow *self)
{
    return rv_preview_get_document(rv_view_state_get_preview(self->view));
}

static void show_page(RvBenchWindow *self, gboolean shows_results)
{
    gtk_stack_set_visible_child(self->pages,
                                shows_results ? GTK_WIDGET(self->results) : GTK_WIDGET(self->form));
    gtk_widget_set_visible(self->back, shows_results);
    gtk_widget_set_visible(self->result_buttons, shows_results);
    gtk_widget_set_visible(self->start, !shows_results);
}

static void stop_watching(RvBenchWindow *self)
{
    g_clear_handle_id(&self->quiet, g_source_remove);
    g_hash_table_remove_all(self->monitors);
}

static void show_form(RvBenchWindow *self)
{
    stop_watching(self);
    adw_window_title_set_subtitle(self->heading, "");
    show_page(self, FALSE);
}

static gboolean score(gpointer data, const RvProgress *progress, GError **error)
{
    const Scoring *scoring = data;
    const RvSettings *settings =
        rv_bench_row(scoring->bench, scoring->bench->rows->len - 1)->predictor.settings;
    g_autoptr(RvCache) cache =
        rv_cache_new(settings ? rv_video_cache_budget(settings) : RV_BENCH_CACHE_BYTES);
    rv_pipeline_use_disk(cache);
    return rv_bench_run(scoring->bench, scoring->earlier,
                        &(RvEvaluator){.cache = cache, .progress = *progress}, error);
}

static void free_scoring(gpointer data)
{
    Scoring *scoring = data;
    rv_bench_unref(scoring->bench);
    g_clear_pointer(&scoring->earlier, rv_bench_unref);
    g_free(scoring);
}

static void tell_of_problems(RvBenchWindow *self, const RvBench *bench)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < MIN(bench->problems->len, MOST_NAMED_PROBLEMS); i++)
        g_string_append_printf(text, "%s\n", (const char *)bench->problems->pdata[i]);
    if (bench->problems->len > 0)
        g_string_append_printf(text, _("Files that were left out: %u\n"), bench->problems->len);
    for (guint i = 0; i < bench->notes->len; i++)
        g_string_append_printf(text, "%s\n", (const char *)bench->notes->pdata[i]);
    rv_job_bar_say(self->job_bar, text->len ? g_strchomp(text->str) : NULL, bench->problems->len > 0);
}

static void start_scoring(RvBenchWindow *self, RvBench *bench, const RvBench *earlier);

static gboolean score_again(gpointer window)
{
    RvBenchWindow *self = window;
    if (rv_job_bar_is_busy(self->job_bar))
        return G_SOURCE_CONTINUE;
    self->quiet = 0;
    const RvBench *shown = rv_bench_view_get_bench(self->results);
    start_scoring(self, rv_bench_renew(shown), shown);
    return G_SOURCE_REMOVE;
}

static void notice_change(RvBenchWindow *self)
{
    g_clear_handle_id(&self->quiet, g_source_remove);
    self->quiet = g_timeout_add(QUIET_MS, score_again, self);
}

static void watch(RvBenchWindow *self, const char *folder)
{
    if (!folder || g_hash_table_contains(self->monitors, folder))
        return;
    g_autoptr(GFile) file = g_file_new_for_path(folder);
    GFileMonitor *monitor = g_file_monitor_directory(file, G_FILE_MONITOR_NONE, NULL, NULL);
    if (!monitor)
        return;
    rv_follow(monitor, "changed", notice_change, self);
    g_hash_table_insert(self->monitors, g_strdup(folder), monitor);
}

static void watch_folder_of(RvBenchWindow *self, const char *path)
{
    g_autofree char *folder = path ? g_path_get_dirname(path) : NULL;
    watch(self, folder);
}

static void watch_bench(RvBenchWindow *self, const RvBench *bench)
{
    for (guint i = 0; i < bench->pairs->len; i++) {
        const RvPair *pair = bench->pairs->pdata[i];
        watch_folder_of(self, pair->picture);
        watch_folder_of(self, pair->depth);
    }
    for (guint i = 0; i < bench->rows->len; i++) {
        const RvBenchRow *row = rv_bench_row(bench, i);
        watch(self, row->predictor.maps);
        watch(self, row->predictor.uncertainty);
        for (guint pair = 0; pair < row->scores->len; pair++) {
            watch_folder_of(self, rv_bench_score(row, pair)->files[0]);
            watch_folder_of(self, rv_bench_score(row, pair)->files[1]);
        }
    }
}

static void show_scores(gpointer window, gpointer data, const GError *error)
{
    RvBenchWindow *self = window;
    const Scoring *scoring = data;
    const gboolean is_update = scoring->earlier != NULL;
    gtk_widget_set_sensitive(self->start, TRUE);
    if (error || (is_update && gtk_widget_get_visible(self->start)))
        return;
    g_autofree char *name = g_filename_display_basename(scoring->bench->set.path);
    g_autofree char *summary = g_strdup_printf(_("%s, pictures: %u"), name, scoring->bench->pairs->len);
    adw_window_title_set_subtitle(self->heading, summary);
    show_page(self, TRUE);
    rv_bench_view_show(self->results, scoring->bench, is_update);
    tell_of_problems(self, scoring->bench);
    watch_bench(self, scoring->bench);
    /* Files may have changed before they were watched. */
    if (!is_update)
        notice_change(self);
}

/* Takes @bench. */
static void start_scoring(RvBenchWindow *self, RvBench *bench, const RvBench *earlier)
{
    static const RvJob job = {.run = score, .finished = show_scores, .free_data = free_scoring};
    const Scoring scoring = {bench, earlier ? rv_bench_ref(earlier) : NULL};
    gtk_widget_set_sensitive(self->start, FALSE);
    rv_job_bar_start(self->job_bar, &job, self, g_memdup2(&scoring, sizeof scoring));
}

static void score_form(RvBenchWindow *self)
{
    g_autoptr(GError) error = NULL;
    rv_commit_typing(GTK_WINDOW(self));
    RvBench *bench = rv_bench_form_read(self->form, document_of(self), &error);
    if (bench)
        start_scoring(self, bench, NULL);
    else
        rv_job_bar_say(self->job_bar, error->message, TRUE);
}

static void write_table(gpointer window, const char *path)
{
    g_autoptr(GError) error = NULL;
    if (!rv_bench_write_scores(rv_bench_view_get_bench(RV_BENCH_WINDOW(window)->results), path, TRUE, &error))
        rv_show_error(window, error->message);
}

static void write_plots(gpointer window, const char *path)
{
    RvBenchView *results = RV_BENCH_WINDOW(window)->results;
    RvBenchChoice choice;
    rv_bench_view_get_choice(results, &choice);
    g_autoptr(GError) error = NULL;
    if (!rv_bench_write_plots(rv_bench_view_get_bench(results), choice.row, path, &error))
        rv_show_error(window, error->message);
}

static void export_table(RvBenchWindow *self)
{
    const RvNaming naming = {.title = _("Export the Table"),
                             .beside = rv_bench_view_get_bench(self->results)->set.path,
                             .suffix = "_scores",
                             .endings = "csv json"};
    rv_choose_name(self, &naming, RV_REPLY(write_table, self));
}

static void export_plots(RvBenchWindow *self)
{
    const RvNaming naming = {.title = _("Export the Plots"),
                             .beside = rv_bench_view_get_bench(self->results)->set.path,
                             .suffix = "_plots",
                             .endings = "pdf svg png csv"};
    rv_choose_name(self, &naming, RV_REPLY(write_plots, self));
}

static void visit(RvBenchWindow *self)
{
    RvBenchChoice choice;
    if (!rv_bench_view_get_choice(self->results, &choice))
        return;
    gtk_window_present(self->owner);
    rv_bench_visit(self->owner, self->view, rv_bench_view_get_bench(self->results), choice);
}

static gboolean press_key(RvBenchWindow *self, guint key, guint code G_GNUC_UNUSED, GdkModifierType modifiers)
{
    const guint letter = gdk_keyval_to_lower(key);
    const gboolean is_next = letter == GDK_KEY_n || key == GDK_KEY_Page_Down;
    const gboolean is_previous = letter == GDK_KEY_p || key == GDK_KEY_Page_Up;
    if (gtk_widget_get_visible(self->start) || (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK)) ||
        !(is_next || is_previous))
        return FALSE;
    rv_bench_view_step(self->results, is_next ? 1 : -1);
    return TRUE;
}

/* As a transient window it would always cover its owner, and so hide what is opened there. */
void rv_bench_window_present(GtkWindow *owner, RvViewState *view)
{
    RvBenchWindow *self = g_object_new(RV_TYPE_BENCH_WINDOW, NULL);
    rv_follow(owner, "unrealize", gtk_window_destroy, self);
    self->owner = owner;
    self->view = view;
    rv_bench_form_fill(self->form, document_of(self));
    gtk_window_present(GTK_WINDOW(self));
}

static void unrealize(GtkWidget *widget)
{
    stop_watching(RV_BENCH_WINDOW(widget));
    GTK_WIDGET_CLASS(rv_bench_window_parent_class)->unrealize(widget);
}

static void finalize(GObject *object)
{
    g_hash_table_unref(RV_BENCH_WINDOW(object)->monitors);
    G_OBJECT_CLASS(rv_bench_window_parent_class)->finalize(object);
}

static void rv_bench_window_class_init(RvBenchWindowClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    widget->unrealize = unrealize;
    g_type_ensure(RV_TYPE_JOB_BAR);
    g_type_ensure(RV_TYPE_BENCH_FORM);
    g_type_ensure(RV_TYPE_BENCH_VIEW);
    gtk_widget_class_set_template_from_resource(widget, RV_UI("bench/bench-window"));
    gtk_widget_class_bind_template_child(widget, RvBenchWindow, heading);
    gtk_widget_class_bind_template_child(widget, RvBenchWindow, pages);
    gtk_widget_class_bind_template_child(widget, RvBenchWindow, back);
    gtk_widget_class_bind_template_child(widget, RvBenchWindow, start);
    gtk_widget_class_bind_template_child(widget, RvBenchWindow, result_buttons);
    gtk_widget_class_bind_template_child(widget, RvBenchWindow, form);
    gtk_widget_class_bind_template_child(widget, RvBenchWindow, results);
    gtk_widget_class_bind_template_child(widget, RvBenchWindow, job_bar);
    gtk_widget_class_bind_template_callback(widget, show_form);
    gtk_widget_class_bind_template_callback(widget, score_form);
    gtk_widget_class_bind_template_callback(widget, export_table);
    gtk_widget_class_bind_template_callback(widget, export_plots);
    gtk_widget_class_bind_template_callback(widget, visit);
    gtk_widget_class_bind_template_callback(widget, press_key);
}

static void rv_bench_window_init(RvBenchWindow *self)
{
    self->monitors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref);
    gtk_widget_init_template(GTK_WIDGET(self));
    show_page(self, FALSE);
}
