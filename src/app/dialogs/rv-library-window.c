#include "rv-library-window.h"

#include "rv-example-grid.h"
#include "rv-import.h"
#include "rv-job-bar.h"
#include "rv-label.h"
#include "rv-questions.h"
#include "rv-retrieval.h"
#include "rv-starter.h"
#include "rv-widgets.h"

enum { MOST_REASONS = 4 };

struct _RvLibraryWindow {
    AdwWindow parent;
    AdwWindowTitle *heading;
    GtkWidget *import_button;
    RvJobBar *job_bar;
    GtkStack *pages;
    GtkGridView *grid;
    RvDocument *document;
    char *name;   /* Of the library that is shown, or NULL. */
    char *source; /* Of an import that waits for an answer. */
};

G_DEFINE_FINAL_TYPE(RvLibraryWindow, rv_library_window, ADW_TYPE_WINDOW)

/* Opens a library, perhaps changes it, and lists it. */
typedef struct {
    char *name, *source;
    GArray *doomed;
    RvImport import;
    RvSettings *settings;
    GString *reasons;
    GPtrArray *examples;
} Work;

static void free_work(gpointer data)
{
    Work *work = data;
    g_free(work->name);
    g_free(work->source);
    g_clear_pointer(&work->doomed, g_array_unref);
    g_clear_pointer(&work->examples, g_ptr_array_unref);
    rv_settings_free(work->settings);
    g_string_free(work->reasons, TRUE);
    g_free(work);
}

static RvImage *label_photo(const RvPicture *photo, gpointer work, GError **error)
{
    return rv_label_photo(((Work *)work)->settings, photo, error);
}

static void note_skipped(const GError *reason, gpointer data)
{
    Work *work = data;
    if (work->import.failed <= MOST_REASONS)
        g_string_append_printf(work->reasons, "\n%s", reason->message);
}

static gboolean run(gpointer data, const RvProgress *progress, GError **error)
{
    Work *work = data;
    work->import.progress = *progress;
    g_autoptr(RvLibrary) library = g_str_equal(work->name, RV_STARTER)
                                       ? rv_library_open_named(work->name, progress, error)
                                       : rv_library_open(work->name, TRUE, error);
    if (!library)
        return FALSE;
    const gboolean done =
        (!work->source || (rv_import(library, work->source, &work->import, error) &&
                           rv_library_describe_all(library, progress, error))) &&
        (!work->doomed || rv_library_remove(library, (const RvExampleId *)(gconstpointer)work->doomed->data,
                                            work->doomed->len, error));
    work->examples = rv_library_list(library, done ? error : NULL);
    return done && work->examples;
}

static void update(RvLibraryWindow *self)
{
    const gboolean idle = !rv_job_bar_is_busy(self->job_bar);
    gtk_stack_set_visible_child_name(self->pages, self->name || !idle ? "grid" : "none");
    gtk_widget_set_sensitive(self->import_button, idle && self->name && !g_str_equal(self->name, RV_STARTER));
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "library.remove", idle && self->name);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "library.choose", idle);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "library.starter", idle);
}

static void show_listing(RvLibraryWindow *self, const Work *work)
{
    g_autofree char *folder = rv_library_folder(work->name);
    g_autofree char *shown = g_str_equal(work->name, RV_STARTER) ? g_strdup(_("Starter library"))
                                                                 : g_filename_display_basename(folder);
    g_autofree char *subtitle = g_strdup_printf(
        ngettext("%s: %u example", "%s: %u examples", work->examples->len), shown, work->examples->len);
    g_free(self->name);
    self->name = g_strdup(work->name);
    adw_window_title_set_subtitle(self->heading, subtitle);
    rv_example_grid_fill(self->grid, folder, work->examples);
    /* A library with nothing in it yet would only make the depth fail. */
    if (work->examples->len > 0)
        rv_document_set_text(self->document, rv_parameters()->retrieval.library, work->name);
    rv_document_refresh(self->document);
}

static void finished(gpointer window, gpointer data, const GError *error)
{
    RvLibraryWindow *self = window;
    const Work *work = data;
    if (work->examples)
        show_listing(self, work);
    if (work->source && !error) {
        g_autofree char *counts =
            g_strdup_printf(_("Added: %d. Already there: %d. Skipped: %d."), work->import.added,
                            work->import.known, work->import.failed);
        g_autofree char *text = g_strconcat(counts, work->reasons->str, NULL);
        rv_job_bar_say(self->job_bar, text, FALSE);
    }
    update(self);
}

static void start(RvLibraryWindow *self, const char *name, Work plan)
{
    static const RvJob job = {.run = run, .finished = finished, .free_data = free_work};
    Work *work = g_memdup2(&plan, sizeof plan);
    work->name = g_strdup(name);
    work->settings = rv_settings_copy(rv_document_get_settings(self->document));
    work->reasons = g_string_new(NULL);
    work->import.skipped = note_skipped;
    work->import.data = work;
    rv_job_bar_start(self->job_bar, &job, self, work);
    update(self);
}

