#include "rv-align.h"
#include "rv-pairs.h"
#include "rv-spread.h"
#include "rv-stages.h"

typedef struct {
    const char *file;
    int holds;
} Parameters;

static const RvChoice meanings[] = {[RV_DEPTH_UNSAID] = {"unsaid", N_("Not said")},
                                    [RV_DEPTH_DISTANCE] = {"distance", N_("Distance: white is far")},
                                    [RV_DEPTH_NEARNESS] = {"nearness", N_("Nearness: white is near")},
                                    {0}};

static const RvParameter parameters[] = {
    {"file", N_("Depth map"), N_("The measured depth. For a video it is a folder of numbered maps."),
     RV_FIELD(FILE, file), .of_source = TRUE},
    {"holds", N_("It holds"), N_("What its values mean. A distance of 0 is unknown."),
     RV_FIELD(CHOICE, holds), .choices = meanings, .of_source = TRUE},
    {0},
};

static char *path_of(const Parameters *p, int frame)
{
    return g_file_test(p->file, G_FILE_TEST_IS_DIR) ? g_strdup_printf("%s/%05d.png", p->file, frame)
                                                    : g_strdup(p->file);
}

static gboolean survey(RvSurvey *survey, GError **error)
{
    const Parameters *p = survey->parameters;
    if (!*p->file)
        return rv_fail(error, RV_ERROR_ABSENT, _("No true depth has been loaded"));
    if (p->holds == RV_DEPTH_UNSAID)
        return rv_fail(error, RV_ERROR_FAILED,
                       _("truth.holds must say whether the true depth is distance or nearness"));
    g_autofree char *path = path_of(p, survey->frame);
    return rv_key_add_file(&survey->key, path, NULL) ||
           rv_fail(error, RV_ERROR_ABSENT, _("There is no true depth for this frame")) ||
           rv_blame(error, path);
}

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    g_autofree char *path = path_of(p, run->frame);
    g_autoptr(RvImage) map = rv_depth_file_read(path, p->holds, error);
    if (!map)
        return FALSE;
    g_autoptr(RvImage) inside = rv_image_crop(map, run->result->region);
    RvImage *truth = run->result->images[0] =
        rv_resize_known(inside, run->images[0]->width, run->images[0]->height);
    const RvAlignment unit = rv_align_to_unit(truth, NULL);
    for (gsize i = 0; i < rv_image_area(truth); i++)
        truth->data[i] =
            isnan(truth->data[i]) ? NAN : rv_clamp(truth->data[i] * unit.gain + unit.offset, 0, 1);
    return TRUE;
}

const RvStage rv_truth_stage = {
    .id = "truth",
    .title = N_("True depth"),
    .summary = N_("A measured map to judge the others by. It has no say in the result."),
    .inputs = (const RvInput[]){{"working.luminance"}, {0}},
    .outputs = (const RvOutput[]){{"nearness", N_("True depth"), RV_KIND_NEARNESS}, {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .is_diagnostic = TRUE,
    .survey = survey,
    .run = run,
};
