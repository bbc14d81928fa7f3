#include "rv-effort.h"
#include "rv-filters.h"
#include "rv-scene-view.h"
#include "rv-stages.h"

enum { BARS, OVERLAYS };
enum { COLOUR, LUMINANCE, OPACITY };

typedef struct {
    float megapixels;
    int effort;
} Parameters;

static const RvChoice efforts[] = {
    {"draft", N_("Draft")}, {"standard", N_("Standard")}, {"best", N_("Best")}, {0}};

static const RvParameter parameters[] = {
    {"megapixels", N_("Working size"),
     N_("Depth is computed on at most this many pixels, in previews and exports alike."),
     RV_FIELD(NUMBER, megapixels), RV_RANGE(0.25, 0.01, 2.1), .unit = N_("megapixels"), .curved = TRUE},
    {"effort", N_("Effort"),
     N_("A draft is several times quicker, and its outlines are rougher. The best works on more pixels, and "
        "runs the network again on the outlines."),
     RV_FIELD(CHOICE, effort), .default_value = RV_EFFORT_STANDARD, .choices = efforts},
    {0},
};

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    const RvRegion region = run->result->region;
    RvRect size = rv_region_pixels(region, run->source->extent.width, run->source->extent.height);
    rv_fit_area(&size.width, &size.height, 1e6 * p->megapixels);
    RvImage *colour =
        rv_scene_view(run, run->inputs[OVERLAYS], region, size.width, size.height, RV_FILTER_LINEAR, error);
    if (!colour)
        return FALSE;
    run->result->images[OPACITY] = colour->channels > 3 ? rv_image_copy_channel(colour, 3)
                                                        : rv_image_new_filled(size.width, size.height, 1);
    colour->channels = 3;
    run->result->images[COLOUR] = colour;
    run->result->images[LUMINANCE] = rv_luminance(colour);
    return TRUE;
}

const RvStageClass rv_working_class = {
    .id = "working",
    .title = N_("Working picture"),
    .summary = N_("The smaller copy that every cue reads."),
    .weakness =
        N_("What is thinner than a working pixel can only be recovered at the last stage, from its colour."),
    .inputs = (const RvInput[]){{"bars.inside", .optional = TRUE}, {"overlays.mask", .optional = TRUE}, {0}},
    .outputs = (const RvOutput[]){{"colour", N_("Colour"), RV_KIND_COLOUR},
                                  {"luminance", N_("Luminance"), RV_KIND_MASK},
                                  {"opacity", N_("Opacity"), RV_KIND_MASK},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .constrain = rv_effort_constrain,
    .plan = rv_plan_reading_frame,
    .run = run,
};
