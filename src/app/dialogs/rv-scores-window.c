#include "rv-scores-window.h"

#include "rv-job-bar.h"
#include "rv-opening.h"
#include "rv-questions.h"
#include "rv-standings.h"
#include "rv-widgets.h"

/* The column after the measures'. */
enum { NAMES = RV_N_MEASURES };

struct _RvScoresWindow {
    AdwWindow parent;
    AdwWindowTitle *heading;
    GtkColumnView *table;
    GtkWidget *export_button;
    RvJobBar *job_bar;
    GtkStringList *rows; /* The numbers of the pairs. */
    RvViewState *view;
    RvContest *contest; /* NULL until it has been held. */
    char *folder;
};

G_DEFINE_FINAL_TYPE(RvScoresWindow, rv_scores_window, ADW_TYPE_WINDOW)

typedef struct {
    RvContest *contest;
    char *folder;
} Scoring;

static gboolean score(gpointer data, const RvProgress *progress, GError **error)
{
    const Scoring *scoring = data;
    g_autoptr(RvCache) cache =
        rv_cache_new(rv_film_cache_budget(rv_contest_entrant(scoring->contest, 0)->settings));
    rv_pipeline_use_disk(cache);
    return rv_contest_find_pairs(scoring->contest, scoring->folder, NULL, 1, error) &&
           rv_contest_hold(scoring->contest, &(RvEvaluator){.cache = cache, .progress = *progress}, error);
}

static void free_scoring(gpointer data)
{
    Scoring *scoring = data;
    g_clear_pointer(&scoring->contest, rv_contest_free);
    g_free(scoring->folder);
    g_free(scoring);
}

static void show_scores(gpointer window, gpointer data, const GError *error)
{
    RvScoresWindow *self = window;
    if (error)
        return;
    self->contest = g_steal_pointer(&((Scoring *)data)->contest);
    const RvEntrant *entrant = rv_contest_entrant(self->contest, 0);
    for (guint i = 0; i < self->contest->pairs->len; i++)
        if (rv_entrant_grade(entrant, i)->is_scored)
            gtk_string_list_take(self->rows, g_strdup_printf("%u", i));
    g_autofree char *summary =
        g_strdup_printf(_("Mean C %.3f; pictures: %u; left out: %u"), rv_entrant_mean(entrant, RV_MEASURE_C),
                        rv_entrant_count_scored(entrant), self->contest->problems->len);
    adw_window_title_set_subtitle(self->heading, summary);
    gtk_widget_set_sensitive(self->export_button, TRUE);
    g_autoptr(GString) problems = g_string_new(NULL);
    for (guint i = 0; i < self->contest->problems->len; i++)
        g_string_append_printf(problems, "%s%s", i ? "\n" : "",
                               (const char *)self->contest->problems->pdata[i]);
    rv_job_bar_say(self->job_bar, problems->len ? problems->str : NULL, TRUE);
}

static guint pair_of(gconstpointer row)
{
    return (guint)g_ascii_strtoull(gtk_string_object_get_string((GtkStringObject *)row), NULL, 10);
}

typedef struct {
    RvScoresWindow *window;
    int index;
} Column;

static double figure_of(const Column *column, gconstpointer row)
{
    return column->index == NAMES
               ? pair_of(row)
               : rv_entrant_grade(rv_contest_entrant(column->window->contest, 0), pair_of(row))
                     ->figures[column->index];
}

static int compare_rows(gconstpointer a, gconstpointer b, gpointer column)
{
    return (figure_of(column, a) > figure_of(column, b)) - (figure_of(column, a) < figure_of(column, b));
}

