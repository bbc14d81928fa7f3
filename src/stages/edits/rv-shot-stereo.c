#include "rv-shot-stereo.h"

#include "rv-text-file.h"

#include <math.h>

static gboolean read_shot(const char *text, RvShotStereo *shot)
{
    float first, last;
    const gboolean read = rv_read_number(&text, "-", 0, 1 << 24, &first) &&
                          rv_read_number(&text, " \t", first, 1 << 24, &last) &&
                          rv_read_number(&text, " \t", 0, 20, &shot->parallax) &&
                          rv_read_number(&text, "", 0, 1, &shot->convergence);
    if (!read || first != floorf(first) || last != floorf(last))
        return FALSE;
    shot->first = (int)first;
    shot->last = (int)last;
    return TRUE;
}

static int compare_shots(gconstpointer a, gconstpointer b)
{
    return ((const RvShotStereo *)a)->first - ((const RvShotStereo *)b)->first;
}

GArray *rv_shot_stereo_parse(const char *text, GError **error)
{
    g_autoptr(GArray) shots = g_array_new(FALSE, FALSE, sizeof(RvShotStereo));
    g_auto(GStrv) items = g_strsplit(text, ";", -1);
    for (char **item = items; *item; item++) {
        RvShotStereo shot;
        if (!*g_strstrip(*item))
            continue;
        if (!read_shot(*item, &shot)) {
            rv_fail(error, RV_ERROR_USAGE,
                    _("“%s” is not of the form “FIRST-LAST PARALLAX CONVERGENCE”, as in “0-99 1.5 0.4”"),
                    *item);
            return NULL;
        }
        g_array_append_val(shots, shot);
    }
    g_array_sort(shots, compare_shots);
    return g_steal_pointer(&shots);
}

gboolean rv_shot_stereo_check(const char *text, GError **error)
{
    g_autoptr(GArray) shots = rv_shot_stereo_parse(text, error);
    for (guint i = 1; shots && i < shots->len; i++)
        if (g_array_index(shots, RvShotStereo, i).first <= g_array_index(shots, RvShotStereo, i - 1).last)
            return rv_fail(error, RV_ERROR_USAGE, _("Two shots hold frame %d"),
                           g_array_index(shots, RvShotStereo, i).first);
    return shots != NULL;
}

/* Each frame's plan asks, so only the shot that holds it is read whole. */
gboolean rv_shot_stereo_find(const char *text, int frame, RvShotStereo *shot)
{
    for (const char *item = text; *item; item += strspn(item, ";")) {
        const gsize length = strcspn(item, ";");
        char *dash;
        const gboolean has_begun = g_ascii_strtod(item, &dash) <= frame;
        if (has_begun && *dash == '-' && frame <= g_ascii_strtod(dash + 1, NULL)) {
            g_autofree char *own = g_strndup(item, length);
            return read_shot(g_strstrip(own), shot);
        }
        item += length;
    }
    return FALSE;
}

static float *find_field(const RvSettings *settings, RvSetting setting, int frame, RvShotStereo *shot)
{
    float *field = setting.parameter == rv_parameters()->stereo.parallax.parameter      ? &shot->parallax
                   : setting.parameter == rv_parameters()->stereo.convergence.parameter ? &shot->convergence
                                                                                        : NULL;
    return field &&
                   rv_shot_stereo_find(rv_settings_text(settings, rv_parameters()->stereo.shots), frame, shot)
               ? field
               : NULL;
}

double rv_number_at(const RvSettings *settings, RvSetting setting, int frame)
{
    RvShotStereo shot;
    const float *field = find_field(settings, setting, frame, &shot);
    return field ? *field : rv_settings_number(settings, setting);
}

void rv_set_number_at(RvSettings *settings, RvSetting setting, int frame, double value)
{
    RvShotStereo shot;
    float *field = find_field(settings, setting, frame, &shot);
    if (!field) {
        rv_settings_set_number(settings, setting, value);
        return;
    }
    *field = (float)CLAMP(value, setting.parameter->low, setting.parameter->high);
    g_autofree char *text =
        rv_shot_stereo_with(rv_settings_text(settings, rv_parameters()->stereo.shots), &shot, TRUE);
    rv_settings_set(settings, rv_parameters()->stereo.shots, text);
}

static void append_shot(GString *text, const RvShotStereo *shot)
{
    g_string_append_printf(text, "%s%d-%d", text->len ? "; " : "", shot->first, shot->last);
    rv_append_number(text, " ", shot->parallax);
    rv_append_number(text, " ", shot->convergence);
}

char *rv_shot_stereo_format(const GArray *shots)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < shots->len; i++)
        append_shot(text, &g_array_index(shots, RvShotStereo, i));
    return g_string_free(text, FALSE);
}

char *rv_shot_stereo_with(const char *text, const RvShotStereo *shot, gboolean wanted)
{
    g_autoptr(GArray) shots = rv_shot_stereo_parse(text, NULL);
    GString *changed = g_string_new(NULL);
    for (guint i = 0; i < shots->len; i++)
        if (g_array_index(shots, RvShotStereo, i).last < shot->first)
            append_shot(changed, &g_array_index(shots, RvShotStereo, i));
    if (wanted)
        append_shot(changed, shot);
    for (guint i = 0; i < shots->len; i++)
        if (g_array_index(shots, RvShotStereo, i).first > shot->last)
            append_shot(changed, &g_array_index(shots, RvShotStereo, i));
    return g_string_free(changed, FALSE);
}
