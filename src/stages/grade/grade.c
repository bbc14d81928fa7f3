#include "rv-grade.h"
#include "rv-hand-grades.h"
#include "rv-stages.h"

/* A dissolve reaches past any window, so it reads the last two without one. */
enum { DEPTH, CONVERGENCE, SHOTS, SUBJECT, FAR_SHOTS, FAR_SUBJECT };
enum { NEARNESS, CURVE };
enum { WHEN_NEVER, WHEN_ESTIMATED, WHEN_ALWAYS };
enum { PLOT_SIDE = 256 };

/* With the whole range, a landscape looks like a model. */
static const float landscape_range = 0.6f;

typedef struct {
    int when;
    float roundness;
    int smoothing;
} Parameters;

static const RvChoice occasions[] = {{"never", N_("Never")},
                                     {"estimated", N_("Unless the depth is a finished map")},
                                     {"always", N_("Always")},
                                     {0}};

static const RvParameter parameters[] = {
    {"when", N_("Grade"), N_("Without the grade, the range is spread evenly and the screen lies halfway."),
     RV_FIELD(CHOICE, when), .choices = occasions},
    {"roundness", N_("Roundness"),
     N_("How much of the range goes to the subject. A curve of your own takes its place."),
     RV_FIELD(NUMBER, roundness), RV_RANGE(0.5, 0, 1), .keyed_by_stage = TRUE},
    {"smoothing", N_("Smoothing"), N_("The grade is averaged over this far either side, within the shot."),
     RV_FIELD(COUNT, smoothing), RV_RANGE(20, 0, 120), .unit = N_("frames"), .curved = TRUE},
    {0},
};

static const RvDetailsType grade_type = {.size = sizeof(RvAutoGrade)};

const RvAutoGrade *rv_grade_of(const RvResult *grade)
{
    return rv_result_details(grade, &grade_type);
}

const RvRect *rv_rendered_place(const RvResult *grade, const RvResult *depth)
{
    return grade ? &rv_grade_of(grade)->place : rv_depth_place_of(depth);
}

RvAdvice rv_advice_of(const RvResult *grade, const RvResult *convergence)
{
    if (grade)
        return rv_grade_of(grade)->advice;
    return convergence ? (RvAdvice){.pull = *rv_convergence_pull_of(convergence)} : (RvAdvice){0};
}

/* A sphere has no screen, and its viewer chooses the subject. */
gboolean rv_is_graded(const RvSettings *settings, const RvSource *source)
{
    const int when = ((const Parameters *)rv_settings_of(settings, rv_layers()->grade.stage))->when;
    return !rv_source_has(source, RV_TRAIT_SPHERE) &&
           (when == WHEN_ALWAYS || (when == WHEN_ESTIMATED && !rv_depth_is_given(settings, source)));
}

RvLayerId rv_rendered_depth(const RvPlan *plan)
{
    return rv_is_graded(plan->settings, plan->source) ? rv_layers()->grade : rv_layers()->depth;
}

static gboolean needs_input(const RvPlanning *planning, int input)
{
    const gboolean is_smoothed = ((const Parameters *)planning->parameters)->smoothing > 0;
    const gboolean is_for_smoothing = input == SHOTS || input >= FAR_SHOTS;
    return rv_is_graded(planning->settings, planning->source) &&
           (!is_for_smoothing || (is_smoothed && rv_source_has_motion(planning->source)));
}

/* The subject is looked for at regular key frames, whose depth is at hand. */
static int find_spacing(const Parameters *p, const RvStep *shots)
{
    const int interval = rv_key_frame_interval(shots);
    return MAX(p->smoothing * 3 / 5 / interval, 1) * interval;
}

static int find_reach(const Parameters *p, const RvStep *shots)
{
    return MAX(p->smoothing, find_spacing(p, shots) * 5 / 3);
}

