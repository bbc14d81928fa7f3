#include "rv-preview.h"

#include "rv-formats.h"
#include "rv-signals.h"
#include "rv-sketch.h"

enum { PLANNING, PLANNED, DELIVERED, WORKING, TRACKED, LIVE, N_SIGNALS };
enum { THUMBNAIL_SIDE = 176 };

#define CACHE_BUDGET ((gsize)600 << 20)

static const double draft_pixels = 1e6, gpu_pixels = 2.1e6, sketch_pixels = 3e5,
                    thumbnail_pixels = 0.6 * THUMBNAIL_SIDE * THUMBNAIL_SIDE;

static guint signals[N_SIGNALS];

typedef struct {
    RvLayerId id;
    RvLayer *layer;
    RvResult *result;
    GError *error;
    gboolean is_wanted; /* While planning. */
} Kept;

struct _RvPreview {
    GObject parent;
    RvDocument *document;
    RvMeasuredScript *script;
    RvWorker *worker;
    RvTracking *tracking;
    int pending_objects;
    RvPlan *plan;
    RvLayerId layer;
    double zoom, share_of_pixels;
    gboolean wants_photo, wants_thumbnails;
    GArray *targets; /* While planning. */
    double pixels;
    GArray *kept, *layers;
    gboolean is_closed, is_playing, is_live, has_gpu;
    gboolean has_shown_depth; /* Of the present source, and more than a sketch. */
    int screen_width, screen_height;
    int *stack_sizes; /* By output of the chosen stage; only a result can tell. */
    guint undelivered;
};

G_DEFINE_FINAL_TYPE(RvPreview, rv_preview, G_TYPE_OBJECT)

const RvStep *rv_preview_get_step(RvPreview *self, const RvStage *stage)
{
    return rv_plan_add(self->plan, (RvLayerId){.stage = stage}, thumbnail_pixels);
}

gboolean rv_preview_uses(RvPreview *self, const RvStage *stage)
{
    return rv_step_needs_stage(rv_preview_get_step(self, rv_layers()->stereo.stage), stage);
}

gboolean rv_preview_offers(RvPreview *self, const RvStage *stage)
{
    return stage->class->is_diagnostic ? !rv_preview_get_step(self, stage)->absence
                                       : rv_preview_uses(self, stage);
}

gboolean rv_preview_makes(RvPreview *self, const RvStage *stage)
{
    for (guint i = 0; i < self->kept->len && stage->class->is_diagnostic; i++) {
        const Kept *kept = &g_array_index(self->kept, Kept, i);
        if (rv_step_needs_stage(rv_preview_get_step(self, kept->id.stage), stage))
            return TRUE;
    }
    return stage == self->layer.stage || rv_preview_uses(self, stage);
}

RvPlan *rv_preview_get_plan(RvPreview *self)
{
    return self->plan;
}

static Kept *find_kept(RvPreview *self, RvLayerId id)
{
    for (guint i = 0; i < self->kept->len; i++)
        if (rv_layer_id_equal(g_array_index(self->kept, Kept, i).id, id))
            return &g_array_index(self->kept, Kept, i);
    return NULL;
}

static void clear_kept(gpointer data)
{
    Kept *kept = data;
    rv_layer_unref(kept->layer);
    rv_result_unref(kept->result);
    g_clear_error(&kept->error);
}

RvLayer *rv_preview_get_kept(RvPreview *self, RvLayerId id)
{
    return find_kept(self, id) ? find_kept(self, id)->layer : NULL;
}

const RvResult *rv_preview_get_kept_result(RvPreview *self, RvLayerId id)
{
    return find_kept(self, id) ? find_kept(self, id)->result : NULL;
}

