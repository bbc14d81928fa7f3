#include "rv-converter.h"
#include "rv-stages.h"

static gboolean run(RvRun *run, GError **error)
{
    g_autoptr(RvPicture) frame = rv_source_stored_frame(run->source, run->frame, error);
    if (!frame)
        return FALSE;
    if (rv_picture_is_planar(frame)) {
        g_autoptr(RvPicture) planes = rv_picture_resize(frame, run->width, run->height);
        run->result->pictures[0] = rv_picture_as_seen(planes);
        return TRUE;
    }
    RvPicture *picture = run->result->pictures[0] = rv_picture_resize(frame, run->width, run->height);
    if (picture != frame && frame->own)
        picture->own = rv_picture_resize(frame->own, run->width, run->height);
    return TRUE;
}

const RvStageClass rv_source_class = {
    .id = "source",
    .title = N_("Source"),
    .summary = N_("The photo or video frame, upright. The cues see it in sRGB, and the eyes are made from "
                  "its own samples."),
    .outputs = (const RvOutput[]){{"picture", N_("Picture"), RV_KIND_COLOUR}, {0}},
    .full_size = TRUE,
    .plan = rv_plan_reading_frame,
    .run = run,
};
