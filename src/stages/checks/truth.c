#include "rv-align.h"
#include "rv-map-parameters.h"
#include "rv-other-eye.h"
#include "rv-spread.h"
#include "rv-truth.h"

typedef struct {
    const char *file;
    int holds;
    gboolean stretch;
} Parameters;

static const RvParameter parameters[] = {
    {"file", N_("Depth map"),
     N_("The measured depth. For a video it is a folder of numbered maps. A stereo photo needs none: its "
        "eyes are matched."),
     RV_FIELD(FILE, file), .of_source = TRUE},
    RV_MAP_PARAMETERS,
    {0},
};

static gboolean plan(RvPlanning *planning, GError **error)
{
    const Parameters *p = planning->parameters;
    g_autofree char *other_eye = *p->file ? NULL : rv_other_eye_find(planning->source);
    if (other_eye)
        return rv_plan_reading_frame(planning, error) &&
               rv_key_add_revision(&planning->key, other_eye, error);
    if (!*p->file)
        return rv_fail(error, RV_ERROR_ABSENT, _("No true depth has been loaded"));
    if (p->holds == RV_DEPTH_UNSAID)
        return rv_fail(error, RV_ERROR_FAILED,
                       _("truth.holds must say whether the true depth is distance or nearness"));
    if (rv_plan_reading_map(planning, p->file, RV_DEPTH_NEARNESS, NULL))
        return TRUE;
    rv_fail(error, RV_ERROR_ABSENT, _("There is no true depth for this frame"));
    return rv_blame(error, p->file);
}

static gboolean read_map(const RvRun *run, RvTruth *truth, GError **error)
{
    const Parameters *p = run->parameters;
    g_autofree char *path = rv_map_find_frame(p->file, run->source, run->frame, error);
    return path && rv_truth_read(path, p->holds, p->stretch ? NULL : run->source, truth, error);
}

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    RvTruth *whole = rv_result_add_truth(run->result);
    if (!(*p->file ? read_map(run, whole, error) : rv_truth_match(run->source, whole, error)))
        return FALSE;
    g_autoptr(RvImage) inside = rv_image_crop(whole->nearness, run->result->region);
    RvImage *truth = run->result->images[0] =
        rv_resize_known(inside, run->images[0]->width, run->images[0]->height);
    const RvAlignment unit = rv_align_to_unit(truth, NULL);
    for (gsize i = 0; i < rv_image_area(truth); i++)
        truth->data[i] =
            isnan(truth->data[i]) ? NAN : rv_clamp(truth->data[i] * unit.gain + unit.offset, 0, 1);
    return TRUE;
}

const RvStageClass rv_truth_class = {
    .id = "truth",
    .title = N_("True depth"),
    .summary = N_("A measured map to judge the others by, or the disparity of a stereo photo where its eyes "
                  "match surely. It does not change the result."),
    .inputs = (const RvInput[]){{"working.luminance"}, {0}},
    .outputs = (const RvOutput[]){{"nearness", N_("True depth"), RV_KIND_NEARNESS}, {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .is_diagnostic = TRUE,
    .plan = plan,
    .run = run,
};