const GError *rv_preview_get_kept_error(RvPreview *self, RvLayerId id)
{
    return find_kept(self, id) ? find_kept(self, id)->error : NULL;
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

/* Interleaved rows must be those of the screen itself. */
static const RvStep *plan_for_screen(RvPreview *self, RvLayerId id)
{
    const RvExtent extent = self->plan->source->extent;
    const double fit =
        MIN((double)self->screen_width / extent.width, (double)self->screen_height / extent.height);
    const double scale =
        rv_format_chosen(self->plan->settings)->layout.packing == RV_PACK_ROWS ? fit : MIN(fit, 1);
    return rv_plan_add_sized(self->plan, id, self->plan->frame, MAX((int)lround(scale * extent.width), 1),
                             MAX((int)lround(scale * extent.height), 1));
}

/* Its step is NULL if the target is quick itself. A sketch gives way to finished depth that lies on the disk.
 */
static RvTarget find_stand_in(RvPreview *self, RvTarget target, double pixels)
{
    RvCache *cache = rv_worker_cache(self->worker);
    const RvStep *plain = rv_step_without_plate(self->plan, target.step, target.id, cache);
    /* A photo's sketch is worse than the depth that the canvas still shows. */
    const gboolean may_sketch = self->plan->source->is_video || !self->has_shown_depth;
    const RvStep *sketch =
        may_sketch ? rv_sketch_step(self->plan, target.step, target.id, MIN(pixels, sketch_pixels), cache)
                   : NULL;
    const RvLayerId slow_part = sketch ? rv_find_slow_part(self->plan) : (RvLayerId){0};
    if (slow_part.stage) {
        target.better = plain;
        target.condition = rv_plan_add_at(self->plan, slow_part, self->plan->frame);
        target.condition_output = slow_part.output;
    }
    if (sketch)
        target.step = sketch;
    else if (plain != target.step)
        target.step = plain;
    else
        target.step = NULL;
    return target;
}

/* What takes long is sketched first. A draft makes do with the sketch. */
static void add_target(RvPreview *self, RvLayerId id, RvPurpose purpose, double pixels)
{
    const gboolean small = purpose == RV_FOR_STAGE_LIST || purpose == RV_FOR_LAYER_GRID;
    const RvTarget target = {.id = id,
                             .step = purpose == RV_FOR_SCREEN ? plan_for_screen(self, id)
                                                              : rv_plan_add(self->plan, id, pixels),
                             .purpose = purpose,
                             .thumbnail = small ? THUMBNAIL_SIDE : 0,
                             .urgent = !small};
    const gboolean draft = rv_document_is_dragging(self->document);
    const RvTarget stand_in =
        purpose == RV_FOR_CANVAS || (draft && !small) ? find_stand_in(self, target, pixels) : (RvTarget){0};
    if (stand_in.step)
        g_array_append_val(self->targets, stand_in);
    if (!stand_in.step || !draft)
        g_array_append_val(self->targets, target);
}

void rv_preview_want(RvPreview *self, RvLayerId id)
{
    if (!find_kept(self, id))
        g_array_append_vals(self->kept, &(Kept){id}, 1);
    if (!find_kept(self, id)->is_wanted)
        add_target(self, id, RV_FOR_KEEPING, self->pixels);
    find_kept(self, id)->is_wanted = TRUE;
}

void rv_preview_want_first(RvPreview *self, RvLayerId id)
{
    rv_preview_want(self, id);
    const RvTarget last = g_array_index(self->targets, RvTarget, self->targets->len - 1);
    if (last.purpose == RV_FOR_KEEPING && rv_layer_id_equal(last.id, id))
        g_array_prepend_val(g_array_set_size(self->targets, self->targets->len - 1), last);
}

static RvPlan *make_plan(RvPreview *self, const RvSource *source)
{
    g_autoptr(RvSettings) settings = rv_settings_copy(rv_document_get_settings(self->document));
    const int frame = rv_document_get_frame(self->document);
    rv_tracking_update(self->tracking, settings, source, frame);
    self->pending_objects = rv_tracking_hide_pending(self->tracking, settings);
    return rv_plan_new(settings, source, frame);
}

static void gather_wishes(RvPreview *self)
{
    for (guint i = 0; i < self->kept->len; i++)
        g_array_index(self->kept, Kept, i).is_wanted = FALSE;
    g_signal_emit(self, signals[PLANNING], 0);
    for (guint i = self->kept->len; i-- > 0;)
        if (!g_array_index(self->kept, Kept, i).is_wanted)
            g_array_remove_index_fast(self->kept, i);
}

static void add_thumbnails(RvPreview *self)
{
    for (RvPipeline stage = rv_pipeline(); *stage; stage++)
        if (rv_preview_makes(self, *stage))
            add_target(self, (RvLayerId){.stage = *stage}, RV_FOR_STAGE_LIST, thumbnail_pixels);
    for (guint i = 0; i < self->layers->len; i++)
        add_target(self, g_array_index(self->layers, RvLayerId, i), RV_FOR_LAYER_GRID, thumbnail_pixels);
}

static gboolean can_be_live(RvPreview *self)
{
    return self->is_playing && self->kept->len == 0 &&
           (rv_layer_id_equal(self->layer, rv_layers()->stereo) ||
            rv_layer_id_equal(self->layer, rv_layers()->stereo_wiggle) ||
            rv_layer_id_equal(self->layer, rv_layers()->depth));
}

void rv_preview_refresh(RvPreview *self)
{
    const RvSource *source = rv_document_get_source(self->document);
    if (!source || self->is_closed)
        return;
    if (self->plan && self->plan->source != source) {
        g_array_set_size(self->kept, 0);
        self->has_shown_depth = FALSE;
    }
    rv_plan_unref(self->plan);
    self->plan = make_plan(self, source);
    list_layers(self);

    const gboolean draft = rv_document_is_dragging(self->document);
    const double sharp_pixels = self->share_of_pixels * source->extent.width * source->extent.height;
    self->pixels = draft ? MIN(sharp_pixels, draft_pixels) : sharp_pixels;
    g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(RvTarget));
    self->targets = targets;
    add_target(self, rv_layers()->source, RV_FOR_PHOTO,
               self->wants_photo ? self->pixels : MIN(self->pixels, draft_pixels));
    add_target(self, self->layer, RV_FOR_CANVAS, self->pixels);
    if (self->screen_width > 0)
        add_target(self, rv_layers()->stereo, RV_FOR_SCREEN, self->pixels);
    gather_wishes(self);
    self->is_live = can_be_live(self);
    if (self->is_live)
        g_array_set_size(targets, 0);
    else if (self->wants_thumbnails)
        add_thumbnails(self);
    self->targets = NULL;
    self->undelivered = targets->len;
    rv_worker_submit(self->worker, self->plan, targets, draft && !self->is_live);
    g_signal_emit(self, signals[PLANNED], 0);
}

