#include "rv-composite.h"
#include "rv-hand-grades.h"
#include "rv-map-parameters.h"
#include "rv-output-details.h"
#include "rv-overlays.h"
#include "rv-painting.h"
#include "rv-seam.h"
#include "rv-upsample.h"

enum {
    BRUSH,
    SHAPING,
    MATTES,
    SMALL,
    PICTURE,
    SHARPENED,
    STEADY,
    FUSED,
    STEADY_VARIANCE,
    VARIANCE,
    OVERLAYS
};
enum { NEARNESS, UNCERTAINTY, PLAIN, ESTIMATE };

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
     N_("A depth map to take as it is, in place of every stage above but your edits. It may be a folder of "
        "maps, and for a video a video."),
     RV_FIELD(FILE, file), .of_source = TRUE},
    RV_MAP_PARAMETERS,
    {"curve", N_("Curve"),
     N_("Reshapes the depth. Points are “IN,OUT” from 0 to 1, and spaces separate them."),
     RV_FIELD(TEXT, curve), .hidden = TRUE, .keyed_by_stage = TRUE, .check = check_curve},
    {0},
};

static gboolean is_given(const Parameters *p, const RvSource *source)
{
    return *p->file || rv_source_has(source, RV_TRAIT_RGBD);
}

gboolean rv_depth_is_given(const RvSettings *settings, const RvSource *source)
{
    return is_given(rv_settings_of(settings, rv_layers()->depth.stage), source);
}

static gboolean needs_input(const RvPlanning *planning, int input)
{
    const gboolean has_file = is_given(planning->parameters, planning->source);
    const gboolean is_uncertainty = planning->output == UNCERTAINTY;
    if (planning->output == ESTIMATE)
        return !has_file && (input == STEADY || input == FUSED);
    switch (input) {
    case BRUSH:
        return !has_file || !is_uncertainty;
    case SHAPING:
    case MATTES:
    case SMALL:
        return !is_uncertainty;
    case PICTURE:
        return !has_file || planning->inputs[BRUSH] || planning->inputs[SHAPING];
    case STEADY_VARIANCE:
    case VARIANCE:
        return !has_file && is_uncertainty;
    default:
        return !has_file && !is_uncertainty;
    }
}

typedef struct {
    RvRect place;
    gboolean is_flat;
} Details;

static const RvDetailsType details_type = {.size = sizeof(Details)};

const RvRect *rv_depth_place_of(const RvResult *depth)
{
    const Details *details = rv_result_details(depth, &details_type);
    return details ? &details->place : NULL;
}

gboolean rv_depth_is_flat(const RvResult *depth)
{
    const Details *details = rv_result_details(depth, &details_type);
    return details && details->is_flat;
}

RvLayerId rv_depth_find_estimate(const RvStep *depth)
{
    for (int input = SHARPENED; input <= FUSED; input++)
        if (depth->inputs[input])
            return (RvLayerId){depth->inputs[input]->stage};
    return (RvLayerId){0};
}

static gboolean plan(RvPlanning *planning, GError **error)
{
    const Parameters *p = planning->parameters;
    RvCurve curve;
    const gboolean has_curve = rv_find_hand_curve(planning->settings, planning->frame, &curve);
    planning->omits[PLAIN] = !has_curve;
    if (has_curve && planning->output == NEARNESS)
        rv_key_add(&planning->key, curve.points, curve.count * sizeof(RvPoint));
    if (rv_source_has(planning->source, RV_TRAIT_RGBD))
        rv_plan_reading_frame(planning, NULL);
    return !*p->file || rv_plan_reading_map(planning, p->file, p->holds, error);
}

/* Twice the deviation in nearness, so that white is an error of half the whole range. What has been painted
 * is certain. */
