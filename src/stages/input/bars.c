#include "rv-stages.h"
#include "rv-video-bars.h"

typedef struct {
    gboolean detect;
    float black;
} Parameters;

static const RvParameter parameters[] = {
    {"detect", N_("Find bars"),
     N_("Keeps bars and borders of one plain colour out of the estimate, and at the screen."),
     RV_FIELD(SWITCH, detect)},
    {"black", N_("Black level"),
     N_("A bar differs from black, or from its own colour, by no more than this."), RV_FIELD(NUMBER, black),
     RV_RANGE(20, 0, 64), .unit = RV_UNIT_LEVELS},
    {0},
};

static gboolean plan(RvPlanning *planning, GError **error)
{
    rv_plan_reading_frame(planning, NULL);
    return ((const Parameters *)planning->parameters)->detect ||
           rv_fail(error, RV_ERROR_ABSENT, _("Bars are not looked for"));
}

static gboolean run(RvRun *run, GError **error)
{
    run->result->images[0] = rv_image_new_filled(1, 1, 1);
    return rv_find_frame_bars(run, ((const Parameters *)run->parameters)->black, &run->result->region, error);
}

const RvStageClass rv_bars_class = {
    .id = "bars",
    .title = N_("Bars"),
    .summary =
        N_("Finds the picture between letterbox or pillarbox bars. Where they change, a new shot starts."),
    .weakness = N_("A plain, straight-edged band at both sides of a real scene can pass for bars."),
    .outputs = (const RvOutput[]){{"inside", N_("Between the bars"), RV_KIND_MASK, .is_stored = TRUE}, {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .plan = plan,
    .run = run,
};
