#include "rv-imported-cue.h"
#include "rv-map-parameters.h"
#include "rv-moments.h"
#include "rv-snap.h"
#include "rv-statistics.h"

enum { NEARNESS, VARIANCE };

typedef struct {
    const char *file, *name, *uncertainty;
    int holds, uncertainty_is;
    gboolean stretch, invert;
    float deviation, white, snap;
} Parameters;

static const RvParameter parameters[] = {
    {"file", N_("Depth map"),
     N_("A PNG, EXR or PFM file of the picture's shape, or a folder of them. For a video it may be a video."),
     RV_FIELD(FILE, file), .of_source = TRUE},
    RV_MAP_PARAMETERS,
    {"invert", N_("Negative"),
     N_("Swaps near and far in a map of nearness. A map of distances needs “The map holds” instead."),
     RV_FIELD(SWITCH, invert), .of_source = TRUE},
    {"name", N_("Name"), N_("What the grid and the panels call it."), RV_FIELD(TEXT, name),
     .of_source = TRUE},
    {"uncertainty", N_("Uncertainty"),
     N_("A map of its error, in the same unit as its depth. It adds to the assumed error."),
     RV_FIELD(FILE, uncertainty), .of_source = TRUE},
    {"uncertainty-is", N_("The uncertainty is"), N_("What the values of that map mean."),
     RV_FIELD(CHOICE, uncertainty_is), .choices = rv_uncertainty_meanings, .of_source = TRUE},
    {"white", N_("Scale of the uncertainty"),
     N_("The deviation that counts for a stated one of half the depth's range, and for the lowest "
        "confidence."),
     RV_FIELD(NUMBER, white), RV_RANGE(127.5, 1, 1000), .unit = RV_UNIT_LEVELS, .curved = TRUE},
    {"deviation", N_("Assumed error"), N_("The larger this is, the more the other cues count."),
     RV_FIELD(NUMBER, deviation), RV_RANGE(0.5, 0.1, 100), .unit = RV_UNIT_LEVELS, .curved = TRUE},
    {"snap", N_("Snap"), N_("How far the map's steps may slide to meet the picture's outlines."),
     RV_FIELD(NUMBER, snap), RV_RANGE(0, 0, 4), .unit = RV_UNIT_SIZE},
    {0},
};

static gboolean plan(RvPlanning *planning, GError **error)
{
    const Parameters *p = planning->parameters;
    if (!*p->file)
        return rv_fail(error, RV_ERROR_ABSENT, _("No depth map has been imported"));
    return rv_plan_reading_map(planning, p->file, p->holds, error) &&
           (!*p->uncertainty || rv_plan_reading_map(planning, p->uncertainty, RV_DEPTH_NEARNESS, error));
}

gboolean rv_imported_prediction(const RvStep *imported, RvPrediction *prediction, GError **error)
{
    const Parameters *p = rv_settings_of(imported->plan->settings, imported->stage);
    const RvPredictionFiles files = {p->file, p->holds, p->uncertainty, p->uncertainty_is};
    if (!rv_prediction_read(&files, imported->plan->source, imported->frame, prediction, error))
        return FALSE;
    if (p->invert && !prediction->is_distance)
        rv_image_rescale(prediction->values, -1, 0);
    return TRUE;
}

/* How much the reader has stretched @nearness to make @map, judged where it has cut nothing off. */
static float find_stretch(const RvImage *nearness, const RvImage *map, float otherwise)
{
    RvMoments m = {0};
    for (gsize i = 0; i < rv_image_area(map); i++)
        if (!isnan(nearness->data[i]) && map->data[i] < 1 && map->data[i] > 0)
            rv_moments_add(&m, nearness->data[i], map->data[i]);
    if (m.count == 0)
        return otherwise;
    const double spread = rv_deviation_from_sums(m.count, m.x, m.xx);
    return (float)(spread > 0 ? rv_deviation_from_sums(m.count, m.y, m.yy) / spread : fabs(m.y / m.x));
}

/* In the unit of @map, which is the depth stretched to 0…1. */
static RvImage *read_deviation(const RvRun *run, const RvImage *map, GError **error)
{
    const Parameters *p = run->parameters;
    g_auto(RvPrediction) prediction = {0};
    if (!rv_imported_prediction(run->step, &prediction, error))
        return NULL;
    if (!p->stretch && !rv_check_map_shape(prediction.uncertainty, map->width, map->height, 1, error)) {
        rv_blame(error, p->uncertainty);
        return NULL;
    }
    g_autoptr(RvImage) nearness = rv_prediction_nearness(&prediction);
    if (nearness->width != map->width || nearness->height != map->height) {
        rv_fail_on(error, p->file, _("The file has changed while it was read"));
        return NULL;
    }
    RvImage *deviation = rv_prediction_deviation(&prediction, nearness);
    rv_distrust_unknown(deviation);
    const float largest = rv_quantile(deviation->data, rv_image_area(deviation), 1);
    const float to_half = largest > 0 ? 0.5f / largest : 0;
    rv_image_rescale(deviation,
                     p->uncertainty_is == RV_CONFIDENCE ? to_half : find_stretch(nearness, map, to_half), 0);
    return deviation;
}

static RvImage *fit(const RvRun *run, const RvImage *whole)
{
    g_autoptr(RvImage) inside = rv_image_crop(whole, run->result->region);
    return rv_image_resize_like(inside, run->images[0]);
}

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    const RvImage *size = run->images[0];
    const RvMapRequest request = {
        .path = p->file, .holds = p->holds, .flips = p->invert, .stretches = p->stretch};
    g_autoptr(RvImage) whole = rv_run_read_map(run, &request, error);
    if (!whole)
        return FALSE;
    g_autoptr(RvImage) deviation =
        *p->uncertainty ? read_deviation(run, whole, error) : rv_image_new(1, 1, 1);
    if (!deviation)
        return FALSE;
    g_autoptr(RvImage) map = fit(run, whole);
    RvImage *variance = fit(run, deviation);
    run->result->images[VARIANCE] = variance;
    for (gsize i = 0; i < rv_image_area(variance); i++)
        variance->data[i] =
            rv_min(rv_square(p->deviation) + rv_square(2 * p->white * variance->data[i]), RV_SILENT_VARIANCE);
    run->result->images[NEARNESS] =
        p->snap > 0 ? rv_snap_steps(map, size, rv_image_length(size, p->snap)) : rv_image_ref(map);
    return TRUE;
}

const RvStageClass rv_imported_class = {
    .id = "imported",
    .title = N_("Imported map"),
    .summary = N_("A depth map made elsewhere, as one more cue."),
    .inputs = (const RvInput[]){{"working.colour"}, {0}},
    .outputs = (const RvOutput[]){{"nearness", N_("Estimate"), RV_KIND_NEARNESS},
                                  {"variance", N_("Variance"), RV_KIND_VARIANCE, .unit = RV_UNIT_VARIANCE},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .plan = plan,
    .run = run,
    .is_artists = TRUE,
};
