#include "rv-effort.h"
#include "rv-filters.h"
#include "rv-overlays.h"
#include "rv-spread.h"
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
     N_("A draft is several times quicker, and its outlines are rougher. The best takes more looks and asks "
        "every installed model, in up to ten times as long."),
     RV_FIELD(CHOICE, effort), .default_value = RV_EFFORT_STANDARD, .choices = efforts},
    {0},
};

/* Cues would give the writing a depth, and bend what lies around it. */
static void paint_out(RvImage *colour, RvRegion region, const RvImage *overlays)
{
    g_autoptr(RvImage) inside = rv_image_crop(overlays, region);
    g_autoptr(RvImage) cover = rv_image_resize_like(inside, colour);
    for (int c = 0; c < colour->channels; c++) {
        RvImage plane = rv_image_view(colour, c);
        for (gsize i = 0; i < rv_image_area(colour); i++)
            plane.data[i] = cover->data[i] > 0.05f ? NAN : plane.data[i];
        rv_fill_unknown(&plane, 0.5f);
    }
}

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    g_autoptr(RvPicture) frame = rv_source_stored_frame(run->source, run->frame, error);
    if (!frame)
        return FALSE;
    RvRect size = rv_region_pixels(run->result->region, frame->width, frame->height);
    rv_fit_area(&size.width, &size.height, 1e6 * p->megapixels);
    /* Whatever colour a file keeps under its transparent areas must not reach the cues. */
    g_autoptr(RvPicture) seen = rv_picture_over_grey(frame, RV_BACKDROP_LEVEL);
    RvImage *colour =
        rv_picture_to_image(seen, run->result->region, size.width, size.height, RV_FILTER_LINEAR);
    run->result->images[OPACITY] =
        frame->has_alpha ? rv_image_copy_channel(colour, 3) : rv_image_new_filled(size.width, size.height, 1);
    colour->channels = 3;
    if (rv_overlays_of(run->inputs[OVERLAYS]))
        paint_out(colour, run->result->region, run->images[OVERLAYS]);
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
