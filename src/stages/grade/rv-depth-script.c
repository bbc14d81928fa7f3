#include "rv-depth-script.h"

#include "rv-grade-edits.h"
#include "rv-layer-stream.h"

enum { LEVELS = 2048, SAMPLES_ACROSS = 160, SAMPLES_DOWN = 90 };

/* Less would not show in a note's figures. */
static const float leeway = 0.05f;

static float find_level(const int counts[LEVELS + 1], float share)
{
    int level = 0;
    for (int rest = (int)(share * SAMPLES_ACROSS * SAMPLES_DOWN); (rest -= counts[level]) >= 0;)
        level++;
    return (float)level / LEVELS;
}

RvDepthReading rv_read_depth(const RvImage *nearness, const RvRect *between_bars, RvAdvice advice)
{
    const RvRect place = between_bars ? *between_bars : (RvRect){0, 0, nearness->width, nearness->height};
    int counts[LEVELS + 1] = {0};
    for (int j = 0; j < SAMPLES_DOWN; j++) {
        const float *row =
            rv_image_row(nearness, 0, place.y + (2 * j + 1) * place.height / (2 * SAMPLES_DOWN)) + place.x;
        for (int i = 0; i < SAMPLES_ACROSS; i++)
            counts[rv_round(rv_clamp(row[(2 * i + 1) * place.width / (2 * SAMPLES_ACROSS)], 0, 1) *
                            LEVELS)]++;
    }
    const float subject = advice.is_graded ? advice.subject : find_level(counts, 0.5f);
    return (RvDepthReading){
        .is_known = TRUE,
        .advice = advice,
        .nearest = find_level(counts, 0.999f),
        .farthest = find_level(counts, 0.001f),
        .subject = rv_mix(subject, advice.pull.nearness, advice.pull.strength),
        .edges = {rv_edge_nearness(nearness, place, RV_LEFT), rv_edge_nearness(nearness, place, RV_RIGHT)}};
}

RvParallax rv_parallax_of(const RvHandGrades *grades, int frame, const RvDepthReading *reading)
{
    if (!reading->is_known)
        return (RvParallax){0};
    const RvFraming framing = rv_choose_framing(grades, frame, &reading->advice);
    RvParallax parallax = {.frames = 1,
                           .nearest = framing.strength * (reading->nearest - framing.convergence),
                           .farthest = framing.strength * (reading->farthest - framing.convergence),
                           .subject = framing.strength * (reading->subject - framing.convergence),
                           .framing = framing};
    if (parallax.nearest > grades->limits.front + leeway)
        parallax.trouble |= RV_TOO_NEAR;
    if (-parallax.farthest > grades->limits.behind + leeway)
        parallax.trouble |= RV_TOO_FAR;
    for (int side = 0; side < 2; side++) {
        parallax.cut[side] = framing.strength * (reading->edges[side] - framing.convergence);
        if (rv_parallax_is_cut(&parallax, side))
            parallax.trouble |= RV_CUT_BY_EDGE;
    }
    return parallax;
}

void rv_parallax_add(RvParallax *sum, RvParallax part)
{
    if (sum->frames == 0 || part.frames == 0) {
        *sum = sum->frames > 0 ? *sum : part;
        return;
    }
    sum->frames += part.frames;
    const float share = (float)part.frames / (float)sum->frames;
    sum->nearest = rv_max(sum->nearest, part.nearest);
    sum->farthest = rv_min(sum->farthest, part.farthest);
    sum->subject = rv_mix(sum->subject, part.subject, share);
    sum->framing.strength = rv_mix(sum->framing.strength, part.framing.strength, share);
    sum->framing.convergence = rv_mix(sum->framing.convergence, part.framing.convergence, share);
    for (int side = 0; side < 2; side++) {
        sum->framing.window[side] = rv_max(sum->framing.window[side], part.framing.window[side]);
        sum->cut[side] = rv_max(sum->cut[side], part.cut[side]);
    }
    sum->trouble |= part.trouble;
}

GArray *rv_script_new(int frames)
{
    return g_array_set_size(g_array_new(FALSE, TRUE, sizeof(RvDepthReading)), frames);
}

static RvDepthReading *reading_at(const GArray *script, int frame)
{
    return &g_array_index(script, RvDepthReading, frame);
}