void rv_preview_close(RvPreview *self)
{
    g_autoptr(GArray) nothing = g_array_new(FALSE, FALSE, sizeof(RvTarget));
    self->is_closed = TRUE;
    rv_tracking_set_stopped(self->tracking, TRUE);
    if (self->plan)
        rv_worker_submit(self->worker, self->plan, nothing, FALSE);
}

static void note_reading(RvPreview *self, const RvDelivery *delivery)
{
    const RvTarget *target = &delivery->target;
    if (!delivery->result || target->id.stage != rv_layers()->stereo.stage || target->thumbnail ||
        delivery->plan != self->plan)
        return;
    const RvDepthReading *reading = rv_stereo_reading_of(delivery->result);
    if (target->step->plan == self->plan->sketch || self->pending_objects > 0)
        rv_measured_script_note_sketch(self->script, reading);
    else
        rv_measured_script_note(self->script, rv_measured_script_get_key(self->script), self->plan->frame,
                                reading, 1);
}

static void delivered(const RvDelivery *delivery, gpointer data)
{
    RvPreview *self = data;
    const RvLayerId id = delivery->target.id;
    if (self->is_closed || self->is_live || delivery->plan->source != rv_document_get_source(self->document))
        return;
    Kept *kept = delivery->target.purpose == RV_FOR_KEEPING ? find_kept(self, id) : NULL;
    if (kept) {
        clear_kept(kept);
        *kept = delivery->layer ? (Kept){.id = id,
                                         .layer = rv_layer_ref(delivery->layer),
                                         .result = rv_result_ref(delivery->result)}
                                : (Kept){.id = id, .error = g_error_copy(delivery->error)};
    }
    note_reading(self, delivery);
    const RvStep *step = delivery->target.step;
    if (delivery->layer && step->plan != delivery->plan->sketch &&
        rv_step_needs_stage(step, rv_layers()->depth.stage))
        self->has_shown_depth = TRUE;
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
    if (!RV_PREVIEW(self)->is_closed)
        g_signal_emit(self, signals[WORKING], 0, stage, activity, fraction);
}

static void tracked(gpointer data)
{
    RvPreview *self = data;
    if (self->is_closed)
        return;
    if (rv_tracking_hide_pending(self->tracking, NULL) != self->pending_objects)
        rv_preview_refresh(self);
    g_signal_emit(self, signals[TRACKED], 0);
}

RvMeasuredScript *rv_preview_get_script(RvPreview *self)
{
    return self->script;
}

RvTracking *rv_preview_get_tracking(RvPreview *self)
{
    return self->tracking;
}

gboolean rv_preview_lacks_objects(RvPreview *self)
{
    return self->pending_objects > 0;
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
    if (layer.stage != self->layer.stage) {
        g_free(self->stack_sizes);
        self->stack_sizes = g_new0(int, layer.stage->n_outputs);
    }
    self->layer = layer;
    rv_preview_refresh(self);
}

