#include "rv-grade-edits.h"

static RvHandGrades *read_grades(const RvSettings *settings)
{
    return rv_hand_grades_new(settings, 0, G_MAXINT);
}

static void write_grades(RvSettings *settings, const RvHandGrades *grades)
{
    g_autofree char *text = rv_shot_keys_format(grades->keys);
    rv_settings_set(settings, rv_parameters()->stereo.shots, text);
}

static RvShotKey *key_at(const RvHandGrades *grades, guint index)
{
    return &g_array_index(grades->keys, RvShotKey, index);
}

/* RV_N_GRADE_NUMBERS if it is none of them. */
static RvGradeNumber find_number(RvSetting setting)
{
    RvGradeNumber number = 0;
    while (number < RV_N_GRADE_NUMBERS && rv_grade_setting(number).parameter != setting.parameter)
        number++;
    return number;
}

static float value_at(const RvHandGrades *grades, RvGradeNumber number, int frame)
{
    const RvHandNumber found = rv_hand_number_at(grades, number, frame);
    return found.share == 1 ? found.value : NAN;
}

double rv_number_at(const RvSettings *settings, RvSetting setting, int frame)
{
    if (find_number(setting) == RV_N_GRADE_NUMBERS)
        return rv_settings_number(settings, setting);
    g_autoptr(RvHandGrades) grades = rv_hand_grades_new(settings, frame, frame);
    return value_at(grades, find_number(setting), frame);
}

/* A key that would leave @frame as it is. Its shot has @count keys from @start on. */
static RvShotKey sample_shot(const RvHandGrades *grades, guint start, guint count, int frame)
{
    RvShotKey key = *key_at(grades, start);
    key.frame = frame;
    for (guint i = start; i < start + count; i++)
        for (RvGradeNumber number = 0; number < RV_N_GRADE_NUMBERS; number++)
            if (key_at(grades, i)->numbers[number] != RV_INHERITED)
                key.numbers[number] = value_at(grades, number, frame);
    return key;
}

/* The one that a change at @frame goes to, which is added if the shot has others. NULL without any. */
static RvShotKey *ensure_key(RvHandGrades *grades, int frame)
{
    guint start;
    const guint count = rv_shot_keys_find(grades->keys, frame, &start);
    if (count == 0)
        return NULL;
    guint place = start;
    for (; place < start + count && key_at(grades, place)->frame <= frame; place++)
        if (key_at(grades, place)->frame == frame || key_at(grades, place)->frame == RV_EVERY_FRAME)
            return key_at(grades, place);
    const RvShotKey key = sample_shot(grades, start, count, frame);
    g_array_insert_val(grades->keys, place, key);
    return key_at(grades, place);
}

void rv_set_number_at(RvSettings *settings, RvSetting setting, int frame, double value)
{
    const RvGradeNumber number = find_number(setting);
    if (number == RV_N_GRADE_NUMBERS || !rv_has_own_grade(settings, frame)) {
        rv_settings_set_number(settings, setting, value);
        return;
    }
    g_autoptr(RvHandGrades) grades = read_grades(settings);
    ensure_key(grades, frame)->numbers[number] =
        (float)CLAMP(value, setting.parameter->low, setting.parameter->high);
    write_grades(settings, grades);
}

void rv_set_curve_at(RvSettings *settings, int frame, const RvCurve *curve)
{
    g_autoptr(RvHandGrades) grades = read_grades(settings);
    guint start;
    const guint count = rv_shot_keys_find(grades->keys, frame, &start);
    for (guint i = start; i < start + count; i++)
        key_at(grades, i)->curve = curve ? *curve : (RvCurve){0};
    write_grades(settings, grades);
    if (count > 0)
        return;
    g_autofree char *text = curve ? rv_curve_format(curve) : g_strdup("");
    rv_settings_set(settings, rv_parameters()->depth.curve, text);
}