static RvHandGrades *grades_for(const RvSettings *settings, RvSpan frames)
{
    return rv_hand_grades_new(settings, frames.first - RV_LONGEST_DISSOLVE,
                              frames.last + RV_LONGEST_DISSOLVE);
}

RvParallax rv_script_parallax(const GArray *script, const RvSettings *settings, RvSpan frames)
{
    g_autoptr(RvHandGrades) grades = grades_for(settings, frames);
    RvParallax sum = {0};
    for (int frame = frames.first; frame <= frames.last; frame++)
        rv_parallax_add(&sum, rv_parallax_of(grades, frame, reading_at(script, frame)));
    return sum;
}

RvParallax *rv_script_list_parallaxes(const GArray *script, const RvSettings *settings)
{
    g_autoptr(RvHandGrades) grades = rv_hand_grades_new(settings, 0, G_MAXINT);
    RvParallax *parallaxes = g_new(RvParallax, script->len);
    for (int frame = 0; frame < (int)script->len; frame++)
        parallaxes[frame] = rv_parallax_of(grades, frame, reading_at(script, frame));
    return parallaxes;
}

gboolean rv_script_measure(GArray *script, const RvEvaluator *evaluator, const RvPlan *model, RvSpan frames,
                           GError **error)
{
    const RvWantedLayer layer = {RV_SCRIPT_LAYER, RV_SCRIPT_PIXELS};
    g_autoptr(RvLayerStream) stream = NULL;
    for (int frame = frames.first; frame <= frames.last; frame++) {
        if (reading_at(script, frame)->is_known)
            continue;
        if (!stream)
            stream = rv_layer_stream_start(evaluator, model, &layer, 1, frame, frames.last, (RvFrameWork){0});
        RvEvaluator own;
        g_autoptr(RvPlan) plan = rv_layer_stream_reach(stream, frame, &own);
        g_autoptr(RvResult) result = rv_evaluate(&own, rv_plan_add(plan, layer.id, layer.pixels), error);
        if (!result)
            return FALSE;
        *reading_at(script, frame) = *rv_stereo_reading_of(result);
        rv_progress_report(&evaluator->progress, _("Measuring the parallax"),
                           (frame - frames.first + 1.0) / (frames.last - frames.first + 1));
    }
    return TRUE;
}

gboolean rv_may_pass_limits(const RvPlan *plan, RvSpan frames)
{
    if (rv_source_has(plan->source, RV_TRAIT_SPHERE))
        return FALSE;
    g_autoptr(RvHandGrades) grades = grades_for(plan->settings, frames);
    const gboolean is_graded = rv_is_graded(plan->settings, plan->source);
    const gboolean may_pull =
        strstr(rv_settings_text(plan->settings, rv_parameters()->shaping.keys), "converge=") != NULL;
    /* The worst that depth can do is to fill its range, with the subject at one end. */
    for (int frame = frames.first; frame <= frames.last; frame++) {
        for (int end = 0; end < 2; end++) {
            const RvDepthReading worst = {
                .is_known = TRUE,
                .advice = {.is_graded = is_graded,
                           .range = 1,
                           .subject = (float)end,
                           .pull = {.nearness = (float)end, .strength = (float)may_pull}},
                .nearest = 1};
            if (rv_parallax_of(grades, frame, &worst).trouble & (RV_TOO_NEAR | RV_TOO_FAR))
                return TRUE;
        }
    }
    return FALSE;
}

char *rv_comfort_note(const RvSettings *settings, RvParallax parallax)
{
    if (!(parallax.trouble & (RV_TOO_NEAR | RV_TOO_FAR)))
        return NULL;
    const RvComfort limits = rv_comfort_limits(settings);
    const RvSetting screen = rv_parameters()->comfort.screen;
    return g_strdup_printf(_("The parallax reaches %.1f %% in front of the screen and %.1f %% behind it. The "
                             "limits of comfort are %g %% and %g %% (%s)."),
                           rv_max(parallax.nearest, 0), rv_max(-parallax.farthest, 0), limits.front,
                           limits.behind,
                           _(screen.parameter->choices[(int)rv_settings_number(settings, screen)].label));
}

char *rv_describe_trouble(RvTrouble trouble)
{
    static const char *const names[] = {N_("Too far in front"), N_("Too far behind"), N_("Cut by the edge")};
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        if (trouble & (1 << i))
            g_string_append_printf(text, "%s%s", text->len ? " · " : "", _(names[i]));
    return g_string_free(text, FALSE);
}

