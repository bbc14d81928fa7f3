#include "rv-method-chooser.h"

#include "rv-effort.h"
#include "rv-widgets.h"

struct _RvMethodChooser {
    AdwBin parent;
    GtkMenuButton *button;
    GtkLabel *title, *effort_help;
    GtkBox *efforts;
    GtkListBox *method_list;
    RvDocument *document;
};

G_DEFINE_FINAL_TYPE(RvMethodChooser, rv_method_chooser, ADW_TYPE_BIN)

static RvEffort effort_of(RvMethodChooser *self)
{
    return (RvEffort)rv_document_get_number(self->document, rv_parameters()->working.effort);
}

static void update(RvMethodChooser *self)
{
    const RvMethod *method = rv_document_get_method(self->document);
    const RvChoice *effort = &rv_parameters()->working.effort.parameter->choices[effort_of(self)];
    g_autofree char *with_effort = g_strdup_printf("%s · %s", _(method->title), _(effort->label));
    gtk_label_set_text(self->title, effort_of(self) == RV_EFFORT_STANDARD ? _(method->title) : with_effort);
    gtk_list_box_select_row(self->method_list,
                            gtk_list_box_get_row_at_index(self->method_list, (int)(method - rv_methods)));
    GtkWidget *button = gtk_widget_get_first_child(GTK_WIDGET(self->efforts));
    for (RvEffort i = 0; i < effort_of(self); i++)
        button = gtk_widget_get_next_sibling(button);
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(button), TRUE);
}

static void choose_method(RvMethodChooser *self, GtkListBoxRow *row)
{
    gtk_menu_button_popdown(self->button);
    rv_document_set_method(self->document, &rv_methods[gtk_list_box_row_get_index(row)]);
}

static void choose_effort(RvMethodChooser *self, GtkWidget *button)
{
    gtk_menu_button_popdown(self->button);
    rv_document_set_text(self->document, rv_parameters()->working.effort, gtk_widget_get_name(button));
}

static void add_efforts(RvMethodChooser *self)
{
    const RvParameter *parameter = rv_parameters()->working.effort.parameter;
    for (const RvChoice *effort = parameter->choices; effort->id; effort++) {
        GtkWidget *button =
            g_object_new(GTK_TYPE_TOGGLE_BUTTON, "name", effort->id, "label", _(effort->label), "group",
                         gtk_widget_get_first_child(GTK_WIDGET(self->efforts)), NULL);
        g_signal_connect_swapped(button, "clicked", G_CALLBACK(choose_effort), self);
        gtk_box_append(self->efforts, button);
    }
    gtk_label_set_text(self->effort_help, _(parameter->help));
}

static void add_heading(GtkListBoxRow *row, GtkListBoxRow *before G_GNUC_UNUSED,
                        gpointer unused G_GNUC_UNUSED)
{
    const char *heading = rv_methods[gtk_list_box_row_get_index(row)].heading;
    if (heading && !gtk_list_box_row_get_header(row))
        gtk_list_box_row_set_header(
            row, g_object_new(GTK_TYPE_LABEL, "label", _(heading), "xalign", 0.0, "css-classes",
                              (const char *[]){"heading", "list-heading", NULL}, NULL));
}

static void add_methods(RvMethodChooser *self)
{
    for (const RvMethod *method = rv_methods; method->id; method++)
        gtk_list_box_append(self->method_list,
                            g_object_new(ADW_TYPE_ACTION_ROW, "name", method->id, "title", _(method->title),
                                         "subtitle", _(method->summary), "activatable", TRUE, NULL));
    gtk_list_box_set_header_func(self->method_list, add_heading, NULL, NULL);
}

void rv_method_chooser_bind(RvMethodChooser *self, RvDocument *document)
{
    self->document = document;
    add_efforts(self);
    add_methods(self);
    rv_follow(document, "changed", update, self);
    /* The arrow keys move the mark without choosing. */
    rv_follow(self->method_list, "unmap", update, self);
    update(self);
}

static void rv_method_chooser_class_init(RvMethodChooserClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget, RV_UI("window/method-chooser"));
    gtk_widget_class_bind_template_child(widget, RvMethodChooser, button);
    gtk_widget_class_bind_template_child(widget, RvMethodChooser, title);
    gtk_widget_class_bind_template_child(widget, RvMethodChooser, effort_help);
    gtk_widget_class_bind_template_child(widget, RvMethodChooser, efforts);
    gtk_widget_class_bind_template_child(widget, RvMethodChooser, method_list);
    gtk_widget_class_bind_template_callback(widget, choose_method);
}

static void rv_method_chooser_init(RvMethodChooser *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