gboolean rv_has_own_grade(const RvSettings *settings, int frame)
{
    g_autoptr(RvHandGrades) grades = rv_hand_grades_new(settings, frame, frame);
    return grades->keys->len > 0;
}

gboolean rv_has_grade_key(const RvSettings *settings, int frame)
{
    g_autoptr(RvHandGrades) grades = rv_hand_grades_new(settings, frame, frame);
    for (guint i = 0; i < grades->keys->len; i++)
        if (key_at(grades, i)->frame == frame)
            return TRUE;
    return FALSE;
}

/* Each side keeps the values that it had at the cut. */
static void split(RvHandGrades *grades, int cut)
{
    guint start;
    if (rv_shot_keys_find(grades->keys, cut, &start) == 0 || key_at(grades, start)->first == cut)
        return;
    if (key_at(grades, start)->frame == RV_EVERY_FRAME) {
        RvShotKey later = *key_at(grades, start);
        later.first = cut;
        key_at(grades, start)->last = cut - 1;
        g_array_insert_val(grades->keys, start + 1, later);
        return;
    }
    ensure_key(grades, cut - 1);
    ensure_key(grades, cut);
    const guint count = rv_shot_keys_find(grades->keys, cut, &start);
    for (guint i = start; i < start + count; i++) {
        RvShotKey *key = key_at(grades, i);
        if (key->frame < cut)
            key->last = cut - 1;
        else
            key->first = cut;
    }
}

/* Afterwards each grade lies wholly inside @shot or outside it. */
static RvHandGrades *read_isolated(const RvSettings *settings, RvSpan shot)
{
    RvHandGrades *grades = read_grades(settings);
    split(grades, shot.first);
    split(grades, shot.last + 1);
    return grades;
}

static gboolean is_inside(const RvShotKey *key, RvSpan shot)
{
    return key->first >= shot.first && key->last <= shot.last;
}

static void remove_inside(RvHandGrades *grades, RvSpan shot)
{
    for (guint i = grades->keys->len; i-- > 0;)
        if (is_inside(key_at(grades, i), shot))
            g_array_remove_index(grades->keys, i);
}

static RvHandGrades *read_with_own(const RvSettings *settings, RvSpan shot)
{
    RvHandGrades *grades = read_isolated(settings, shot);
    for (int frame = shot.first; frame <= shot.last;) {
        guint place;
        if (rv_shot_keys_find(grades->keys, frame, &place) == 0) {
            const int next = place < grades->keys->len ? key_at(grades, place)->first : G_MAXINT;
            const RvShotKey key = rv_shot_key_new(frame, MIN(next - 1, shot.last));
            g_array_insert_val(grades->keys, place, key);
        }
        frame = key_at(grades, place)->last + 1;
    }
    return grades;
}

void rv_give_own_grade(RvSettings *settings, RvSpan shot)
{
    g_autoptr(RvHandGrades) grades = read_with_own(settings, shot);
    write_grades(settings, grades);
}

void rv_drop_own_grade(RvSettings *settings, int frame)
{
    g_autoptr(RvHandGrades) grades = read_grades(settings);
    guint start;
    const guint count = rv_shot_keys_find(grades->keys, frame, &start);
    if (count > 0)
        g_array_remove_range(grades->keys, start, count);
    write_grades(settings, grades);
}

void rv_copy_grade(RvSettings *settings, RvSpan from, RvSpan to)
{
    g_autoptr(RvHandGrades) model = rv_hand_grades_new(settings, from.first, from.first);
    g_autoptr(RvHandGrades) grades = read_isolated(settings, to);
    remove_inside(grades, to);
    int previous = RV_EVERY_FRAME - 1;
    for (guint i = 0; i < model->keys->len; i++) {
        RvShotKey key = *key_at(model, i);
        const double progress = (double)(key.frame - key.first) / MAX(key.last - key.first, 1);
        if (key.frame != RV_EVERY_FRAME)
            key.frame = to.first + (int)lround(progress * (to.last - to.first));
        key.first = to.first;
        key.last = to.last;
        if (key.frame > previous)
            g_array_append_val(grades->keys, key);
        previous = key.frame;
    }
    write_grades(settings, grades);
}

