#include "rv-instances.h"
#include "rv-shaper.h"
#include "rv-stages.h"

enum { MATTES, OBJECTS };
enum { SCULPTED, FOCUS };

typedef struct {
    const char *keys;
} Parameters;

static const RvParameter parameters[] = {
    {"keys", N_("Keys"),
     N_("Each is “OBJECT FRAME NAME=VALUE…”, with a star for all frames. Semicolons separate them."),
     RV_FIELD(TEXT, keys), .of_source = TRUE, .hidden = TRUE, .is_list = TRUE, .keyed_by_stage = TRUE,
     .check = rv_shape_keys_check},
    {0},
};

static gboolean plan(RvPlanning *planning, GError **error G_GNUC_UNUSED)
{
    planning->omits[FOCUS] = !strstr(((const Parameters *)planning->parameters)->keys, "converge=");
    return TRUE;
}

static void give_shapes(const RvRun *run, GArray *instances)
{
    g_autoptr(GArray) keys = rv_shape_keys_parse(((const Parameters *)run->parameters)->keys, NULL);
    for (guint i = 0; i < instances->len; i++) {
        RvInstance *instance = &g_array_index(instances, RvInstance, i);
        instance->shape = rv_shape_at(keys, instance->id, run->frame);
    }
}

static gboolean find_edits(const RvRun *run, RvKey *key, gboolean *is_idle G_GNUC_UNUSED, GError **error)
{
    g_autoptr(RvResult) objects = rv_run_fetch(run, OBJECTS, run->frame, error);
    if (!objects)
        return FALSE;
    g_autoptr(RvResult) shaped = rv_result_new(0);
    GArray *instances = rv_instances_add_to(shaped, objects);
    give_shapes(run, instances);
    for (guint i = 0; i < instances->len; i++)
        rv_key_add(key, &g_array_index(instances, RvInstance, i).shape, sizeof(RvShape));
    return TRUE;
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    GArray *instances = rv_instances_add_to(run->result, run->inputs[MATTES]);
    give_shapes(run, instances);
    RvImage **out = run->result->images;
    out[SCULPTED] = rv_instances_new_stack(instances, run->images[MATTES]);
    out[FOCUS] = rv_instances_new_stack(instances, run->images[MATTES]);
    for (int i = 0; i < (int)instances->len; i++) {
        const RvShape *shape = &g_array_index(instances, RvInstance, i).shape;
        const RvImage alpha = rv_image_view(run->images[MATTES], i);
        RvImage sculpted = rv_image_view(out[SCULPTED], i);
        rv_shaper_sculpt(shape, &alpha, &sculpted);
        for (gsize pixel = 0; pixel < rv_image_area(&alpha); pixel++)
            rv_image_plane(out[FOCUS], i)[pixel] = shape->converge * alpha.data[pixel];
    }
    return TRUE;
}

const RvStageClass rv_shaping_class = {
    .id = "shaping",
    .title = N_("Shaping"),
    .summary = N_("What you have asked of each object at this frame, and the relief that rounding and "
                  "tilting add to it."),
    .equation = "Δu = −1 inside, u = 0 on the outline;  roundness ∝ √u",
    .symbols =
        N_("u: the height of a membrane that is fixed to the outline and blown up. Δ: the Laplace operator."),
    .weakness = N_("Rounding knows only the outline, so an arm before a body gets no bulge of its own."),
    .inputs = (const RvInput[]){{"matting.mattes"}, {"objects.masks", .any_frame = TRUE}, {0}},
    .outputs = (const RvOutput[]){{"relief", N_("Added relief"), RV_KIND_SIGNED, .stacked = TRUE},
                                  {"focus", N_("Pull on the convergence"), RV_KIND_MASK, .stacked = TRUE},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .plan = plan,
    .find_edits = find_edits,
    .run = run,
};
