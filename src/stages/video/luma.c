#include "rv-flows.h"
#include "rv-stages.h"

typedef struct {
    float megapixels;
} Parameters;

static const RvParameter parameters[] = {
    {"megapixels", N_("Size"),
     N_("Motion is followed on at most this many pixels, and on no more than the working size."),
     RV_FIELD(NUMBER, megapixels), RV_RANGE(RV_CARRY_PIXELS / 1e6, 0.01, 0.5), .unit = N_("megapixels"),
     .curved = TRUE},
    {0},
};

static void archive_pyramid(RvArchive *archive, gpointer details)
{
    RvPyramid *pyramid = details;
    rv_archive_plain(archive, &pyramid->count);
    for (int level = 0; level < RV_MOST_LEVELS; level++)
        rv_archive_image(archive, &pyramid->levels[level]);
}

static void clear_pyramid(gpointer pyramid)
{
    rv_pyramid_clear(pyramid);
}

static const RvDetailsType pyramid_type = {
    .size = sizeof(RvPyramid), .archive = archive_pyramid, .clear = clear_pyramid};

const RvPyramid *rv_pyramid_of(const RvResult *luma)
{
    return rv_result_details(luma, &pyramid_type);
}

static void constrain(const RvStage *stage, const RvSource *source G_GNUC_UNUSED, RvSettings *settings)
{
    const RvSetting own = rv_setting_at(stage, 0);
    const RvSetting working = rv_setting_find(rv_settings_pipeline(settings), "working.megapixels", NULL);
    rv_settings_set_number(settings, own,
                           MIN(rv_settings_number(settings, own), rv_settings_number(settings, working)));
}

static gboolean plan(RvPlanning *planning, GError **error)
{
    rv_plan_reading_frame(planning, NULL);
    return rv_source_has_motion(planning->source) ||
           rv_fail(error, RV_ERROR_ABSENT, _("A still picture has no motion"));
}

static gboolean run(RvRun *run, GError **error)
{
    g_autoptr(RvPicture) frame = rv_source_stored_frame(run->source, run->frame, error);
    if (!frame)
        return FALSE;
    RvRect size = rv_region_pixels(run->result->region, frame->width, frame->height);
    rv_fit_area(&size.width, &size.height, 1e6 * ((const Parameters *)run->parameters)->megapixels);
    g_autoptr(RvPicture) seen = rv_picture_over_grey(frame, RV_BACKDROP_LEVEL);
    const RvImage *luma = run->result->images[0] =
        rv_picture_to_luma(seen, run->result->region, size.width, size.height);
    *(RvPyramid *)rv_result_add_details(run->result, &pyramid_type) = rv_pyramid_new(luma);
    return TRUE;
}

const RvStageClass rv_luma_class = {
    .id = "luma",
    .title = N_("Luma"),
    .summary =
        N_("A small grey copy of a video's frame, halved again and again. All motion is measured on it."),
    .inputs = (const RvInput[]){{"bars.inside", .optional = TRUE}, {0}},
    .outputs = (const RvOutput[]){{"pyramid", N_("Luma"), RV_KIND_MASK}, {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .constrain = constrain,
    .plan = plan,
    .run = run,
};