static void fill_cell(const Column *column, GtkListItem *item)
{
    gconstpointer row = gtk_list_item_get_item(item);
    const gboolean is_name = column->index == NAMES;
    g_autofree char *text = is_name ? rv_pair_describe(column->window->contest->pairs->pdata[pair_of(row)])
                                    : g_strdup_printf("%.3f", figure_of(column, row));
    gtk_list_item_set_child(item,
                            g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", is_name ? 0.0 : 1.0,
                                         "ellipsize", is_name ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_NONE,
                                         "css-classes", (const char *[]){"numeric", NULL}, NULL));
}

static void add_column(RvScoresWindow *self, int index)
{
    static const char *const titles[RV_MEASURE_SECONDS] = {"C",         "AbsRel",    "δ₁",
                                                           N_("Edges"), N_("Skill"), N_("Error ratio")};
    Column *column = g_memdup2(&(Column){self, index}, sizeof(Column));
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_signal_connect_swapped(factory, "bind", G_CALLBACK(fill_cell), column);
    g_autoptr(GtkSorter) sorter = GTK_SORTER(gtk_custom_sorter_new(compare_rows, column, g_free));
    GtkColumnViewColumn *shown =
        gtk_column_view_column_new(index == NAMES ? _("Picture") : _(titles[index]), factory);
    g_object_set(shown, "sorter", sorter, "expand", index == NAMES, NULL);
    gtk_column_view_append_column(self->table, shown);
    if (index == RV_MEASURE_C)
        gtk_column_view_sort_by_column(self->table, shown, GTK_SORT_ASCENDING);
    g_object_unref(shown);
}

typedef struct {
    RvViewState *view;
    RvSettings *settings; /* Those that were scored, with the picture's truth. */
    int frame;
} Visit;

static void show_errors(gpointer data)
{
    const Visit *visit = data;
    RvDocument *document = rv_preview_get_document(rv_view_state_get_preview(visit->view));
    rv_document_take_settings(document, NULL, rv_settings_copy(visit->settings));
    rv_document_set_frame(document, visit->frame);
    g_object_set(visit->view, "inspecting", TRUE, NULL);
    rv_view_state_set_scene(visit->view, rv_layers()->errors, rv_layers()->source, "truth");
}

static void free_visit(gpointer data)
{
    Visit *visit = data;
    g_object_unref(visit->view);
    rv_settings_free(visit->settings);
    g_free(visit);
}

static void open_row(RvScoresWindow *self, guint position)
{
    g_autoptr(GObject) row =
        g_list_model_get_item(G_LIST_MODEL(gtk_column_view_get_model(self->table)), position);
    const RvPair *pair = self->contest->pairs->pdata[pair_of(row)];
    const Visit visit = {g_object_ref(self->view),
                         rv_settings_copy(rv_contest_entrant(self->contest, 0)->settings),
                         MAX(pair->frame, 0)};
    g_autofree char *truth = pair->frame < 0 ? g_strdup(pair->depth) : g_path_get_dirname(pair->depth);
    rv_settings_set(visit.settings, rv_parameters()->maps[RV_TRUE_MAP].file, truth);
    rv_settings_set_number(visit.settings, rv_parameters()->maps[RV_TRUE_MAP].holds, self->contest->depth_is);
    /* As with a lesson's scene, there is nothing to save in looking. */
    rv_open(gtk_window_get_transient_for(GTK_WINDOW(self)),
            rv_preview_get_document(rv_view_state_get_preview(self->view)), pair->picture, RV_WORK_SCENE,
            (RvSequel){show_errors, g_memdup2(&visit, sizeof visit), free_visit});
}

static void write_table(gpointer window, const char *path)
{
    g_autoptr(GError) error = NULL;
    if (!rv_contest_write_grades(RV_SCORES_WINDOW(window)->contest, path, TRUE, &error))
        rv_show_error(window, error->message);
}

static void export_table(RvScoresWindow *self)
{
    rv_choose_name(self,
                   &(RvNaming){.title = _("Export the Table"),
                               .beside = self->folder,
                               .suffix = "_scores",
                               .endings = "csv json"},
                   RV_REPLY(write_table, self));
}