static RvImage *uncertainty_from(const RvImage *variance, const RvImage *painted)
{
    g_autoptr(RvImage) cover = painted ? rv_image_fit(painted, variance) : NULL;
    RvImage *uncertainty = rv_image_new_like(variance, 1);
    for (gsize i = 0; i < rv_image_area(variance); i++)
        uncertainty->data[i] =
            rv_min(2 * sqrtf(variance->data[i]) / RV_LEVELS, 1) * (cover ? 1 - cover->data[i] : 1);
    return uncertainty;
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

static void apply_edits(const RvRun *run, RvRegion inside, RvImage *nearness)
{
    const Parameters *p = run->parameters;
    const RvScenery scenery = {.shaping = run->inputs[SHAPING],
                               .mattes = run->images[MATTES],
                               .small = run->pictures[SMALL],
                               .picture = run->pictures[PICTURE],
                               .inside = inside};
    const RvPainting painting = {.brush = run->inputs[BRUSH],
                                 .objects = run->inputs[SHAPING],
                                 .picture = run->pictures[PICTURE],
                                 .sigma_colour = p->edge_tolerance / RV_LEVELS,
                                 .pixel_aspect = rv_run_pixel_aspect(run)};
    if (scenery.shaping)
        rv_composite_objects(&scenery, nearness);
    rv_flatten_overlays(run->inputs[OVERLAYS], nearness);
    if (painting.brush)
        rv_paint_strokes(&painting, nearness);
    RvCurve curve;
    if (run->output == NEARNESS && rv_find_hand_curve(run->step->plan->settings, run->frame, &curve))
        rv_curve_apply(&curve, nearness);
}

static RvImage *read_given_map(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    if (!*p->file)
        return rv_source_depth(run->source, run->frame, error);
    const RvMapRequest request = {.path = p->file, .holds = p->holds, .stretches = p->stretch};
    return rv_run_read_map(run, &request, error);
}

static gboolean run_on_given_map(RvRun *run, GError **error)
{
    if (run->output == UNCERTAINTY) {
        run->result->images[UNCERTAINTY] = rv_image_new(run->width, run->height, 1);
        return TRUE;
    }
    g_autoptr(RvImage) map = read_given_map(run, error);
    if (!map)
        return FALSE;
    RvImage *nearness = rv_image_resize(map, run->width, run->height, RV_FILTER_LINEAR);
    if (run->output != ESTIMATE)
        apply_edits(run, RV_WHOLE, nearness);
    run->result->images[run->output] = nearness;
    return TRUE;
}

static RvImage *enlarge(const RvRun *run, const RvImage *map, RvRect place, float edge_tolerance)
{
    RvImage *large = rv_image_new_unset(run->width, run->height, 1);
    rv_upsample(map, run->pictures[PICTURE], place, edge_tolerance, large);
    rv_image_clear_if_cancelled(large);
    return large;
}

static RvImage *make_uncertainty(const RvRun *run, const RvImage *variance, RvRect place)
{
    g_autoptr(RvImage) small = uncertainty_from(variance, run->images[BRUSH]);
    RvImage *uncertainty = enlarge(run, small, place, 0);
    fill_outside(run->pictures[PICTURE], place, 0, uncertainty);
    return uncertainty;
}

static gboolean has_edits(const RvRun *run)
{
    const gboolean has_curve = !run->step->omits[PLAIN];
    return run->inputs[BRUSH] || run->inputs[SHAPING] || rv_overlays_of(run->inputs[OVERLAYS]) || has_curve;
}

static RvImage *make_nearness(const RvRun *run, const RvImage *estimate, RvRegion inside,
                              const Details *details)
{
    const Parameters *p = run->parameters;
    RvImage *nearness = enlarge(run, estimate, details->place, p->edge_tolerance / RV_LEVELS);
    fill_outside(run->pictures[PICTURE], details->is_flat ? (RvRect){0} : details->place, 0.5f, nearness);
    if (has_edits(run)) {
        apply_edits(run, inside, nearness);
        fill_outside(run->pictures[PICTURE], details->place, 0.5f, nearness);
    }
    if (rv_source_has(run->source, RV_TRAIT_SPHERE))
        rv_close_seam(nearness);
    return nearness;
}

static gboolean run(RvRun *run, GError **error)
{
    run->result->region = RV_WHOLE;
    if (is_given(run->parameters, run->source))
        return run_on_given_map(run, error);

    /* Of these inputs, the plan has only the one that the output is made from. */
    int input = SHARPENED;
    while (!run->images[input])
        input++;
    const RvImage *map = run->images[input];
    const RvRegion inside = run->inputs[input]->region;
    const RvRect place = rv_region_pixels(inside, run->width, run->height);
    if (run->output == ESTIMATE) {
        run->result->images[ESTIMATE] = rv_image_resize(map, place.width, place.height, RV_FILTER_LINEAR);
        run->result->region = inside;
        return TRUE;
    }

    Details *details = rv_result_add_details(run->result, &details_type);
    *details = (Details){.place = place};
    if (run->output == UNCERTAINTY) {
        run->result->images[UNCERTAINTY] = make_uncertainty(run, map, place);
        return TRUE;
    }
    details->is_flat = rv_is_title_card(run->inputs[OVERLAYS]);
    run->result->images[run->output] = make_nearness(run, map, inside, details);
    return TRUE;
}

const RvStageClass rv_depth_class = {
    .id = "depth",
    .title = N_("Depth"),
    .summary = N_("The finished depth: brought to full size along the picture's edges, with your objects, "
                  "the overlays, "
                  "your strokes and the curve applied in that order."),
    .equation = "D(p) = Σ w D(q) / Σ w,  w = G(p − q) f(I(p) − I(q))",
    .symbols = N_("D: nearness. p: a pixel. q: its neighbours. I: colour. G and f: weights that fall with "
                  "distance and with a difference in colour."),
    .weakness = N_("A pixel has one depth, so glass and smoke belong either to the front or to the back."),
    .inputs = (const RvInput[]){{"brush.cover", .optional = TRUE},
                                {"shaping.relief", .optional = TRUE},
                                {"matting.mattes", .optional = TRUE},
                                {"matting.colour", .optional = TRUE},
                                {"source.picture"},
                                {"edges.nearness", .optional = TRUE},
                                {"steady.nearness", .optional = TRUE, .is_fallback = TRUE},
                                {"fusion.nearness", .is_fallback = TRUE},
                                {"steady.variance", .optional = TRUE},
                                {"fusion.variance", .is_fallback = TRUE},
                                {"overlays.mask", .optional = TRUE},
                                {0}},
    .outputs = (const RvOutput[]){{"nearness", N_("Depth"), RV_KIND_NEARNESS},
                                  {"uncertainty", N_("Uncertainty"), RV_KIND_AMOUNT},
                                  {"plain", N_("Before the curve"), RV_KIND_NEARNESS},
                                  {"estimate", N_("Before your edits"), RV_KIND_NEARNESS},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .full_size = TRUE,
    .needs_input = needs_input,
    .plan = plan,
    .run = run,
};
