#include "rv-dock.h"

#include "rv-output-file.h"
#include "rv-questions.h"

static const RvPanelKind *const kinds[] = {&rv_histogram_panel, &rv_profile_panel, &rv_why_panel,
                                           &rv_truth_panel,     &rv_cues_panel,    &rv_diagram_panel,
                                           &rv_comfort_panel,   &rv_curve_panel,   &rv_eyes_panel};

struct _RvDock {
    GtkBox parent;
    GtkLabel *title, *hint;
    GtkStack *pages;
    GtkWidget *numbers;
    RvViewer *viewer;
};

G_DEFINE_FINAL_TYPE(RvDock, rv_dock, GTK_TYPE_BOX)

const char *const *rv_dock_panel_names(void)
{
    static const char *names[G_N_ELEMENTS(kinds) + 1];
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
        names[i] = kinds[i]->id;
    return names;
}

const RvPanelKind *rv_dock_find_kind(const char *id)
{
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_strcmp0(kinds[i]->id, id) == 0)
            return kinds[i];
    return NULL;
}

RvPanel *rv_dock_get_drawn_panel(RvDock *self)
{
    RvPanel *panel = gtk_widget_get_visible(GTK_WIDGET(self))
                         ? g_object_get_data(G_OBJECT(gtk_stack_get_visible_child(self->pages)), "panel")
                         : NULL;
    return panel && panel->kind->draw ? panel : NULL;
}

static void write_numbers(gpointer dock, const char *path)
{
    RvPanel *panel = rv_dock_get_drawn_panel(dock);
    g_autoptr(GString) csv = panel ? rv_panel_tabulate(panel) : NULL;
    g_autoptr(GError) error = NULL;
    if (csv && !rv_write_bytes(path, TRUE, csv->str, csv->len, &error))
        rv_show_error(dock, error->message);
}

static void export_numbers(RvDock *self)
{
    g_autofree char *suffix = g_strconcat("_", gtk_stack_get_visible_child_name(self->pages), NULL);
    const RvNaming naming = {.title = _("Export the Plot's Numbers"),
                             .beside = rv_document_get_source(rv_viewer_get_document(self->viewer))->path,
                             .suffix = suffix,
                             .endings = "csv"};
    rv_choose_name(self, &naming, RV_REPLY(write_numbers, self));
}

static void show_panel(RvDock *self)
{
    RvViewState *state = rv_viewer_get_state(self->viewer);
    const char *panel = rv_view_state_get_panel(state);
    const RvPanelKind *kind = rv_dock_find_kind(panel);
    gtk_widget_set_visible(GTK_WIDGET(self), kind != NULL);
    if (kind) {
        if (!gtk_stack_get_child_by_name(self->pages, panel))
            gtk_stack_add_named(self->pages, rv_panel_new(kind, self->viewer)->widget, panel);
        gtk_stack_set_visible_child_name(self->pages, panel);
        gtk_label_set_text(self->title, _(kind->title));
        const char *hint = kind->hint ? _(kind->hint) : "";
        g_object_set(self->hint, "label", hint, "tooltip-text", hint, NULL);
        gtk_widget_set_visible(self->numbers, kind->draw && kind != &rv_diagram_panel);
    }
    rv_view_state_take_panel_tool(state, kind ? kind->tool : RV_CANVAS_PAN);
}

void rv_dock_bind(RvDock *self, RvViewer *viewer)
{
    self->viewer = viewer;
    rv_follow(rv_viewer_get_state(viewer), "notify::panel", show_panel, self);
}

static void rv_dock_class_init(RvDockClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget, RV_UI("panels/dock"));
    gtk_widget_class_bind_template_child(widget, RvDock, title);
    gtk_widget_class_bind_template_child(widget, RvDock, hint);
    gtk_widget_class_bind_template_child(widget, RvDock, pages);
    gtk_widget_class_bind_template_child(widget, RvDock, numbers);
    gtk_widget_class_bind_template_callback(widget, export_numbers);
}

static void rv_dock_init(RvDock *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