/* With the convergence that each frame has, or would have at the subject. */
static float find_bearable_strength(const RvSettings *settings, const GArray *script, RvSpan shot)
{
    g_autoptr(RvHandGrades) grades = grades_for(settings, shot);
    float strength = (float)rv_grade_setting(RV_STRENGTH).parameter->high;
    for (int frame = shot.first; frame <= shot.last; frame++) {
        const RvDepthReading *reading = reading_at(script, frame);
        const float convergence = rv_choose_framing(grades, frame, &reading->advice).convergence;
        if (reading->is_known)
            strength = rv_min(strength, rv_bearable_strength(grades->limits, convergence, reading->farthest,
                                                             reading->nearest));
    }
    return strength;
}

static gboolean convergence_follows(const RvSettings *settings, const GArray *script, RvSpan shot)
{
    g_autoptr(RvHandGrades) grades = grades_for(settings, shot);
    for (int frame = shot.first; frame <= shot.last; frame++) {
        const RvAdvice *advice = &reading_at(script, frame)->advice;
        if (advice->pull.strength > 0 ||
            (advice->is_graded && rv_hand_number_at(grades, RV_CONVERGENCE, frame).share < 1))
            return TRUE;
    }
    return FALSE;
}

static float find_balanced_convergence(const RvSettings *settings, const GArray *script, RvSpan shot)
{
    float farthest = 1, nearest = 0;
    for (int frame = shot.first; frame <= shot.last; frame++) {
        const RvDepthReading *reading = reading_at(script, frame);
        farthest = reading->is_known ? rv_min(farthest, reading->farthest) : farthest;
        nearest = reading->is_known ? rv_max(nearest, reading->nearest) : nearest;
    }
    const RvComfort limits = rv_comfort_limits(settings);
    return roundf(1000 * rv_mix(farthest, nearest, limits.behind / (limits.front + limits.behind))) / 1000;
}

static void set_throughout(RvSettings *settings, RvGradeNumber number, RvSpan shot, gboolean is_own,
                           float value)
{
    if (is_own)
        rv_set_in_shot(settings, number, shot, value);
    else
        rv_settings_set_number(settings, rv_grade_setting(number), value);
}

void rv_fit_budget(RvSettings *settings, const GArray *script, RvSpan shot, gboolean is_own)
{
    if (!convergence_follows(settings, script, shot))
        set_throughout(settings, RV_CONVERGENCE, shot, is_own,
                       find_balanced_convergence(settings, script, shot));
    /* At no strength, nothing keeps the convergence from the subject. */
    set_throughout(settings, RV_STRENGTH, shot, is_own, 0);
    set_throughout(settings, RV_STRENGTH, shot, is_own,
                   floorf(100 * find_bearable_strength(settings, script, shot)) / 100);
    if (rv_script_parallax(script, settings, shot).trouble & RV_CUT_BY_EDGE)
        rv_float_window(settings, script, shot, is_own);
}

gboolean rv_float_window(RvSettings *settings, const GArray *script, RvSpan shot, gboolean is_own)
{
    const RvParallax parallax = rv_script_parallax(script, settings, shot);
    for (int side = 0; side < 2; side++) {
        const float window = parallax.cut[side] > RV_HARMLESS_CUT ? ceilf(100 * parallax.cut[side]) / 100 : 0;
        set_throughout(settings, RV_WINDOW_LEFT + side, shot, is_own,
                       rv_min(window, (float)rv_grade_setting(RV_WINDOW_LEFT).parameter->high));
    }
    return rv_max(parallax.cut[RV_LEFT], parallax.cut[RV_RIGHT]) > RV_HARMLESS_CUT;
}

gboolean rv_lower_to_limits(RvSettings *settings, const GArray *script, RvSpan shot)
{
    /* An automatic convergence moves with the strength, and a dissolve takes some from the next shot. */
    enum { MOST_ROUNDS = 4 };
    const RvComfort limits = rv_comfort_limits(settings);
    int round = 0;
    for (; round < MOST_ROUNDS; round++) {
        const RvParallax parallax = rv_script_parallax(script, settings, shot);
        if (!(parallax.trouble & (RV_TOO_NEAR | RV_TOO_FAR)))
            break;
        const float factor = rv_bearable_strength(limits, 0, parallax.farthest, parallax.nearest);
        rv_scale_strength(settings, shot, factor, parallax.framing.strength);
    }
    return round > 0;
}
