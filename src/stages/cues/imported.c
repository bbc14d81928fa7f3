#include "rv-map-parameters.h"
#include "rv-snap.h"

enum { NEARNESS, VARIANCE };

typedef struct {
    const char *file;
    int holds;
    gboolean stretch, invert;
    float deviation, snap;
} Parameters;

static const RvParameter parameters[] = {
    {"file", N_("Depth map"),
     N_("A PNG, EXR or PFM file of the picture's shape, or a folder of them. For a video it may be a video."),
     RV_FIELD(FILE, file), .of_source = TRUE},
    RV_MAP_PARAMETERS,
    {"invert", N_("Negative"),
     N_("Swaps near and far in a map of nearness. A map of distances needs “It holds” instead."),
     RV_FIELD(SWITCH, invert), .of_source = TRUE},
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
    return rv_plan_reading_map(planning, p->file, p->holds, error);
}

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    const RvImage *size = run->images[0];
    const RvMapRequest request = {
        .path = p->file, .holds = p->holds, .flips = p->invert, .stretches = p->stretch};
    g_autoptr(RvImage) map = rv_run_read_map(run, &request, error);
    if (!map)
        return FALSE;
    g_autoptr(RvImage) inside = rv_image_crop(map, run->result->region);
    g_autoptr(RvImage) fitted = rv_image_resize_like(inside, size);
    run->result->images[NEARNESS] =
        p->snap > 0 ? rv_snap_steps(fitted, size, rv_image_length(size, p->snap)) : rv_image_ref(fitted);
    run->result->images[VARIANCE] = rv_image_new_filled(size->width, size->height, rv_square(p->deviation));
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
