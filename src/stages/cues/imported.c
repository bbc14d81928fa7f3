#include "rv-map-parameters.h"
#include "rv-snap.h"

enum { NEARNESS, VARIANCE };

typedef struct {
    const char *file, *name, *uncertainty;
    int holds;
    gboolean stretch, invert;
    float deviation, white, snap;
} Parameters;

static const RvParameter parameters[] = {
    {"file", N_("Depth map"),
     N_("A PNG, EXR or PFM file of the picture's shape, or a folder of them. For a video it may be a video."),
     RV_FIELD(FILE, file), .of_source = TRUE},
    RV_MAP_PARAMETERS,
    {"invert", N_("Negative"),
     N_("Swaps near and far in a map of nearness. A map of distances needs “It holds” instead."),
     RV_FIELD(SWITCH, invert), .of_source = TRUE},
    {"name", N_("Name"), N_("What the grid and the instruments call it."), RV_FIELD(TEXT, name),
     .of_source = TRUE},
    {"uncertainty", N_("Uncertainty"),
     N_("A map of its error, in which white is least trusted. It adds to the assumed error."),
     RV_FIELD(FILE, uncertainty), .of_source = TRUE},
    {"white", N_("Error at white"),
     N_("The deviation that white in the uncertainty stands for. The default is that of Relievo's own."),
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

static RvImage *read_fitted(const RvRun *run, RvMapRequest request, GError **error)
{
    g_autoptr(RvImage) map = rv_run_read_map(run, &request, error);
    g_autoptr(RvImage) inside = map ? rv_image_crop(map, run->result->region) : NULL;
    return inside ? rv_image_resize_like(inside, run->images[0]) : NULL;
}

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    const RvImage *size = run->images[0];
    g_autoptr(RvImage) map = read_fitted(
        run, (RvMapRequest){.path = p->file, .holds = p->holds, .flips = p->invert, .stretches = p->stretch},
        error);
    if (!map)
        return FALSE;
    RvImage *variance = run->result->images[VARIANCE] =
        *p->uncertainty
            ? read_fitted(
                  run,
                  (RvMapRequest){.path = p->uncertainty, .holds = RV_DEPTH_NEARNESS, .stretches = p->stretch},
                  error)
            : rv_image_new_like(size, 1);
    if (!variance)
        return FALSE;
    for (gsize i = 0; i < rv_image_area(variance); i++)
        variance->data[i] = rv_square(p->deviation) + rv_square(p->white * variance->data[i]);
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