static void use_library(gpointer window, const char *name)
{
    start(window, name, (Work){0});
}

static void import_as_told(gpointer window, const char *answer)
{
    RvLibraryWindow *self = window;
    start(self, self->name,
          (Work){.source = g_steal_pointer(&self->source),
                 .import.depth_is = g_str_equal(answer, "distance") ? RV_DEPTH_DISTANCE : RV_DEPTH_NEARNESS});
}

static void import_source(RvLibraryWindow *self, const char *path, gboolean label)
{
    RvImportContents contents;
    g_autoptr(GError) error = NULL;
    if (!rv_import_look_into(path, NULL, &contents, &error)) {
        rv_job_bar_say(self->job_bar, error->message, TRUE);
    } else if (!label && contents.with_depth == 0) {
        rv_job_bar_say(self->job_bar,
                       _("No picture here has a depth map, as NAME_depth.png or in a folder called “depth”."),
                       TRUE);
    } else if (contents.ambiguous) {
        g_free(self->source);
        self->source = g_strdup(path);
        rv_ask_what_white_means(self, RV_REPLY(import_as_told, self));
    } else {
        start(self, self->name, (Work){.source = g_strdup(path), .import.label = label ? label_photo : NULL});
    }
}

static void import_pairs(gpointer window, const char *path)
{
    import_source(window, path, FALSE);
}

static void import_photos(gpointer window, const char *path)
{
    import_source(window, path, TRUE);
}

static void remove_selected(gpointer window, const char *answer G_GNUC_UNUSED)
{
    RvLibraryWindow *self = window;
    start(self, self->name, (Work){.doomed = rv_example_grid_get_selected(self->grid)});
}

static void ask_to_remove(RvLibraryWindow *self)
{
    g_autoptr(GArray) ids = rv_example_grid_get_selected(self->grid);
    g_autofree char *question =
        g_strdup_printf(ngettext("Remove %u Example?", "Remove %u Examples?", ids->len), ids->len);
    if (ids->len > 0)
        rv_ask(self, question, _("The files that they were imported from stay as they are."),
               RV_REPLY(remove_selected, self), "discard", _("_Remove"), NULL);
    else
        rv_job_bar_say(self->job_bar, _("Select the examples to remove first."), FALSE);
}

static void act(GtkWidget *widget, const char *action, GVariant *value)
{
    const char *kind = value ? g_variant_get_string(value, NULL) : "";
    if (g_str_equal(action, "library.choose"))
        rv_choose_file(widget, _("Open a Library, or Choose a Folder for a New One"),
                       GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, RV_REPLY(use_library, widget));
    else if (g_str_equal(action, "library.starter"))
        use_library(widget, RV_STARTER);
    else if (g_str_equal(action, "library.remove"))
        ask_to_remove(RV_LIBRARY_WINDOW(widget));
    else
        rv_choose_file(widget, _("Import Examples"),
                       g_str_equal(kind, "file") ? GTK_FILE_CHOOSER_ACTION_OPEN
                                                 : GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                       RV_REPLY(g_str_equal(kind, "photos") ? import_photos : import_pairs, widget));
}

void rv_library_window_present(GtkWindow *parent, RvDocument *document)
{
    RvLibraryWindow *self = g_object_new(RV_TYPE_LIBRARY_WINDOW, "transient-for", parent, NULL);
    const char *setting =
        rv_settings_text(rv_document_get_settings(document), rv_parameters()->retrieval.library);
    self->document = document;
    gtk_window_present(GTK_WINDOW(self));
    if (rv_chosen_library(setting) == setting)
        use_library(self, setting);
    update(self);
}

static void finalize(GObject *object)
{
    g_free(RV_LIBRARY_WINDOW(object)->name);
    g_free(RV_LIBRARY_WINDOW(object)->source);
    G_OBJECT_CLASS(rv_library_window_parent_class)->finalize(object);
}

static void rv_library_window_class_init(RvLibraryWindowClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    g_type_ensure(RV_TYPE_JOB_BAR);
    gtk_widget_class_set_template_from_resource(widget, RV_UI("dialogs/library-window"));
    gtk_widget_class_bind_template_child(widget, RvLibraryWindow, heading);
    gtk_widget_class_bind_template_child(widget, RvLibraryWindow, import_button);
    gtk_widget_class_bind_template_child(widget, RvLibraryWindow, job_bar);
    gtk_widget_class_bind_template_child(widget, RvLibraryWindow, pages);
    gtk_widget_class_bind_template_child(widget, RvLibraryWindow, grid);
    gtk_widget_class_install_action(widget, "library.choose", NULL, act);
    gtk_widget_class_install_action(widget, "library.starter", NULL, act);
    gtk_widget_class_install_action(widget, "library.remove", NULL, act);
    gtk_widget_class_install_action(widget, "library.import", "s", act);
    gtk_widget_class_add_binding_action(widget, GDK_KEY_Delete, 0, "library.remove", NULL);
    gtk_widget_class_add_binding_action(widget, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void rv_library_window_init(RvLibraryWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