/* The artist's @curve, which the depth has had already, leaves no roundness. */
static float find_roundness(const RvSettings *settings, int frame, RvCurve *curve)
{
    g_autoptr(RvHandGrades) grades = rv_hand_grades_new(settings, frame, frame);
    return rv_hand_curve_at(grades, frame, curve) ? 0 : rv_hand_number_at(grades, RV_ROUNDNESS, frame).value;
}

static gboolean plan(RvPlanning *planning, GError **error)
{
    if (!rv_is_graded(planning->settings, planning->source))
        return rv_fail(error, RV_ERROR_ABSENT, _("The depth is not graded"));
    const float roundness = find_roundness(planning->settings, planning->frame, &(RvCurve){0});
    rv_key_add(&planning->key, &roundness, sizeof roundness);
    const int reach = planning->inputs[SHOTS] ? find_reach(planning->parameters, planning->inputs[SHOTS]) : 0;
    planning->windows[SHOTS] = planning->windows[SUBJECT] = (RvFrameWindow){reach, reach};
    return TRUE;
}

static gboolean add_summary(const RvRun *run, int input, int frame, float weight, RvDepthSummary *sum,
                            GError **error)
{
    g_autoptr(RvResult) subject = rv_run_fetch(run, input, frame, error);
    if (subject)
        rv_depth_summary_add(sum, rv_depth_summary_of(subject), weight);
    return subject != NULL;
}

/* Adds the mean around @frame. A place beyond the shot is stood in for by the shot's end. */
static gboolean add_smoothed(const RvRun *run, int frame, RvDepthSummary *sum, GError **error)
{
    const int shots = frame == run->frame ? SHOTS : FAR_SHOTS;
    const int subject = frame == run->frame ? SUBJECT : FAR_SUBJECT;
    const int spacing = find_spacing(run->parameters, run->step->inputs[SHOTS]);
    const int reach = find_reach(run->parameters, run->step->inputs[SHOTS]);
    RvSpan shot = {frame - reach + 1, frame + reach - 1};
    if (!rv_narrow_to_unmixed(run, shots, frame, &shot, error))
        return FALSE;
    RvDepthSummary weighted = {0};
    float total = 0;
    for (int place = (frame - reach) / spacing * spacing; place < frame + reach; place += spacing) {
        const float weight = rv_square(rv_max(1 - rv_square((float)(place - frame) / (float)reach), 0));
        if (weight > 0 &&
            !add_summary(run, subject, CLAMP(place, shot.first, shot.last), weight, &weighted, error))
            return FALSE;
        total += weight;
    }
    rv_depth_summary_add(sum, &weighted, 1 / total);
    return TRUE;
}

/* Adds @share of the grade that @frame's part of the video calls for. */
static gboolean add_grade(const RvRun *run, int frame, float share, RvAutoGrade *grade, GError **error)
{
    RvDepthSummary summary = {0};
    if (rv_run_can_fetch(run, SHOTS) ? !add_smoothed(run, frame, &summary, error)
                                     : !add_summary(run, SUBJECT, frame, 1, &summary, error))
        return FALSE;
    if (run->inputs[CONVERGENCE])
        rv_depth_summary_pull(&summary, rv_convergence_pull_of(run->inputs[CONVERGENCE]));
    RvCurve by_hand;
    RvGradeCurve curve;
    const float roundness = find_roundness(run->step->plan->settings, run->frame, &by_hand);
    const float subject = rv_grade_curve_make(&curve, &summary, roundness);
    for (int i = 0; i <= RV_GRADE_BINS; i++)
        grade->curve.values[i] += share * curve.values[i];
    RvAdvice *advice = &grade->advice;
    advice->range += share * rv_mix(1, landscape_range, summary.scenery);
    advice->subject += share * rv_grade_curve_at(&curve, rv_curve_at(&by_hand, subject));
    for (int side = 0; side < 2; side++)
        advice->edges[side] += share * rv_grade_curve_at(&curve, rv_curve_at(&by_hand, summary.edges[side]));
    return TRUE;
}

