#include "rv-preview.h"

enum { PLANNING, PLANNED, DELIVERED, WORKING, N_SIGNALS };
enum { THUMBNAIL_SIDE = 176 };

#define CACHE_BUDGET ((gsize)600 << 20)

static const double draft_pixels = 1e6, thumbnail_pixels = 0.6 * THUMBNAIL_SIDE * THUMBNAIL_SIDE;

static guint signals[N_SIGNALS];

struct _RvPreview {
    GObject parent;
    RvDocument *document;
    RvWorker *worker;
    RvPlan *plan;
    RvLayerId layer;
    double share_of_pixels;
    gboolean wants_photo, wants_thumbnails;
GArray *targets; /* While planning. */
double pixels;
GArray *layers;
    int stack_sizes[RV_MOST_PORTS]; /* By output of the chosen stage; only a result can tell. */
    guint undelivered;
};

G_DEFINE_FINAL_TYPE(RvPreview, rv_preview, G_TYPE_OBJECT)

const RvStep *rv_preview_get_step(RvPreview *self, const RvStage *stage)
{
    return rv_plan_add(self->plan, (RvLayerId){.stage = stage}, thumbnail_pixels);
}

gboolean rv_preview_uses(RvPreview *self, const RvStage *stage)
{
    return rv_step_needs_stage(rv_preview_get_step(self, rv_layer_named("stereo").stage), stage);
}

static void list_layers(RvPreview *self)
{
    const RvStage *stage = self->layer.stage;
    const RvStep *step = rv_preview_get_step(self, stage);
    g_array_set_size(self->layers, 0);
    for (RvLayerId id = {stage}; rv_layer_id_output(id)->id; id.output++)
        for (id.channel = 0;
             rv_step_makes(step, id.output) && id.channel < MAX(1, self->stack_sizes[id.output]);
             id.channel++)
            g_array_append_val(self->layers, id);
    if (self->layers->len > 0 && !rv_step_makes(step, self->layer.output))
        self->layer = g_array_index(self->layers, RvLayerId, 0);
}

static void add_target(RvPreview *self, GArray *targets, RvLayerId id, RvPurpose purpose, double pixels)
{
    const gboolean small = purpose == RV_FOR_STAGE_LIST || purpose == RV_FOR_LAYER_GRID;
    const RvTarget target = {id, rv_plan_add(self->plan, id, pixels), purpose, small ? THUMBNAIL_SIDE : 0,
                             !small};
    g_array_append_val(targets, target);
}

void rv_preview_want(RvPreview *self, RvLayerId id, RvPurpose purpose)
{
    add_target(self, self->targets, id, purpose, self->pixels);
}

void rv_preview_refresh(RvPreview *self)
{
    const RvSource *source = rv_document_get_source(self->document);
    if (!source)
        return;
    rv_plan_unref(self->plan);
    self->plan =
        rv_plan_new(rv_document_get_settings(self->document), source, rv_document_get_frame(self->document));
    list_layers(self);

    const gboolean draft = rv_document_is_dragging(self->document);
    const double sharp_pixels = self->share_of_pixels * source->extent.width * source->extent.height;
    const double pixels = draft ? MIN(sharp_pixels, draft_pixels) : sharp_pixels;
    g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(RvTarget));
    add_target(self, targets, rv_layer_named("source"), RV_FOR_PHOTO,
               self->wants_photo ? pixels : MIN(pixels, draft_pixels));
    add_target(self, targets, self->layer, RV_FOR_CANVAS, pixels);
    self->targets = targets;
self->pixels = pixels;
g_signal_emit(self, signals[PLANNING], 0);
self->targets = NULL;
for (RvPipeline stage = rv_pipeline(); *stage && self->wants_thumbnails; stage++) if (*stage == self->layer.stage || rv_preview_uses(self, *stage))
            add_target(self, targets, (RvLayerId){.stage = *stage}, RV_FOR_STAGE_LIST, thumbnail_pixels);
    for (guint i = 0; i < self->layers->len && self->wants_thumbnails; i++) add_target(self, targets, g_array_index(self->layers, RvLayerId, i), RV_FOR_LAYER_GRID,
                   thumbnail_pixels);

    self->undelivered = targets->len;
    rv_worker_submit(self->worker, self->plan, targets, draft);
    g_signal_emit(self, signals[PLANNED], 0);
}

