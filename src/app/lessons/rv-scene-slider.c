#include "rv-scene-slider.h"

#include "rv-widgets.h"

typedef struct {
    const RvParameter *number;
    RvLessonScene *scene;
    void (*moved)(gpointer data);
    gpointer data;
} Slider;

/* Every value is rendered and kept, so there must be few. */
static void move(GtkRange *range, const Slider *slider)
{
    const double stride = slider->number->default_value;
    const float value = (float)(stride * round(gtk_range_get_value(range) / stride)) + 0.0f;
    if (value == *rv_scene_number(slider->scene, slider->number))
        return;
    *rv_scene_number(slider->scene, slider->number) = value;
    slider->moved(slider->data);
}

GtkWidget *rv_scene_slider_new(const RvParameter *number, RvLessonScene *scene, void (*moved)(gpointer data),
                               gpointer data)
{
    GtkWidget *scale = gtk_scale_new_with_range(GTK_ORIENTATION_HORIZONTAL, number->low, number->high,
                                                number->default_value);
    g_autofree char *name = g_strconcat("scene-", number->id, NULL);
    g_object_set(scale, "name", name, "has-origin", FALSE, "round-digits", -1, "tooltip-text",
                 _("Changes the scene itself"), NULL);
    gtk_scale_add_mark(GTK_SCALE(scale), 0, GTK_POS_BOTTOM, NULL);
    gtk_range_set_value(GTK_RANGE(scale), *rv_scene_number(scene, number));
    rv_set_accessible_name(scale, _(number->label));
    Slider *slider = g_memdup2(&(Slider){number, scene, moved, data}, sizeof(Slider));
    g_object_set_data_full(G_OBJECT(scale), "slider", slider, g_free);
    g_signal_connect(scale, "value-changed", G_CALLBACK(move), slider);

    GtkBox *box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "css-classes",
                               (const char *[]){"parameter", NULL}, NULL);
    gtk_box_append(box, g_object_new(GTK_TYPE_LABEL, "label", _(number->label), "xalign", 0.0, NULL));
    gtk_box_append(box, scale);
    return GTK_WIDGET(box);
}
