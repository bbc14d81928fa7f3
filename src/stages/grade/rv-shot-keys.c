#include "rv-shot-keys.h"

#include "rv-text-file.h"

RvSetting rv_grade_setting(RvGradeNumber number)
{
    const RvParameters *p = rv_parameters();
    const RvSetting settings[] = {p->stereo.parallax, p->stereo.convergence, p->grade.roundness,
                                  p->stereo.window_left, p->stereo.window_right};
    return settings[number];
}

RvShotKey rv_shot_key_new(int first, int last)
{
    RvShotKey key = {.first = first, .last = last, .frame = RV_EVERY_FRAME};
    for (int i = 0; i < RV_N_GRADE_NUMBERS; i++)
        key.numbers[i] = RV_INHERITED;
    return key;
}

static gboolean read_value(const char *text, RvGradeNumber number, RvShotKey *key)
{
    const RvParameter *parameter = rv_grade_setting(number).parameter;
    key->numbers[number] = NAN;
    return (parameter->may_be_automatic && g_ascii_strcasecmp(text, RV_AUTOMATIC) == 0) ||
           rv_read_number(&text, "", (float)parameter->low, (float)parameter->high, &key->numbers[number]);
}

static gboolean read_option(const char *word, RvShotKey *key)
{
    const char *frame = rv_option_value(word, "at"), *curve = rv_option_value(word, "curve");
    if (frame)
        return rv_read_whole_number(&frame, "", key->first, &key->frame) && key->frame <= key->last;
    if (curve) {
        g_autofree char *points = g_strdelimit(g_strdup(curve), "/", ' ');
        return rv_curve_parse(&key->curve, points, NULL);
    }
    for (RvGradeNumber number = 0; number < RV_N_GRADE_NUMBERS; number++) {
        const char *value = rv_option_value(word, rv_grade_setting(number).parameter->id);
        if (value)
            return read_value(value, number, key);
    }
    return FALSE;
}

static gboolean read_key(const char *text, RvShotKey *key)
{
    g_auto(GStrv) words = rv_split_at(text, RV_SPACES);
    const char *range = words[0];
    *key = rv_shot_key_new(0, 0);
    if (!rv_read_whole_number(&range, "-", 0, &key->first) ||
        !rv_read_whole_number(&range, "", key->first, &key->last))
        return FALSE;
    char **word = words + 1;
    if (*word && !strchr(*word, '=')) {
        if (!word[1] || !read_value(word[0], RV_STRENGTH, key) || !read_value(word[1], RV_CONVERGENCE, key))
            return FALSE;
        word += 2;
    }
    while (*word && read_option(*word, key))
        word++;
    return !*word;
}

static int compare_keys(gconstpointer first, gconstpointer second)
{
    const RvShotKey *a = first, *b = second;
    return a->first != b->first ? a->first - b->first : a->frame - b->frame;
}

/* Each frame's plan asks, so the other shots are not read further. */
static gboolean lies_outside(const char *item, int first, int last)
{
    char *dash;
    const gint64 start = g_ascii_strtoll(item, &dash, 10);
    return *dash == '-' && (start > last || g_ascii_strtoll(dash + 1, NULL, 10) < first);
}

GArray *rv_shot_keys_parse(const char *text, int first, int last, GError **error)
{
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(RvShotKey));
    const gboolean wants_all = first == 0 && last == G_MAXINT;
    for (const char *item = text; *(item += strspn(item, ";" RV_SPACES)); item += strcspn(item, ";")) {
        if (!wants_all && lies_outside(item, first, last))
            continue;
        g_autofree char *own = g_strndup(item, strcspn(item, ";"));
        RvShotKey key;
        if (!read_key(own, &key)) {
            rv_fail(error, RV_ERROR_USAGE,
                    _("“%s” is not of the form “FIRST-LAST NAME=VALUE…”, as in “0-99 parallax=1.5 "
                      "roundness=0.8”"),
                    own);
            return NULL;
        }
        g_array_append_val(keys, key);
    }
    g_array_sort(keys, compare_keys);
    return g_steal_pointer(&keys);
}

gboolean rv_shot_keys_check(const char *text, GError **error)
{
    g_autoptr(GArray) keys = rv_shot_keys_parse(text, 0, G_MAXINT, error);
    for (guint i = 1; keys && i < keys->len; i++) {
        const RvShotKey *key = &g_array_index(keys, RvShotKey, i), *before = key - 1;
        const gboolean is_next_key = key->first == before->first && key->last == before->last &&
                                     before->frame != RV_EVERY_FRAME && key->frame > before->frame;
        if (key->first <= before->last && !is_next_key)
            return rv_fail(error, RV_ERROR_USAGE, _("Two shots hold frame %d"), MAX(key->first, key->frame));
    }
    return keys != NULL;
}

static void append_key(GString *text, const RvShotKey *key)
{
    g_string_append_printf(text, "%s%d-%d", text->len ? "; " : "", key->first, key->last);
    if (key->frame != RV_EVERY_FRAME)
        g_string_append_printf(text, " at=%d", key->frame);
    for (RvGradeNumber number = 0; number < RV_N_GRADE_NUMBERS; number++) {
        if (key->numbers[number] == RV_INHERITED)
            continue;
        g_string_append_printf(text, " %s=", rv_grade_setting(number).parameter->id);
        if (isnan(key->numbers[number]))
            g_string_append(text, RV_AUTOMATIC);
        else
            rv_append_number(text, "", key->numbers[number]);
    }
    for (int i = 0; i < key->curve.count; i++) {
        rv_append_number(text, i ? "/" : " curve=", key->curve.points[i].x);
        rv_append_number(text, ",", key->curve.points[i].y);
    }
}

char *rv_shot_keys_format(GArray *keys)
{
    GString *text = g_string_new(NULL);
    g_array_sort(keys, compare_keys);
    for (guint i = 0; i < keys->len; i++)
        append_key(text, &g_array_index(keys, RvShotKey, i));
    return g_string_free(text, FALSE);
}

guint rv_shot_keys_find(const GArray *keys, int frame, guint *start)
{
    guint low = 0, high = keys->len;
    while (low < high) {
        const guint middle = (low + high) / 2;
        if (g_array_index(keys, RvShotKey, middle).last < frame)
            low = middle + 1;
        else
            high = middle;
    }
    while (high < keys->len && g_array_index(keys, RvShotKey, high).first <= frame)
        high++;
    *start = low;
    return high - low;
}
