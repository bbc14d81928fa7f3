#include "rv-preferences-window.h"

#include "rv-disk-cache.h"
#include "rv-job.h"
#include "rv-questions.h"
#include "rv-widgets.h"

/* A budget that is being typed or stepped through must not empty the cache on its way. */
enum { SETTLING_MS = 1500 };

static const char *const styles[] = {"system", "light", "dark"};

struct _RvPreferencesWindow {
    AdwPreferencesWindow parent;
    AdwComboRow *style;
    GtkSwitch *is_on;
    GtkAdjustment *budget;
    AdwActionRow *usage;
    RvDocument *document;
    guint settling;
};

G_DEFINE_FINAL_TYPE(RvPreferencesWindow, rv_preferences_window, ADW_TYPE_PREFERENCES_WINDOW)

/* All of it looks at every entry, which may take seconds. */
typedef struct {
    double budget; /* NaN leaves it as it is. */
    gboolean clears;
    guint64 used;
} Change;

static gboolean make_change(gpointer data, const RvProgress *progress G_GNUC_UNUSED, GError **error)
{
    Change *change = data;
    if (change->clears)
        rv_disk_cache_clear();
    const gboolean done = isnan(change->budget) || rv_disk_cache_set_budget(change->budget, error);
    change->used = rv_disk_cache_measure();
    return done;
}

static void show_usage(gpointer widget, gpointer data, const GError *error)
{
    RvPreferencesWindow *self = widget;
    g_autofree char *folder = rv_disk_cache_folder();
    g_autofree char *name = g_filename_display_name(folder);
    g_autofree char *size = g_format_size(((const Change *)data)->used);
    g_autofree char *text = g_markup_printf_escaped(_("%s in %s"), size, name);
    adw_action_row_set_subtitle(self->usage, text);
    rv_document_refresh(self->document);
    if (error)
        rv_show_error(self, error->message);
}

static void start(RvPreferencesWindow *self, Change change)
{
    static const RvJob job = {.run = make_change, .finished = show_usage, .free_data = g_free};
    rv_job_start(&job, self, g_memdup2(&change, sizeof change), NULL);
}

static void apply_budget(gpointer data)
{
    RvPreferencesWindow *self = data;
    self->settling = 0;
    start(self, (Change){.budget = gtk_switch_get_active(self->is_on) ? gtk_adjustment_get_value(self->budget)
                                                                      : 0});
}

static void change_budget(RvPreferencesWindow *self)
{
    g_clear_handle_id(&self->settling, g_source_remove);
    if (self->document)
        self->settling = g_timeout_add_once(SETTLING_MS, apply_budget, self);
}

static gboolean apply_before_closing(RvPreferencesWindow *self)
{
    rv_commit_typing(GTK_WINDOW(self));
    if (self->settling) {
        g_source_remove(self->settling);
        apply_budget(self);
    }
    return FALSE;
}

static void clear_cache(RvPreferencesWindow *self)
{
    start(self, (Change){.budget = NAN, .clears = TRUE});
}

static void choose_style(RvPreferencesWindow *self)
{
    g_action_group_change_action_state(G_ACTION_GROUP(g_application_get_default()), "style",
                                       g_variant_new_string(styles[adw_combo_row_get_selected(self->style)]));
}

static void dispose(GObject *object)
{
    g_clear_handle_id(&RV_PREFERENCES_WINDOW(object)->settling, g_source_remove);
    g_clear_object(&RV_PREFERENCES_WINDOW(object)->document);
    G_OBJECT_CLASS(rv_preferences_window_parent_class)->dispose(object);
}

static void rv_preferences_window_class_init(RvPreferencesWindowClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = dispose;
    gtk_widget_class_set_template_from_resource(widget, RV_UI("dialogs/preferences-window"));
    gtk_widget_class_bind_template_child(widget, RvPreferencesWindow, style);
    gtk_widget_class_bind_template_child(widget, RvPreferencesWindow, is_on);
    gtk_widget_class_bind_template_child(widget, RvPreferencesWindow, budget);
    gtk_widget_class_bind_template_child(widget, RvPreferencesWindow, usage);
    gtk_widget_class_bind_template_callback(widget, change_budget);
    gtk_widget_class_bind_template_callback(widget, clear_cache);
    gtk_widget_class_bind_template_callback(widget, choose_style);
    gtk_widget_class_bind_template_callback(widget, apply_before_closing);
}

static void rv_preferences_window_init(RvPreferencesWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    const double budget = rv_disk_cache_budget();
    gtk_switch_set_active(self->is_on, budget > 0);
    gtk_adjustment_set_value(self->budget, budget > 0 ? budget : rv_disk_cache_last_budget());
    g_autoptr(GVariant) style =
        g_action_group_get_action_state(G_ACTION_GROUP(g_application_get_default()), "style");
    gtk_widget_set_sensitive(GTK_WIDGET(self->style), style != NULL);
    for (guint i = 0; style && i < G_N_ELEMENTS(styles); i++)
        if (g_str_equal(styles[i], g_variant_get_string(style, NULL)))
            adw_combo_row_set_selected(self->style, i);
}

void rv_preferences_window_present(GtkWindow *parent, RvDocument *document)
{
    RvPreferencesWindow *self =
        g_object_new(RV_TYPE_PREFERENCES_WINDOW, "transient-for", parent, "destroy-with-parent", TRUE, NULL);
    self->document = g_object_ref(document);
    gtk_window_present(GTK_WINDOW(self));
    start(self, (Change){.budget = NAN});
}
