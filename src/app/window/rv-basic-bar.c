#include "rv-basic-bar.h"

#include "rv-parameter-row.h"
#include "rv-widgets.h"

struct _RvBasicBar {
    AdwBin parent;
    GtkWidget *show_matte;
    GtkBox *sliders;
    RvEditor *editor;
};

G_DEFINE_FINAL_TYPE(RvBasicBar, rv_basic_bar, ADW_TYPE_BIN)

static void update(RvBasicBar *self)
{
    const gboolean is_shown = gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(self->show_matte));
    gtk_widget_set_visible(self->show_matte, is_shown || rv_editor_get_objects(self->editor)->len > 0);
}

static void prepend_slider(RvBasicBar *self, RvSetting setting)
{
    GtkWidget *row = rv_parameter_row_new(rv_editor_get_document(self->editor), setting);
    gtk_widget_set_hexpand(row, TRUE);
    gtk_widget_set_size_request(row, 180, -1);
    rv_parameter_row_let_shrink(RV_PARAMETER_ROW(row));
    gtk_box_prepend(self->sliders, row);
}

void rv_basic_bar_bind(RvBasicBar *self, RvEditor *editor)
{
    self->editor = editor;
    prepend_slider(self, rv_parameters()->grade.roundness);
    prepend_slider(self, rv_parameters()->stereo.convergence);
    prepend_slider(self, rv_parameters()->stereo.parallax);
    rv_follow(editor, "changed", update, self);
    rv_follow(self->show_matte, "toggled", update, self);
    update(self);
}

static void rv_basic_bar_class_init(RvBasicBarClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget, RV_UI("window/basic-bar"));
    gtk_widget_class_bind_template_child(widget, RvBasicBar, show_matte);
    gtk_widget_class_bind_template_child(widget, RvBasicBar, sliders);
}

static void rv_basic_bar_init(RvBasicBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
