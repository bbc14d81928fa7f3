#include "rv-curve.h"
#include "rv-map-film.h"
#include "rv-stages.h"
#include "rv-upsample.h"

enum { PICTURE, COLOUR, SHARPENED, STEADY, FUSED, STEADY_VARIANCE, VARIANCE };
enum { NEARNESS, UNCERTAINTY, PLAIN };

typedef struct {
    float edge_tolerance;
    const char *file, *curve;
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
     N_("A depth map to take as it is, white near, in place of every stage above. For a video it may be a "
        "video, or a folder of numbered maps."),
     RV_FIELD(FILE, file), .of_source = TRUE},
    {"curve", N_("Curve"), N_("Reshapes the depth. Points are “IN,OUT” from 0 to 1, and spaces part them."),
     RV_FIELD(TEXT, curve), .of_source = TRUE, .hidden = TRUE, .check = check_curve},
    {0},
};

static gboolean reads(const void *parameters_, int input, int output)
{
    const Parameters *p = parameters_;
    return !*p->file && (input < SHARPENED || (input >= STEADY_VARIANCE) == (output == UNCERTAINTY));
}

static gboolean survey(RvSurvey *survey, GError **error)
{
    const Parameters *p = survey->parameters;
    rv_key_add_number(&survey->key, survey->frame);
    survey->unmade = *p->curve ? 0 : RV_BIT(PLAIN);
    return !*p->file || rv_key_add_file(&survey->key, p->file, error) || rv_blame(error, p->file);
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

static gboolean take_file(RvRun *run, const char *path, GError **error)
{
    g_autoptr(RvImage) map =
        run->output == UNCERTAINTY
            ? rv_image_new(1, 1, 1)
            : rv_map_read_frame(path, run->frame, run->source->extent.frames, FALSE, error);
    g_autoptr(RvImage) reshaped = map ? reshape(run, map) : NULL;
    if (reshaped)
        run->result->images[run->output] =
            rv_image_resize(reshaped, run->width, run->height, RV_FILTER_LINEAR);
    return reshaped != NULL;
}

/* Bars and transparent areas have no depth, and get the usual convergence. */
static void fill_outside(const RvPicture *picture, RvRect place, float value, RvImage *map)
{
    for (int y = 0; y < map->height; y++) {
        const gboolean in_bar = y < place.y || y >= place.y + place.height;
        if (!in_bar && !picture->has_alpha && place.width == map->width)
            continue;
        for (int x = 0; x < map->width; x++)
            if (in_bar || x < place.x || x >= place.x + place.width ||
                rv_picture_row(picture, y)[4 * x + 3] == 0)
                rv_image_row(map, 0, y)[x] = value;
    }
}

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    if (*p->file)
        return take_file(run, p->file, error);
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
    fill_outside(run->pictures[PICTURE], place, is_depth ? 0.5f : 0, out);
    /* The part between the bars, which is all that the stereo stage may move. */
    run->result->details = g_memdup2(&place, sizeof place);
    run->result->free_details = g_free;
    return TRUE;
}

const RvStage rv_depth_stage = {
    .id = "depth",
    .title = N_("Depth"),
    .summary = N_("The finished depth, brought to full size along the picture's edges."),
    .equation = "D(p) = Σ w D(q) / Σ w,  w = G(p − q) f(I(p) − I(q))",
    .weakness =
        N_("A pixel has one depth, so hair, glass and smoke belong either to the front or to the back."),
    .inputs = (const RvInput[]){{"source.picture"},
                                {"working.colour"},
                                {"edges.nearness", .optional = TRUE},
                                {"steady.nearness", .optional = TRUE, .unless = RV_BIT(SHARPENED)},
                                {"fusion.nearness", .unless = RV_BIT(SHARPENED) | RV_BIT(STEADY)},
                                {"steady.variance", .optional = TRUE},
                                {"fusion.variance", .unless = RV_BIT(STEADY_VARIANCE)},
                                {0}},
    .outputs = (const RvOutput[]){{"nearness", N_("Depth"), RV_KIND_NEARNESS},
                                  {"uncertainty", N_("Uncertainty"), RV_KIND_AMOUNT},
                                  {"plain", N_("Before the curve"), RV_KIND_NEARNESS},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .full_size = TRUE,
    .reads = reads,
    .survey = survey,
    .run = run,
};