void rv_set_in_shot(RvSettings *settings, RvGradeNumber number, RvSpan shot, float value)
{
    g_autoptr(RvHandGrades) grades = read_with_own(settings, shot);
    for (guint i = 0; i < grades->keys->len; i++)
        if (is_inside(key_at(grades, i), shot))
            key_at(grades, i)->numbers[number] = value;
    write_grades(settings, grades);
}

void rv_scale_strength(RvSettings *settings, RvSpan shot, float factor, float automatic)
{
    g_autoptr(RvHandGrades) grades = read_with_own(settings, shot);
    const float most = (float)rv_grade_setting(RV_STRENGTH).parameter->high;
    for (guint i = 0; i < grades->keys->len; i++) {
        float *strength = &key_at(grades, i)->numbers[RV_STRENGTH];
        if (!is_inside(key_at(grades, i), shot))
            continue;
        const float before = *strength == RV_INHERITED ? grades->video.numbers[RV_STRENGTH] : *strength;
        /* Down to a figure that the sliders show. */
        *strength = rv_min(floorf(100 * factor * (isnan(before) ? automatic : before)) / 100, most);
    }
    write_grades(settings, grades);
}

void rv_toggle_grade_key(RvSettings *settings, int frame)
{
    g_autoptr(RvHandGrades) grades = read_grades(settings);
    guint start;
    const guint count = rv_shot_keys_find(grades->keys, frame, &start);
    RvShotKey *key = ensure_key(grades, frame);
    if (!rv_has_grade_key(settings, frame))
        key->frame = frame;
    else if (count == 1)
        key->frame = RV_EVERY_FRAME;
    else
        g_array_remove_index(grades->keys, (guint)(key - key_at(grades, 0)));
    write_grades(settings, grades);
}

int rv_move_grade_key(RvSettings *settings, int from, int to)
{
    g_autoptr(RvHandGrades) grades = read_grades(settings);
    guint start;
    const guint count = rv_shot_keys_find(grades->keys, from, &start);
    for (guint i = start; i < start + count; i++) {
        RvShotKey *key = key_at(grades, i);
        if (key->frame != from)
            continue;
        const int earliest = i > start ? key[-1].frame + 1 : key->first;
        const int latest = i + 1 < start + count ? key[1].frame - 1 : key->last;
        key->frame = CLAMP(to, earliest, latest);
        write_grades(settings, grades);
        return CLAMP(to, earliest, latest);
    }
    return from;
}

void rv_split_grade(RvSettings *settings, int cut)
{
    g_autoptr(RvHandGrades) grades = read_grades(settings);
    split(grades, cut);
    write_grades(settings, grades);
}

void rv_join_grades(RvSettings *settings, RvSpan joined)
{
    g_autoptr(RvHandGrades) grades = read_isolated(settings, joined);
    guint start;
    const guint count = rv_shot_keys_find(grades->keys, joined.first, &start);
    remove_inside(grades, (RvSpan){count > 0 ? key_at(grades, start)->last + 1 : joined.first, joined.last});
    for (guint i = start; i < start + count; i++)
        key_at(grades, i)->last = joined.last;
    write_grades(settings, grades);
}

void rv_move_grade_boundary(RvSettings *settings, int from, int to)
{
    if (from == to)
        return;
    g_autoptr(RvHandGrades) grades = read_grades(settings);
    split(grades, from);
    split(grades, to);
    remove_inside(grades, (RvSpan){MIN(from, to), MAX(from, to) - 1});
    for (guint i = 0; i < grades->keys->len; i++) {
        RvShotKey *key = key_at(grades, i);
        if (to > from && key->last == from - 1)
            key->last = to - 1;
        if (to < from && key->first == from)
            key->first = to;
    }
    write_grades(settings, grades);
}