RvScoresWindow *rv_scores_window_present(GtkWindow *parent, RvViewState *view, const char *folder,
                                         const char *holds)
{
    static const RvJob job = {.run = score, .finished = show_scores, .free_data = free_scoring};
    g_autofree char *name = g_filename_display_basename(folder);
    RvScoresWindow *self = g_object_new(RV_TYPE_SCORES_WINDOW, "transient-for", parent, "title", name, NULL);
    self->view = view;
    self->folder = g_strdup(folder);
    adw_window_title_set_title(self->heading, name);
    RvDocument *document = rv_preview_get_document(rv_view_state_get_preview(view));
    const Scoring scoring = {rv_contest_new(), g_strdup(folder)};
    scoring.contest->depth_is = g_str_equal(holds, "distance") ? RV_DEPTH_DISTANCE : RV_DEPTH_NEARNESS;
    RvSettings *settings = rv_settings_copy(rv_document_get_settings(document));
    rv_settings_forget_source(settings);
    rv_contest_enter(scoring.contest, (RvEntrant){.name = g_strdup(rv_document_get_method(document)->id),
                                                  .settings = settings});
    gtk_window_present(GTK_WINDOW(self));
    rv_job_bar_start(self->job_bar, &job, self, g_memdup2(&scoring, sizeof scoring));
    return self;
}

typedef struct {
    GtkWindow *parent;
    RvViewState *view;
    char *folder;
} Question;

static void free_question(gpointer question)
{
    g_free(((Question *)question)->folder);
    g_free(question);
}

static void take_meaning(gpointer data, const char *holds)
{
    const Question *question = data;
    rv_scores_window_present(question->parent, question->view, question->folder, holds);
}

static void take_folder(gpointer data, const char *folder)
{
    Question *question = g_memdup2(data, sizeof(Question));
    question->folder = g_strdup(folder);
    rv_ask_what_white_means(question->parent, (RvReply){take_meaning, question, free_question});
}

void rv_scores_window_ask(GtkWindow *parent, RvViewState *view)
{
    rv_choose_file(
        parent, _("A Folder of Pictures with True Depth"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
        (RvReply){take_folder, g_memdup2(&(Question){parent, view}, sizeof(Question)), free_question});
}

static void finalize(GObject *object)
{
    RvScoresWindow *self = RV_SCORES_WINDOW(object);
    g_clear_pointer(&self->contest, rv_contest_free);
    g_free(self->folder);
    G_OBJECT_CLASS(rv_scores_window_parent_class)->finalize(object);
}

static void rv_scores_window_class_init(RvScoresWindowClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    g_type_ensure(RV_TYPE_JOB_BAR);
    gtk_widget_class_set_template_from_resource(widget, RV_UI("dialogs/scores-window"));
    gtk_widget_class_bind_template_child(widget, RvScoresWindow, heading);
    gtk_widget_class_bind_template_child(widget, RvScoresWindow, table);
    gtk_widget_class_bind_template_child(widget, RvScoresWindow, export_button);
    gtk_widget_class_bind_template_child(widget, RvScoresWindow, job_bar);
    gtk_widget_class_bind_template_callback(widget, open_row);
    gtk_widget_class_bind_template_callback(widget, export_table);
}

static void rv_scores_window_init(RvScoresWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->rows = gtk_string_list_new(NULL);
    GtkSortListModel *sorted = gtk_sort_list_model_new(G_LIST_MODEL(self->rows),
                                                       g_object_ref(gtk_column_view_get_sorter(self->table)));
    g_autoptr(GtkSelectionModel) selection =
        GTK_SELECTION_MODEL(gtk_single_selection_new(G_LIST_MODEL(sorted)));
    gtk_column_view_set_model(self->table, selection);
    add_column(self, NAMES);
    for (int measure = 0; measure < RV_MEASURE_SECONDS; measure++)
        add_column(self, measure);
}
