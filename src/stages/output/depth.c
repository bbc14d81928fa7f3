#include "rv-curve.h"
#include "rv-map-parameters.h"
#include "rv-marks.h"
#include "rv-output-details.h"
#include "rv-upsample.h"

enum { PICTURE, COLOUR, SHARPENED, STEADY, FUSED, STEADY_VARIANCE, VARIANCE, BRUSH };
enum { NEARNESS, UNCERTAINTY, PLAIN };

typedef struct {
    float edge_tolerance;
    const char *file, *curve;
    int holds;
    gboolean stretch;
} Parameters;

static gboolean check_curve(const char *text, GError **error)
{
    return rv_curve_parse(&(RvCurve){0}, text, error);
}

static const RvParameter parameters[] = {
    {"edge-tolerance", N_("Edge tolerance"),
     N_("At a depth edge, a pixel follows the neighbours whose colour is about this close. At 0 the map is "
        "simply enlarged."),
     RV_FIELD(NUMBER, edge_tolerance), RV_RANGE(12, 0, 100), .unit = RV_UNIT_LEVELS, .curved = TRUE},
    {"file", N_("Finished map"),
     N_("A depth map to take as it is, in place of every stage above but the brush. It may be a folder of "
        "maps, and for a video a video."),
     RV_FIELD(FILE, file), .of_source = TRUE},
    RV_MAP_PARAMETERS,
    {"curve", N_("Curve"), N_("Reshapes the depth. Points are “IN,OUT” from 0 to 1, and spaces part them."),
     RV_FIELD(TEXT, curve), .hidden = TRUE, .check = check_curve},
    {0},
};

static gboolean needs_input(const RvPlanning *planning, int input)
{
    const gboolean has_file = *((const Parameters *)planning->parameters)->file != '\0';
    const gboolean is_uncertainty = planning->output == UNCERTAINTY;
    switch (input) {
    case BRUSH:
        return has_file && !is_uncertainty;
    case PICTURE:
    case COLOUR:
        return !has_file;
    case STEADY_VARIANCE:
    case VARIANCE:
        return !has_file && is_uncertainty;
    default:
        return !has_file && !is_uncertainty;
    }
}

static const RvDetailsType place_type = {.size = sizeof(RvRect)};

const RvRect *rv_depth_place_of(const RvResult *depth)
{
    return rv_result_details(depth, &place_type);
}

static gboolean plan(RvPlanning *planning, GError **error)
{
    const Parameters *p = planning->parameters;
    planning->omits[PLAIN] = !*p->curve;
    return !*p->file || rv_plan_reading_map(planning, p->file, p->holds, error);
}

/* Twice the deviation in nearness, so that white is an error of half the whole range. */
static RvImage *uncertainty_from(const RvImage *variance)
{
    RvImage *uncertainty = rv_image_new_like(variance, 1);
    for (gsize i = 0; i < rv_image_area(variance); i++)
        uncertainty->data[i] = rv_min(2 * sqrtf(variance->data[i]) / RV_LEVELS, 1);
    return uncertainty;
}

static RvImage *reshape(const RvRun *run, const RvImage *map)
{
    RvCurve curve;
    const char *text = ((const Parameters *)run->parameters)->curve;
    if (run->output != NEARNESS || !*text || !rv_curve_parse(&curve, text, NULL))
        return rv_image_ref(map);
    RvImage *reshaped = rv_image_copy(map);
    rv_curve_apply(&curve, reshaped);
    return reshaped;
}

static RvImage *read_painted_map(const RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    g_autoptr(RvImage) map = rv_run_read_map(
        run, &(RvMapRequest){.path = p->file, .holds = p->holds, .stretches = p->stretch}, error);
    const RvResult *brush = run->inputs[BRUSH];
    if (!map || !brush)
        return g_steal_pointer(&map);
    RvImage *painted = rv_image_resize(map, run->width, run->height, RV_FILTER_LINEAR);
    rv_marks_paint_enlarged(rv_marks_of(brush), run->images[BRUSH], brush->region, painted);
    return painted;
}

static gboolean take_file(RvRun *run, GError **error)
{
    g_autoptr(RvImage) map =
        run->output == UNCERTAINTY ? rv_image_new(1, 1, 1) : read_painted_map(run, error);
    g_autoptr(RvImage) reshaped = map ? reshape(run, map) : NULL;
    if (reshaped)
        run->result->images[run->output] =
            rv_image_resize(reshaped, run->width, run->height, RV_FILTER_LINEAR);
    run->result->region = RV_WHOLE;
    return reshaped != NULL;
}

/* Bars and transparent areas have no depth, and get the default convergence. */
static void fill_outside(const RvPicture *picture, RvRect place, float value, RvImage *map)
{
    for (int y = 0; y < map->height; y++) {
        const gboolean in_bar = y < place.y || y >= place.y + place.height;
        if (!in_bar && !picture->has_alpha && place.width == map->width)
            continue;
        for (int x = 0; x < map->width; x++)
            if (in_bar || x < place.x || x >= place.x + place.width ||
                rv_picture_get(picture, x, y).alpha == 0)
                rv_image_row(map, 0, y)[x] = value;
    }
}

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    if (*p->file)
        return take_file(run, error);
    const gboolean is_depth = run->output != UNCERTAINTY;
    const RvRect place = rv_region_pixels(run->inputs[COLOUR]->region, run->width, run->height);
    int input = SHARPENED;
    while (!run->images[input])
        input++;
    g_autoptr(RvImage) map =
        is_depth ? reshape(run, run->images[input]) : uncertainty_from(run->images[input]);
    RvImage *out = run->result->images[run->output] = rv_image_new_unset(run->width, run->height, 1);
    rv_upsample(map, run->images[COLOUR], run->pictures[PICTURE], place,
                is_depth ? p->edge_tolerance / RV_LEVELS : 0, out);
    rv_image_clear_if_cancelled(out);
    fill_outside(run->pictures[PICTURE], place, is_depth ? 0.5f : 0, out);
    *(RvRect *)rv_result_add_details(run->result, &place_type) = place;
    return TRUE;
}

const RvStageClass rv_depth_class = {
    .id = "depth",
    .title = N_("Depth"),
    .summary = N_("The finished depth, brought to full size along the picture's edges."),
    .equation = "D(p) = Σ w D(q) / Σ w,  w = G(p − q) f(I(p) − I(q))",
    .weakness =
        N_("A pixel has one depth, so hair, glass and smoke belong either to the front or to the back."),
    .inputs = (const RvInput[]){{"source.picture"},
                                {"working.colour"},
                                {"edges.nearness", .optional = TRUE},
                                {"steady.nearness", .optional = TRUE, .is_fallback = TRUE},
                                {"fusion.nearness", .is_fallback = TRUE},
                                {"steady.variance", .optional = TRUE},
                                {"fusion.variance", .is_fallback = TRUE},
                                {"brush.cover", .optional = TRUE},
                                {0}},
    .outputs = (const RvOutput[]){{"nearness", N_("Depth"), RV_KIND_NEARNESS},
                                  {"uncertainty", N_("Uncertainty"), RV_KIND_AMOUNT},
                                  {"plain", N_("Before the curve"), RV_KIND_NEARNESS},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .full_size = TRUE,
    .needs_input = needs_input,
    .plan = plan,
    .run = run,
};