void rv_preview_set_zoom(RvPreview *self, double zoom)
{
    /* In steps, so that resizing the window finds most results cached. */
    const double share = MIN(1, exp2(ceil(2 * log2(zoom))));
    self->zoom = zoom;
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

void rv_preview_set_screen(RvPreview *self, int width, int height)
{
    self->screen_width = width;
    self->screen_height = height;
    rv_preview_refresh(self);
}

void rv_preview_set_has_gpu(RvPreview *self, gboolean has_gpu)
{
    self->has_gpu = has_gpu;
}

void rv_preview_set_playing(RvPreview *self, gboolean is_playing)
{
    self->is_playing = is_playing;
    rv_preview_refresh(self);
}

gboolean rv_preview_is_live(RvPreview *self)
{
    return self->is_live;
}

RvLiveOrder rv_preview_get_live_order(RvPreview *self)
{
    const RvExtent extent = self->plan->source->extent;
    const double pixels = MIN(self->zoom * self->zoom * extent.width * extent.height,
                              self->has_gpu ? gpu_pixels : draft_pixels);
    const RvStep *step = self->screen_width > 0 ? plan_for_screen(self, rv_layers()->source)
                                                : rv_plan_add(self->plan, rv_layers()->source, pixels);
    const gboolean wants_stereo =
        self->screen_width > 0 || rv_layer_id_equal(self->layer, rv_layers()->stereo);
    const gboolean shows_wiggle = rv_layer_id_equal(self->layer, rv_layers()->stereo_wiggle);
    return (RvLiveOrder){.settings = rv_document_get_settings(self->document),
                         .width = step->width,
                         .height = step->height,
                         .wants_stereo = wants_stereo,
                         .wants_wiggle = shows_wiggle && !wants_stereo,
                         .has_gpu = self->has_gpu,
                         .lacks_objects = !rv_tracking_is_complete(self->tracking)};
}

void rv_preview_show_live(RvPreview *self, const RvLiveFrame *live)
{
    g_signal_emit(self, signals[LIVE], 0, live);
}

const GArray *rv_preview_get_layers(RvPreview *self)
{
    return self->layers;
}

gboolean rv_preview_is_settled(RvPreview *self)
{
    const gboolean awaits_objects = self->pending_objects > 0 && !rv_tracking_is_stopped(self->tracking);
    return self->plan && self->undelivered == 0 && !self->is_playing && !awaits_objects &&
           !rv_document_is_dragging(self->document) && !rv_document_is_opening(self->document);
}

static void finalize(GObject *object)
{
    RvPreview *self = RV_PREVIEW(object);
    rv_tracking_free(self->tracking);
    rv_worker_free(self->worker);
    rv_plan_unref(self->plan);
    g_array_unref(self->layers);
    g_free(self->stack_sizes);
    g_array_unref(self->kept);
    g_object_unref(self->script);
    g_object_unref(self->document);
    G_OBJECT_CLASS(rv_preview_parent_class)->finalize(object);
}

static void rv_preview_class_init(RvPreviewClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    signals[PLANNING] = rv_signal_new(class, "planning", FALSE);
    signals[PLANNED] = rv_signal_new(class, "planned", FALSE);
    signals[TRACKED] = rv_signal_new(class, "tracked", FALSE);
    signals[LIVE] = rv_signal_new(class, "live", TRUE);
    signals[DELIVERED] = rv_signal_new(class, "delivered", TRUE);
    signals[WORKING] = g_signal_new("working", RV_TYPE_PREVIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                    G_TYPE_NONE, 3, G_TYPE_POINTER, G_TYPE_STRING, G_TYPE_DOUBLE);
}

static void rv_preview_init(RvPreview *self)
{
    self->worker = rv_worker_new(CACHE_BUDGET, &(RvWorkerCallbacks){delivered, working}, self);
    rv_pipeline_use_disk(rv_worker_cache(self->worker));
    self->tracking = rv_tracking_new(rv_worker_cache(self->worker), tracked, self);
    self->layer = rv_layers()->stereo;
    self->stack_sizes = g_new0(int, self->layer.stage->n_outputs);
    self->layers = g_array_new(FALSE, FALSE, sizeof(RvLayerId));
    self->kept = g_array_new(FALSE, FALSE, sizeof(Kept));
    g_array_set_clear_func(self->kept, clear_kept);
    self->share_of_pixels = 0.125;
    self->zoom = sqrt(self->share_of_pixels);
}

RvPreview *rv_preview_new(RvDocument *document)
{
    RvPreview *self = g_object_new(RV_TYPE_PREVIEW, NULL);
    self->document = g_object_ref(document);
    self->script = rv_measured_script_new(document);
    rv_follow(document, "changed", rv_preview_refresh, self);
    return self;
}
