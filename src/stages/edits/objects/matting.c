#include "rv-instances.h"
#include "rv-marks.h"
#include "rv-matte.h"
#include "rv-plan.h"
#include "rv-retouch.h"
#include "rv-stages.h"

enum { LOGITS, BRUSH };
enum { MATTES, COLOUR };

typedef struct {
    float reach, belief;
} Parameters;

static const RvParameter parameters[] = {
    {"reach", N_("Reach"),
     N_("How far from the rough outline a pixel's colour may decide its side. Loose hair needs more."),
     RV_FIELD(NUMBER, reach), RV_RANGE(2, 0.5, 8), .unit = RV_UNIT_SIZE, .curved = TRUE},
    {"belief", N_("Weight of colour"),
     N_("How much colour counts against the network. At 0 the rough mask is only enlarged."),
     RV_FIELD(NUMBER, belief), RV_RANGE(0.4, 0, 5), .curved = TRUE},
    {0},
};

/* An edge is keyed with the rest of its object's shape. */
static GArray *read_keys(const RvSettings *settings)
{
    return rv_shape_keys_parse(rv_settings_text(settings, rv_parameters()->shaping.keys), NULL);
}

static gboolean plan(RvPlanning *planning, GError **error)
{
    g_autoptr(GArray) keys = read_keys(planning->settings);
    for (guint i = 0; i < keys->len; i++) {
        const int object = g_array_index(keys, RvShapeKey, i).object;
        if (i > 0 && g_array_index(keys, RvShapeKey, i - 1).object == object)
            continue;
        const RvShape shape = rv_shape_at(keys, object, planning->frame);
        if (shape.grow != 0 || shape.feather != 0)
            rv_key_add(&planning->key, (const float[]){(float)object, shape.grow, shape.feather},
                       3 * sizeof(float));
    }
    return rv_plan_reading_frame(planning, error);
}

static gboolean fetch_brush(const RvRun *run, RvResult **brush, GError **error)
{
    return !rv_run_can_fetch(run, BRUSH) || (*brush = rv_run_fetch(run, BRUSH, run->frame, error));
}

/* No stroke of depth makes the mattes again. */
static gboolean find_edits(const RvRun *run, RvKey *key, gboolean *is_idle G_GNUC_UNUSED, GError **error)
{
    g_autoptr(RvResult) brush = NULL;
    if (!fetch_brush(run, &brush, error))
        return FALSE;
    const GArray *marks = rv_marks_of(brush);
    gboolean is_painted = FALSE;
    for (guint i = 0; marks && i < marks->len; i++) {
        const RvMark *mark = &g_array_index(marks, RvMark, i);
        is_painted |= rv_tool_paints_matte(mark->tool);
        if (rv_tool_paints_matte(mark->tool) || (is_painted && mark->tool == RV_TOOL_ERASE)) {
            rv_key_add(key, mark, offsetof(RvMark, box));
            rv_key_add(key, mark->points->data, mark->points->len * sizeof(RvPoint));
        }
    }
    return TRUE;
}

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    const RvImage *stack = run->images[LOGITS];
    g_autoptr(RvPicture) frame = rv_source_frame(run->source, run->frame, error);
    g_autoptr(RvResult) brush = NULL;
    if (!frame || !fetch_brush(run, &brush, error))
        return FALSE;
    g_autoptr(GArray) keys = read_keys(run->step->plan->settings);
    run->result->pictures[COLOUR] = rv_picture_resize(frame, stack->width, stack->height);
    const RvPicture *small = run->result->pictures[COLOUR];
    const RvMatteOptions options = {.reach = rv_max(rv_image_length(stack, p->reach), 1),
                                    .belief = p->belief};
    GArray *instances = rv_instances_add_to(run->result, run->inputs[LOGITS]);
    run->result->images[MATTES] = rv_instances_new_stack(instances, stack);
    for (int i = 0; i < (int)instances->len; i++) {
        RvInstance *instance = &g_array_index(instances, RvInstance, i);
        const RvImage logits = rv_image_view(stack, i);
        RvImage alpha = rv_image_view(run->result->images[MATTES], i);
        if (!instance->matte.image)
            instance->matte = rv_matte_fit(&logits, frame, &options);
        const RvShape shape = rv_shape_at(keys, instance->id, run->frame);
        rv_retouch_matte(instance, &shape, rv_marks_of(brush), frame, small);
        rv_matte_add(&instance->matte, small, &alpha);
    }
    return TRUE;
}

const RvStageClass rv_matting_class = {
    .id = "matting",
    .title = N_("Matting"),
    .summary = N_("Learns the colours on both sides of each outline, so that every pixel can be given its "
                  "share of the object. Your strokes on a matte, its growth and its feather follow."),
    .equation = "α = a · I + b;  a ∝ Σ⁻¹ (μ_inside − μ_outside)",
    .symbols = N_("α: the object's share of a pixel. I: its colour. μ, Σ: the mean and the covariance of the "
                  "colours near the outline. a, b: the line that is fitted there."),
    .weakness = N_("Where both sides have the same colours, the rough outline stays."),
    .inputs =
        (const RvInput[]){{"objects.logits"}, {"brush.matte", .optional = TRUE, .any_frame = TRUE}, {0}},
    .outputs = (const RvOutput[]){{"mattes", N_("Small matte"), RV_KIND_MASK, .stacked = TRUE},
                                  {"colour", N_("Small picture"), RV_KIND_COLOUR},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .plan = plan,
    .find_edits = find_edits,
    .run = run,
};
