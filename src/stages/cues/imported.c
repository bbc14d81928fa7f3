#include "rv-map-film.h"
#include "rv-stages.h"

enum { NEARNESS, VARIANCE };

typedef struct {
    const char *file;
    gboolean invert;
    float deviation;
} Parameters;

static const RvParameter parameters[] = {
    {"file", N_("Depth map"),
     N_("A PNG, EXR or PFM file of any size that covers the whole picture, white near. For a video it may be "
        "a video."),
     RV_FIELD(FILE, file), .of_source = TRUE},
    {"invert", N_("Invert"), N_("For a map in which white is far."), RV_FIELD(SWITCH, invert),
     .of_source = TRUE},
    {"deviation", N_("Assumed error"), N_("The larger this is, the more the other cues count."),
     RV_FIELD(NUMBER, deviation), RV_RANGE(0.5, 0.1, 100), .unit = RV_UNIT_LEVELS, .curved = TRUE},
    {0},
};

static gboolean survey(RvSurvey *survey, GError **error)
{
    const Parameters *p = survey->parameters;
    if (!*p->file)
        return rv_fail(error, RV_ERROR_ABSENT, _("No depth map has been imported"));
    return rv_key_add_file(&survey->key, p->file, error) || rv_blame(error, p->file);
}

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    const RvImage *size = run->images[0];
    g_autoptr(RvImage) map =
        rv_map_read_frame(p->file, run->frame, run->source->extent.frames, p->invert, error);
    if (!map)
        return FALSE;
    g_autoptr(RvImage) inside = rv_image_crop(map, run->result->region);
    run->result->images[NEARNESS] = rv_image_resize_like(inside, size);
    run->result->images[VARIANCE] = rv_image_new_filled(size->width, size->height, rv_square(p->deviation));
    return TRUE;
}

const RvStage rv_imported_stage = {
    .id = "imported",
    .title = N_("Imported map"),
    .summary = N_("A depth map made elsewhere, as one more cue."),
    .inputs = (const RvInput[]){{"working.luminance"}, {0}},
    .outputs = (const RvOutput[]){{"nearness", N_("Estimate"), RV_KIND_NEARNESS},
                                  {"variance", N_("Variance"), RV_KIND_VARIANCE, RV_UNIT_VARIANCE},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .survey = survey,
    .run = run,
    .is_artists = TRUE,
};