static void delivered(const RvDelivery *delivery, gpointer data)
{
    RvPreview *self = data;
    const RvLayerId id = delivery->target.id;
    if (delivery->plan->source != rv_document_get_source(self->document))
        return;
    self->undelivered -= delivery->plan == self->plan;
    g_signal_emit(self, signals[DELIVERED], 0, delivery);
    if (delivery->result && id.stage == self->layer.stage && rv_layer_id_output(id)->stacked &&
        self->stack_sizes[id.output] != rv_result_count_layers(delivery->result, id)) {
        self->stack_sizes[id.output] = rv_result_count_layers(delivery->result, id);
        rv_preview_refresh(self);
    }
}

static void working(const RvStage *stage, const char *activity, double fraction, gpointer self)
{
    g_signal_emit(self, signals[WORKING], 0, stage, activity, fraction);
}

RvDocument *rv_preview_get_document(RvPreview *self)
{
    return self->document;
}

RvCache *rv_preview_get_cache(RvPreview *self)
{
    return rv_worker_cache(self->worker);
}

RvLayerId rv_preview_get_layer(RvPreview *self)
{
    return self->layer;
}

void rv_preview_set_layer(RvPreview *self, RvLayerId layer)
{
    if (rv_layer_id_equal(layer, self->layer))
        return;
    if (layer.stage != self->layer.stage)
        memset(self->stack_sizes, 0, sizeof self->stack_sizes);
    self->layer = layer;
    rv_preview_refresh(self);
}

void rv_preview_set_zoom(RvPreview *self, double zoom)
{
    /* In steps, so that resizing the window finds most results cached. */
    const double share = MIN(1, exp2(ceil(2 * log2(zoom))));
    if (share == self->share_of_pixels)
        return;
    self->share_of_pixels = share;
    rv_preview_refresh(self);
}

void rv_preview_set_wants_photo(RvPreview *self, gboolean wants_photo)
{
    if (wants_photo == self->wants_photo)
        return;
    self->wants_photo = wants_photo;
    rv_preview_refresh(self);
}

void rv_preview_set_wants_thumbnails(RvPreview *self, gboolean wants_thumbnails)
{
    self->wants_thumbnails = wants_thumbnails;
    rv_preview_refresh(self);
}

const GArray *rv_preview_get_layers(RvPreview *self)
{
    return self->layers;
}

gboolean rv_preview_is_settled(RvPreview *self)
{
    return self->plan && self->undelivered == 0 && !rv_document_is_dragging(self->document) &&
           !rv_document_is_opening(self->document);
}

static void finalize(GObject *object)
{
    RvPreview *self = RV_PREVIEW(object);
    rv_worker_free(self->worker);
    rv_plan_unref(self->plan);
    g_array_unref(self->layers);
    g_object_unref(self->document);
    G_OBJECT_CLASS(rv_preview_parent_class)->finalize(object);
}

static void rv_preview_class_init(RvPreviewClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    signals[PLANNING] = g_signal_new("planning", RV_TYPE_PREVIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
signals[PLANNED] =
        g_signal_new("planned", RV_TYPE_PREVIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    signals[DELIVERED] = g_signal_new("delivered", RV_TYPE_PREVIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                      G_TYPE_NONE, 1, G_TYPE_POINTER);
    signals[WORKING] = g_signal_new("working", RV_TYPE_PREVIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                    G_TYPE_NONE, 3, G_TYPE_POINTER, G_TYPE_STRING, G_TYPE_DOUBLE);
}

static void rv_preview_init(RvPreview *self)
{
    self->worker = rv_worker_new(CACHE_BUDGET, &(RvWorkerCallbacks){delivered, working}, self);
    self->layer = rv_layer_named("stereo");
    self->layers = g_array_new(FALSE, FALSE, sizeof(RvLayerId));
    self->share_of_pixels = 0.125;
}

RvPreview *rv_preview_new(RvDocument *document)
{
    RvPreview *self = g_object_new(RV_TYPE_PREVIEW, NULL);
    self->document = g_object_ref(document);
    g_signal_connect_object(document, "changed", G_CALLBACK(rv_preview_refresh), self, G_CONNECT_SWAPPED);
    return self;
}
