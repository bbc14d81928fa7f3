#include "rv-flows.h"
#include "rv-instances.h"
#include "rv-matte-file.h"
#include "rv-shots.h"
#include "rv-stages.h"
#include "rv-tracker.h"

enum { SHOTS };
enum { MASKS, LOGITS };

/* A frame's masks and mattes are all in memory at once. */
enum { MOST_IN_A_FRAME = 250, MOST_MATTE_MEGAPIXELS = 500 };

typedef struct {
    const char *list;
    RvTrackingOptions tracking;
} Parameters;

static const RvParameter parameters[] = {
    {"list", N_("Objects"),
     N_("Each is a number, and then boxes and clicks or a matte's file. Semicolons separate them."),
     RV_FIELD(TEXT, list), .of_source = TRUE, .hidden = TRUE, .is_list = TRUE, .keyed_by_stage = TRUE,
     .check = rv_objects_check, .map_paths = rv_objects_map_paths},
    {"agreement", N_("Agreement"),
     N_("Where the masks that the flow brings from both sides overlap less, the network runs on a frame "
        "between."),
     RV_FIELD(NUMBER, tracking.agreement), RV_RANGE(0.85, 0, 1)},
    {"closest", N_("Shortest interval"),
     N_("The network runs on no frames that are closer together. Lower follows fast limbs better, and is "
        "slower."),
     RV_FIELD(COUNT, tracking.closest), RV_RANGE(2, 1, RV_LEG_FRAMES), .unit = N_("frames")},
    {0},
};

static gboolean plan(RvPlanning *planning, GError **error)
{
    g_autoptr(GArray) objects = rv_objects_parse(((const Parameters *)planning->parameters)->list, NULL);
    gboolean has_any = FALSE, needs_network = FALSE;
    for (guint i = 0; i < objects->len; i++) {
        const RvObject *object = &g_array_index(objects, RvObject, i);
        has_any |= !object->scope.is_hidden;
        needs_network |= !object->scope.is_hidden && !object->file;
        if (object->file && rv_scope_covers(&object->scope, planning->frame) &&
            !rv_matte_file_add_to_key(object->file, planning->source, planning->frame, &planning->key, error))
            return FALSE;
    }
    if (!has_any)
        return rv_fail(error, RV_ERROR_ABSENT, _("No object has been picked"));
    return needs_network ? rv_plan_using_sam(planning, error) : rv_plan_reading_frame(planning, error);
}

static void widen_to_prompts(RvSpan *span, const GArray *prompts)
{
    for (guint i = 0; i < prompts->len; i++) {
        const int frame = g_array_index(prompts, RvPrompt, i).frame;
        *span = (RvSpan){MIN(span->first, frame), MAX(span->last, frame)};
    }
}

static void keep_prompts_within(GArray *prompts, RvSpan shot)
{
    for (guint i = prompts->len; i-- > 0;) {
        const int frame = g_array_index(prompts, RvPrompt, i).frame;
        if (frame < shot.first || frame > shot.last)
            g_array_remove_index(prompts, i);
    }
}

/* Those that reach the run's frame, with the prompts that lie in its shot. */
static GArray *find_objects(const RvRun *run, GError **error)
{
    g_autoptr(GArray) objects = rv_objects_parse(((const Parameters *)run->parameters)->list, NULL);
    RvSpan shot = {run->frame, run->frame};
    for (guint i = 0; i < objects->len; i++)
        if (rv_scope_covers(&g_array_index(objects, RvObject, i).scope, run->frame))
            widen_to_prompts(&shot, g_array_index(objects, RvObject, i).prompts);
    if (!rv_narrow_to_shot(run, SHOTS, run->frame, &shot, error))
        return NULL;
    for (guint i = objects->len; i-- > 0;) {
        const RvObject *object = &g_array_index(objects, RvObject, i);
        keep_prompts_within(object->prompts, shot);
        if (!rv_scope_covers(&object->scope, run->frame) || (!object->file && object->prompts->len == 0))
            g_array_remove_index(objects, i);
    }
    return g_steal_pointer(&objects);
}

