#include "rv-example-grid.h"

#include "rv-layer.h"
#include "rv-spread.h"
#include "rv-widgets.h"

enum { TILE_WIDTH = 88, TILE_HEIGHT = 66 };

RvPicture *rv_example_paint_depth(const RvExample *example, int width, int height)
{
    g_autoptr(RvImage) map = rv_resize_known(example->nearness, width, height);
    for (gsize i = 0; i < rv_image_area(map); i++)
        map->data[i] = rv_clamp(map->data[i], 0, 1);
    g_autoptr(RvLayer) layer = rv_layer_new(RV_KIND_NEARNESS, map, NULL, RV_WHOLE);
    return rv_layer_paint(layer, rv_layer_default_map(layer), width, height);
}

typedef struct {
    char *folder;
    RvExampleId id;
    RvPicture *pictures[2];
} Reading;

static void free_reading(gpointer data)
{
    Reading *reading = data;
    g_free(reading->folder);
    rv_picture_unref(reading->pictures[0]);
    rv_picture_unref(reading->pictures[1]);
    g_free(reading);
}

static void read_example(GTask *task, gpointer tile G_GNUC_UNUSED, gpointer data, GCancellable *cancellable)
{
    Reading *reading = data;
    g_autoptr(RvLibrary) library =
        g_cancellable_is_cancelled(cancellable) ? NULL : rv_library_open(reading->folder, FALSE, NULL);
    g_autoptr(RvExample) example = library ? rv_library_read(library, reading->id, NULL) : NULL;
    if (example) {
        int width = example->picture->width, height = example->picture->height;
        rv_fit_area(&width, &height, 3 * TILE_WIDTH * TILE_HEIGHT);
        reading->pictures[0] = rv_picture_resize(example->picture, width, height);
        reading->pictures[1] = rv_example_paint_depth(example, width, height);
    }
    g_task_return_boolean(task, TRUE);
}

static void show_pictures(GObject *tile, RvPicture *const *pictures)
{
    rv_show_picture(g_object_get_data(tile, "picture"), pictures[0]);
    rv_show_picture(g_object_get_data(tile, "depth"), pictures[1]);
}

static void show_example(GObject *tile, GAsyncResult *result, gpointer unused G_GNUC_UNUSED)
{
    if (g_task_propagate_boolean(G_TASK(result), NULL))
        show_pictures(tile, ((Reading *)g_task_get_task_data(G_TASK(result)))->pictures);
}

static void set_up_tile(GtkListItemFactory *factory G_GNUC_UNUSED, GtkListItem *item)
{
    GtkBox *tile = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 2, NULL);
    GtkBox *pair = g_object_new(GTK_TYPE_BOX, "spacing", 2, "halign", GTK_ALIGN_CENTER, NULL);
    for (int i = 0; i < 2; i++) {
        GtkPicture *picture;
        gtk_box_append(pair, rv_thumbnail_new(TILE_WIDTH, TILE_HEIGHT, &picture));
        g_object_set_data(G_OBJECT(tile), i ? "depth" : "picture", picture);
    }
    gtk_box_append(tile, GTK_WIDGET(pair));
    gtk_box_append(tile, g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars",
                                      1, "css-classes", (const char *[]){"caption", NULL}, NULL));
    gtk_list_item_set_child(item, GTK_WIDGET(tile));
}

static void cancel_and_unref(gpointer cancellable)
{
    g_cancellable_cancel(cancellable);
    g_object_unref(cancellable);
}

static void bind_tile(GObject *factory, GtkListItem *item)
{
    const GPtrArray *examples = g_object_get_data(factory, "examples");
    const RvExample *example = examples->pdata[gtk_list_item_get_position(item)];
    GtkWidget *tile = gtk_list_item_get_child(item);
    g_autofree char *caption = g_strdup_printf("%s, %s", example->name, rv_origin_name(example->origin));
    gtk_label_set_text(GTK_LABEL(gtk_widget_get_last_child(tile)), caption);
    gtk_widget_set_tooltip_text(tile, caption);
    show_pictures(G_OBJECT(tile), (RvPicture *[]){NULL, NULL});

    GCancellable *cancellable = g_cancellable_new();
    g_object_set_data_full(G_OBJECT(tile), "reading", cancellable, cancel_and_unref);
    g_autoptr(GTask) task = g_task_new(tile, cancellable, show_example, NULL);
    g_task_set_task_data(
        task,
        g_memdup2(&(Reading){g_strdup(g_object_get_data(factory, "folder")), example->id}, sizeof(Reading)),
        free_reading);
    g_task_run_in_thread(task, read_example);
}

void rv_example_grid_fill(GtkGridView *grid, const char *folder, GPtrArray *examples)
{
    GtkStringList *names = gtk_string_list_new(NULL);
    for (guint i = 0; i < examples->len; i++)
        gtk_string_list_append(names, ((RvExample *)examples->pdata[i])->name);
    g_autoptr(GtkListItemFactory) factory = gtk_signal_list_item_factory_new();
    g_autoptr(GtkMultiSelection) selection = gtk_multi_selection_new(G_LIST_MODEL(names));
    g_object_set_data_full(G_OBJECT(factory), "examples", g_ptr_array_ref(examples),
                           (GDestroyNotify)g_ptr_array_unref);
    g_object_set_data_full(G_OBJECT(factory), "folder", g_strdup(folder), g_free);
    g_signal_connect(factory, "setup", G_CALLBACK(set_up_tile), NULL);
    g_signal_connect(factory, "bind", G_CALLBACK(bind_tile), NULL);
    gtk_grid_view_set_model(grid, NULL);
    gtk_grid_view_set_factory(grid, factory);
    gtk_grid_view_set_model(grid, GTK_SELECTION_MODEL(selection));
}

GArray *rv_example_grid_get_selected(GtkGridView *grid)
{
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(RvExampleId));
    GtkSelectionModel *model = gtk_grid_view_get_model(grid);
    const GPtrArray *examples =
        model ? g_object_get_data(G_OBJECT(gtk_grid_view_get_factory(grid)), "examples") : NULL;
    for (guint i = 0; examples && i < examples->len; i++)
        if (gtk_selection_model_is_selected(model, i))
            g_array_append_val(ids, ((RvExample *)examples->pdata[i])->id);
    return ids;
}
