#include "rv-film-bars.h"
#include "rv-plan.h"
#include "rv-stages.h"

typedef struct {
    gboolean detect;
    float black;
} Parameters;

static const RvParameter parameters[] = {
    {"detect", N_("Find bars"), N_("Keeps black bars out of the estimate, and at the screen."),
     RV_FIELD(SWITCH, detect)},
    {"black", N_("Black level"), N_("A bar is no brighter than this."), RV_FIELD(NUMBER, black),
     RV_RANGE(20, 0, 64), .unit = RV_UNIT_LEVELS},
    {0},
};

static gboolean plan(RvPlanning *planning, GError **error)
{
    rv_plan_reading_frame(planning, NULL);
    return ((const Parameters *)planning->parameters)->detect ||
           rv_fail(error, RV_ERROR_ABSENT, _("Bars are not looked for"));
}

static const RvDetailsType rules_type = {.size = sizeof(RvBarRules)};

static RvResult *make_rules(const RvRun *run, float black, GError **error)
{
    g_autoptr(RvResult) result = rv_result_new(0);
    RvBarRules *rules = rv_result_add_details(result, &rules_type);
    rules->black = black;
    return rv_find_prevailing_bars(run, rules, error) ? g_steal_pointer(&result) : NULL;
}

static RvResult *find_rules(const RvRun *run, GError **error)
{
    const float black = ((const Parameters *)run->parameters)->black;
    const RvRun at_start = rv_run_at(run, 0);
    RvKey key = rv_key_for_work("prevailing bars", run->source);
    rv_key_add(&key, &black, sizeof black);
    RvResult *known = rv_run_recall_stored(&at_start, key, &rules_type, RV_KEEP_ON_DISK);
    return known ? known
                 : rv_run_remember(&at_start, key, make_rules(run, black, error), RV_KEEP_ON_DISK, error);
}

static gboolean run(RvRun *run, GError **error)
{
    g_autoptr(RvResult) sampled = find_rules(run, error);
    g_autoptr(RvPicture) frame = sampled ? rv_source_stored_frame(run->source, run->frame, error) : NULL;
    if (!frame)
        return FALSE;
    const RvBarRules *rules = rv_result_details(sampled, &rules_type);
    run->result->images[0] = rv_image_new_filled(1, 1, 1);
    return rv_find_frame_bars(run->source, rules, run->frame, frame, &run->result->region, error);
}

const RvStageClass rv_bars_class = {
    .id = "bars",
    .title = N_("Bars"),
    .summary =
        N_("Finds the picture between letterbox or pillarbox bars. Where they change, a new shot starts."),
    .weakness = N_("A dark, straight-edged band at both sides of a real scene can pass for bars."),
    .outputs = (const RvOutput[]){{"inside", N_("Between the bars"), RV_KIND_MASK, .is_stored = TRUE}, {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .plan = plan,
    .run = run,
};