static RvTracker tracker_of(const RvRun *run, const RvObject *object)
{
    return (RvTracker){.prompts = object->prompts,
                       .shots = SHOTS,
                       .options = ((const Parameters *)run->parameters)->tracking};
}

static gboolean find_edits(const RvRun *run, RvKey *key, gboolean *is_idle, GError **error)
{
    g_autoptr(GArray) objects = find_objects(run, error);
    if (!objects)
        return FALSE;
    *is_idle = objects->len == 0;
    for (guint i = 0; i < objects->len; i++) {
        const RvObject *object = &g_array_index(objects, RvObject, i);
        const RvTracker tracker = tracker_of(run, object);
        rv_key_add_number(key, object->id);
        rv_key_add_number(key, object->file ? 0 : rv_tracker_key(run, &tracker));
    }
    return TRUE;
}

static RvImage *find_logits(const RvRun *run, const RvObject *object, const RvImage *size,
                            RvInstance *instance, GError **error)
{
    const RvTracker tracker = tracker_of(run, object);
    if (!object->file)
        return rv_tracker_find(run, &tracker, &instance->uncertainty, error);
    instance->matte = (RvPatch){rv_matte_file_read(object->file, run->source, run->frame, error), RV_WHOLE};
    RvImage *logits = instance->matte.image ? rv_image_resize_like(instance->matte.image, size) : NULL;
    if (logits)
        rv_image_rescale(logits, 2 * RV_SURE_LOGIT, -RV_SURE_LOGIT);
    return logits;
}

static gboolean run(RvRun *run, GError **error)
{
    g_autoptr(GArray) objects = find_objects(run, error);
    if (!objects)
        return FALSE;
    if (objects->len > MOST_IN_A_FRAME)
        return rv_fail(error, RV_ERROR_FAILED, _("This frame has %u objects; the limit is %d"), objects->len,
                       MOST_IN_A_FRAME);
    gsize matte_pixels = 0;
    GArray *instances = g_array_set_size(rv_instances_add_to(run->result, NULL), objects->len);
    g_autoptr(RvImage) size = rv_mask_new(run->source);
    RvImage **out = run->result->images;
    out[MASKS] = rv_instances_new_stack(instances, size);
    out[LOGITS] = rv_instances_new_stack(instances, size);
    for (int i = 0; i < (int)objects->len; i++) {
        RvInstance *instance = &g_array_index(instances, RvInstance, i);
        instance->id = g_array_index(objects, RvObject, i).id;
        g_autoptr(RvImage) logits =
            find_logits(run, &g_array_index(objects, RvObject, i), size, instance, error);
        if (!logits)
            return FALSE;
        matte_pixels += instance->matte.image ? rv_image_area(instance->matte.image) : 0;
        if (matte_pixels > (gsize)MOST_MATTE_MEGAPIXELS * 1000000)
            return rv_fail(error, RV_ERROR_FAILED,
                           _("This frame's mattes pass the limit of %d megapixels in all"),
                           MOST_MATTE_MEGAPIXELS);
        for (gsize pixel = 0; pixel < rv_image_area(size); pixel++) {
            rv_image_plane(out[LOGITS], i)[pixel] = logits->data[pixel];
            rv_image_plane(out[MASKS], i)[pixel] = 1 / (1 + expf(-logits->data[pixel]));
        }
    }
    return TRUE;
}

const RvStageClass rv_objects_class = {
    .id = "objects",
    .title = N_("Objects"),
    .summary =
        N_("SAM 2.1 finds what you have clicked, and knows it again in some frames of its shot. The flow "
           "carries it to the others."),
    .weakness =
        N_("It may take one of several similar things for another, and misses what is thin and fast."),
    .reference = "Ravi et al., 2024",
    .inputs =
        (const RvInput[]){{"shots.marks", .optional = TRUE, .any_frame = TRUE}, RV_FLOW_INPUTS(TRUE), {0}},
    .outputs = (const RvOutput[]){{"masks", N_("Rough mask"), RV_KIND_MASK, .stacked = TRUE},
                                  {"logits", N_("Logits"), RV_KIND_SIGNED, .stacked = TRUE},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .plan = plan,
    .find_edits = find_edits,
    .run = run,
};
