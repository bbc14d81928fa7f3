#include "rv-hand-grades.h"

#include "rv-formats.h"

/* With one view made, the other is promised untouched. */
static gboolean may_float(const RvSettings *settings)
{
    const gboolean makes_both = rv_settings_number(settings, rv_parameters()->stereo.eyes) == 0;
    return makes_both && rv_format_chosen(settings)->kind == RV_FORMAT_PAIR;
}

RvHandGrades *rv_hand_grades_new(const RvSettings *settings, int first, int last)
{
    const RvParameters *p = rv_parameters();
    RvHandGrades *grades = g_new(RvHandGrades, 1);
    *grades = (RvHandGrades){
        .keys = rv_shot_keys_parse(rv_settings_text(settings, p->stereo.shots), first, last, NULL),
        .limits = rv_comfort_limits(settings),
        .may_float = may_float(settings)};
    for (RvGradeNumber number = 0; number < RV_N_GRADE_NUMBERS; number++)
        grades->video.numbers[number] = (float)rv_settings_number(settings, rv_grade_setting(number));
    if (*rv_settings_text(settings, p->depth.curve))
        rv_curve_parse(&grades->video.curve, rv_settings_text(settings, p->depth.curve), NULL);
    return grades;
}

void rv_hand_grades_free(RvHandGrades *grades)
{
    g_array_unref(grades->keys);
    g_free(grades);
}

static RvHandNumber number_of(const RvHandGrades *grades, const RvShotKey *key, RvGradeNumber number)
{
    const float value =
        key->numbers[number] == RV_INHERITED ? grades->video.numbers[number] : key->numbers[number];
    return isnan(value) ? (RvHandNumber){0} : (RvHandNumber){value, 1};
}

static RvHandNumber mix_numbers(RvHandNumber from, RvHandNumber to, float progress)
{
    const float share = rv_mix(from.share, to.share, progress);
    return share > 0 ? (RvHandNumber){rv_mix(from.value, to.value, progress * to.share / share), share}
                     : from;
}

RvHandNumber rv_hand_number_at(const RvHandGrades *grades, RvGradeNumber number, int frame)
{
    guint start;
    const guint count = rv_shot_keys_find(grades->keys, frame, &start);
    if (count == 0)
        return number_of(grades, &grades->video, number);
    const RvShotKey *key = &g_array_index(grades->keys, RvShotKey, start), *last = key + count - 1;
    while (key < last && key[1].frame <= frame)
        key++;
    if (key == last || frame <= key->frame)
        return number_of(grades, key, number);
    return mix_numbers(number_of(grades, key, number), number_of(grades, key + 1, number),
                       rv_smoothstep((float)key->frame, (float)key[1].frame, (float)frame));
}

gboolean rv_hand_curve_at(const RvHandGrades *grades, int frame, RvCurve *curve)
{
    guint start;
    const gboolean has_keys = rv_shot_keys_find(grades->keys, frame, &start) > 0;
    const RvCurve *own = has_keys ? &g_array_index(grades->keys, RvShotKey, start).curve : NULL;
    *curve = own && own->count > 0 ? *own : grades->video.curve;
    if (curve->count > 0)
        return TRUE;
    rv_curve_parse(curve, "", NULL);
    return FALSE;
}

static RvHandNumber number_across(const RvHandGrades *grades, RvGradeNumber number, int frame,
                                  RvSpan dissolve)
{
    if (!rv_is_dissolve(dissolve))
        return rv_hand_number_at(grades, number, frame);
    return mix_numbers(rv_hand_number_at(grades, number, dissolve.first),
                       rv_hand_number_at(grades, number, dissolve.last),
                       rv_dissolve_progress(dissolve, frame));
}

static float prefer(RvHandNumber by_hand, float automatic)
{
    return by_hand.share == 1 ? by_hand.value : rv_mix(automatic, by_hand.value, by_hand.share);
}

/* As near the subject as a strength that the user has set allows. */
static float choose_convergence(RvComfort limits, RvHandNumber strength, float subject)
{
    const float range = rv_clamp(strength.value, 1e-3f, limits.front + limits.behind);
    return rv_mix(subject, rv_clamp(subject, 1 - limits.front / range, limits.behind / range),
                  strength.share);
}

/* It comes in gently, since what is cut just before the screen goes unnoticed. */
static float choose_window(RvFraming framing, float edge)
{
    const float parallax = rv_max(framing.strength * (edge - framing.convergence), 0);
    return parallax * rv_smoothstep(RV_HARMLESS_CUT / 2, RV_HARMLESS_CUT, parallax);
}

RvFraming rv_choose_framing(const RvHandGrades *grades, int frame, const RvAdvice *advice)
{
    const RvHandNumber strength = number_across(grades, RV_STRENGTH, frame, advice->dissolve);
    const RvHandNumber convergence = number_across(grades, RV_CONVERGENCE, frame, advice->dissolve);
    RvFraming framing;
    const float screen =
        advice->is_graded ? choose_convergence(grades->limits, strength, advice->subject) : 0.5f;
    framing.convergence = rv_mix(prefer(convergence, screen), advice->pull.nearness, advice->pull.strength);
    const float bearable = rv_bearable_strength(grades->limits, framing.convergence, 0, 1);
    framing.strength =
        prefer(strength,
               advice->is_graded ? rv_min(RV_USUAL_STRENGTH * advice->range, bearable) : RV_USUAL_STRENGTH);
    for (int side = 0; side < 2; side++) {
        const float window =
            advice->is_graded && grades->may_float ? choose_window(framing, advice->edges[side]) : 0;
        framing.window[side] =
            prefer(number_across(grades, RV_WINDOW_LEFT + side, frame, advice->dissolve), window);
    }
    return framing;
}

static RvHandGrades *read_grades_at(const RvSettings *settings, int frame, RvSpan dissolve)
{
    return rv_is_dissolve(dissolve) ? rv_hand_grades_new(settings, dissolve.first, dissolve.last)
                                    : rv_hand_grades_new(settings, frame, frame);
}

RvFraming rv_framing_at(const RvSettings *settings, int frame, const RvAdvice *advice)
{
    g_autoptr(RvHandGrades) grades = read_grades_at(settings, frame, advice->dissolve);
    return rv_choose_framing(grades, frame, advice);
}

void rv_framing_add_to_key(const RvSettings *settings, int frame, RvSpan dissolve, RvKey *key)
{
    g_autoptr(RvHandGrades) grades = read_grades_at(settings, frame, dissolve);
    for (RvGradeNumber number = 0; number < RV_N_GRADE_NUMBERS; number++) {
        const RvHandNumber by_hand = number_across(grades, number, frame, dissolve);
        rv_key_add(key, &by_hand, sizeof by_hand);
    }
}

gboolean rv_find_hand_curve(const RvSettings *settings, int frame, RvCurve *curve)
{
    g_autoptr(RvHandGrades) grades = rv_hand_grades_new(settings, frame, frame);
    return rv_hand_curve_at(grades, frame, curve);
}