static gboolean find_grade(const RvRun *run, RvAutoGrade *grade, GError **error)
{
    RvSpan *dissolve = &grade->advice.dissolve;
    if (rv_run_can_fetch(run, SHOTS) && !rv_fetch_dissolve(run, SHOTS, run->frame, dissolve, error))
        return FALSE;
    if (!rv_is_dissolve(*dissolve))
        return add_grade(run, run->frame, 1, grade, error);
    const float progress = rv_dissolve_progress(*dissolve, run->frame);
    return add_grade(run, dissolve->first, 1 - progress, grade, error) &&
           add_grade(run, dissolve->last, progress, grade, error);
}

/* With the diagonal for comparison, and a level line where the subject comes to lie. */
static RvImage *plot(const RvAutoGrade *grade)
{
    RvImage *image = rv_image_new(PLOT_SIDE, PLOT_SIDE, 1);
    for (int y = 0; y < PLOT_SIDE; y++) {
        const float up = PLOT_SIDE - 0.5f - (float)y;
        const gboolean is_subjects_row = fabsf(up - PLOT_SIDE * grade->advice.subject) < 0.5f;
        for (int x = 0; x < PLOT_SIDE; x++) {
            const float from = PLOT_SIDE * rv_grade_curve_at(&grade->curve, (float)x / PLOT_SIDE);
            const float to = PLOT_SIDE * rv_grade_curve_at(&grade->curve, (float)(x + 1) / PLOT_SIDE);
            const float ink = rv_clamp(1.5f - rv_max(from - up, up - to), 0, 1);
            const gboolean is_guide = is_subjects_row || x + y == PLOT_SIDE - 1;
            rv_image_row(image, 0, y)[x] = rv_max(ink, is_guide ? 0.3f : 0);
        }
    }
    return image;
}

static gboolean run(RvRun *run, GError **error)
{
    const RvResult *depth = run->inputs[DEPTH];
    RvAutoGrade *grade = rv_result_add_details(run->result, &grade_type);
    grade->place =
        rv_depth_place_of(depth) ? *rv_depth_place_of(depth) : (RvRect){0, 0, run->width, run->height};
    grade->advice.is_graded = TRUE;
    if (!find_grade(run, grade, error))
        return FALSE;
    if (run->inputs[CONVERGENCE]) {
        grade->advice.pull = *rv_convergence_pull_of(run->inputs[CONVERGENCE]);
        grade->advice.pull.nearness = rv_grade_curve_at(&grade->curve, grade->advice.pull.nearness);
    }
    RvImage **out = &run->result->images[run->output];
    *out = run->output == CURVE ? plot(grade) : rv_grade_curve_apply(&grade->curve, run->images[DEPTH]);
    if (rv_depth_is_flat(depth)) {
        const float plane = rv_grade_curve_at(&grade->curve, rv_image_at(run->images[DEPTH], 0, 0, 0));
        grade->advice.subject = grade->advice.edges[RV_LEFT] = grade->advice.edges[RV_RIGHT] = plane;
    }
    return TRUE;
}

const RvStageClass rv_grade_class = {
    .id = "grade",
    .title = N_("Grade"),
    .summary = N_("Spends the range of depth: more on the subject, which it puts at the screen, and less on "
                  "the gap behind it. Every order is kept."),
    .equation = "slope = (1 − r) √h_picture + r h_subject",
    .symbols = N_("slope: how much of the range a depth gets. h: the histograms of depth in the picture and "
                  "in the subject. r: the roundness."),
    .weakness = N_("The curve bends a floor that runs through the subject's depth."),
    .inputs = (const RvInput[]){{"depth.nearness"},
                                {"convergence", .optional = TRUE},
                                {"shots.marks", .any_frame = TRUE},
                                {"subject", .any_frame = TRUE},
                                {"shots.marks", .any_frame = TRUE},
                                {"subject", .any_frame = TRUE},
                                {0}},
    .outputs = (const RvOutput[]){{"nearness", N_("Graded depth"), RV_KIND_NEARNESS},
                                  {"curve", N_("Curve"), RV_KIND_MASK, .own_shape = TRUE},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .full_size = TRUE,
    .needs_input = needs_input,
    .plan = plan,
    .run = run,
};
