#include "rv-thumbnails.h"

#include "rv-signals.h"

enum { PIXELS = 8000, MOST_KEPT = 600 };

static guint ready_signal;

struct _RvThumbnails {
    GObject parent;
    RvPreview *preview;
    RvSource *source;     /* Its own, so that the preview's decoders keep their places. */
    GHashTable *pictures; /* By frame. One that cannot be read is there as NULL. */
    GCancellable *making; /* While one is being made. */
    gboolean gives_way;
};

G_DEFINE_FINAL_TYPE(RvThumbnails, rv_thumbnails, G_TYPE_OBJECT)

typedef struct {
    RvSource *model, *source;
    int frame;
    RvPicture *picture;
} Order;

static void free_order(gpointer data)
{
    Order *order = data;
    rv_source_unref(order->model);
    rv_source_unref(order->source);
    rv_picture_unref(order->picture);
    g_free(order);
}

static void make(GTask *task, gpointer unused G_GNUC_UNUSED, gpointer data, GCancellable *cancellable)
{
    Order *order = data;
    g_cancellable_push_current(cancellable);
    if (!order->source)
        order->source = rv_source_open_as(order->model->path, order->model->options, NULL);
    if (order->source && order->frame < order->source->extent.frames) {
        order->picture = rv_source_small_frame(order->source, order->frame, PIXELS, NULL);
        rv_source_release_frame(order->source, order->frame);
    }
    g_cancellable_pop_current(cancellable);
    g_task_return_boolean(task, TRUE);
}

/* A cancelled task's @data may be gone. */
static void made(GObject *unused G_GNUC_UNUSED, GAsyncResult *result, gpointer data)
{
    if (!g_task_propagate_boolean(G_TASK(result), NULL))
        return;
    RvThumbnails *self = data;
    Order *order = g_task_get_task_data(G_TASK(result));
    g_clear_object(&self->making);
    self->source = g_steal_pointer(&order->source);
    if (g_hash_table_size(self->pictures) == MOST_KEPT)
        g_hash_table_remove_all(self->pictures);
    g_hash_table_insert(self->pictures, GINT_TO_POINTER(order->frame), g_steal_pointer(&order->picture));
    g_signal_emit(self, ready_signal, 0);
}

const RvPicture *rv_thumbnails_get(RvThumbnails *self, int frame)
{
    if (g_hash_table_contains(self->pictures, GINT_TO_POINTER(frame)) || self->making || self->gives_way)
        return g_hash_table_lookup(self->pictures, GINT_TO_POINTER(frame));
    const Order order = {.model =
                             rv_source_ref(rv_document_get_source(rv_preview_get_document(self->preview))),
                         .source = g_steal_pointer(&self->source),
                         .frame = frame};
    self->making = g_cancellable_new();
    g_autoptr(GTask) task = g_task_new(NULL, self->making, made, self);
    g_task_set_task_data(task, g_memdup2(&order, sizeof order), free_order);
    g_task_run_in_thread(task, make);
    return NULL;
}

static void forget(RvThumbnails *self)
{
    g_cancellable_cancel(self->making);
    g_clear_object(&self->making);
    g_clear_pointer(&self->source, rv_source_unref);
    g_hash_table_remove_all(self->pictures);
}

static void give_way(RvThumbnails *self, const RvStage *running)
{
    self->gives_way = running || rv_preview_is_live(self->preview);
    if (!self->gives_way)
        g_signal_emit(self, ready_signal, 0);
}

static void finalize(GObject *object)
{
    RvThumbnails *self = RV_THUMBNAILS(object);
    forget(self);
    g_hash_table_unref(self->pictures);
    g_object_unref(self->preview);
    G_OBJECT_CLASS(rv_thumbnails_parent_class)->finalize(object);
}

static void rv_thumbnails_class_init(RvThumbnailsClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    ready_signal = rv_signal_new(class, "ready", FALSE);
}

static void rv_thumbnails_init(RvThumbnails *self)
{
    self->pictures = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)rv_picture_unref);
}

RvThumbnails *rv_thumbnails_new(RvPreview *preview)
{
    RvThumbnails *self = g_object_new(RV_TYPE_THUMBNAILS, NULL);
    self->preview = g_object_ref(preview);
    rv_follow(rv_preview_get_document(preview), "opened", forget, self);
    rv_follow(preview, "working", give_way, self);
    return self;
}
