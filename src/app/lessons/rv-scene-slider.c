#include "rv-scene-slider.h"

#include "rv-parameter-row.h"
#include "rv-signals.h"

/* The store behind the row. */
G_DECLARE_FINAL_TYPE(RvSceneNumber, rv_scene_store, RV, SCENE_NUMBER, GObject)

struct _RvSceneNumber {
    GObject parent;
    RvParameter number; /* Its default is the step's own value. */
    double stride, value;
    RvLessonScene *scene;
    void (*moved)(gpointer data);
    gpointer data;
};

G_DEFINE_FINAL_TYPE(RvSceneNumber, rv_scene_store, G_TYPE_OBJECT)

static guint changed_signal;

static void rv_scene_store_class_init(RvSceneNumberClass *class)
{
    changed_signal = rv_signal_new(class, "changed", FALSE);
}

static void rv_scene_store_init(RvSceneNumber *self G_GNUC_UNUSED)
{
}

static double get(gpointer store, const RvParameter *number G_GNUC_UNUSED)
{
    return RV_SCENE_NUMBER(store)->value;
}

/* Every value of the scene is rendered and kept, so there must be few. */
static void set(gpointer store, const RvParameter *number, double value)
{
    RvSceneNumber *self = store;
    const double rounded =
        value == number->default_value ? value : self->stride * round(value / self->stride);
    const float staged = (float)CLAMP(rounded, number->low, number->high) + 0.0f;
    self->value = value;
    g_signal_emit(self, changed_signal, 0);
    if (staged == *rv_scene_number(self->scene, number))
        return;
    *rv_scene_number(self->scene, number) = staged;
    self->moved(self->data);
}

GtkWidget *rv_scene_slider_new(const RvParameter *number, RvLessonScene *scene, void (*moved)(gpointer data),
                               gpointer data)
{
    RvSceneNumber *store = g_object_new(rv_scene_store_get_type(), NULL);
    store->number = *number;
    store->stride = number->default_value;
    store->value = store->number.default_value = *rv_scene_number(scene, number);
    store->scene = scene;
    store->moved = moved;
    store->data = data;
    GtkWidget *row = rv_number_row_new((RvNumberStore){store, get, set}, &store->number);
    g_autofree char *name = g_strconcat("scene-", number->id, NULL);
    gtk_widget_set_name(row, name);
    g_object_set_data_full(G_OBJECT(row), "store", store, g_object_unref);
    return row;
}
