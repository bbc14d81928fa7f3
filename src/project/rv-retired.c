#include "rv-retired.h"

#include "rv-cues.h"
#include "rv-pipeline.h"
#include "rv-text-file.h"

static const char *const cues[] = {"mirrored", "coarse",         "head", "dinov2-base",
                                   "dpt",      "depth-anything", NULL};
static const char *const parameters[] = {"features.second-look", "network.wavering", "network.discord",
                                         "network.second-say", NULL};

gboolean rv_is_retired_setting(const char *name)
{
    g_auto(GStrv) parts = g_strsplit(name, ".", 2);
    if (g_strv_length(parts) != 2)
        return FALSE;
    const gboolean is_by_cue = g_str_equal(parts[0], "fusion") || g_str_equal(parts[0], "calibration");
    return g_strv_contains(parameters, name) || g_strv_contains(cues, parts[is_by_cue ? 1 : 0]);
}

char *rv_follow_retired_layer(const char *name)
{
    if (g_str_equal(name, "features.mirrored"))
        return g_strdup("features.layers");
    /* A cue's name stands before the dot, or after it and before a hyphen, as in "fusion.coarse-weight". */
    g_autofree char *any_cue = g_strjoinv("|", (char **)cues);
    g_autofree char *pattern = g_strdup_printf("^(%s)(?=$|\\.)|(?<=\\.)(%s)(?=-)", any_cue, any_cue);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(regex, name, -1, 0, "network", 0, NULL);
}

/* NULL if it is to be left out. */
static char *follow_stroke(const char *stroke)
{
    const char *start = stroke + strspn(stroke, " \t"), *rest = start + strcspn(start, " \t");
    g_autofree char *head = g_strndup(start, rest - start);
    const char *colon = strchr(head, ':');
    if (!colon || !g_strv_contains(cues, colon + 1))
        return g_strdup(stroke);
    return g_str_has_prefix(head, "trust:") ? g_strconcat("trust:network", rest, NULL) : NULL;
}

char *rv_follow_retired_strokes(const char *strokes)
{
    g_auto(GStrv) items = g_strsplit(strokes, ";", -1);
    GString *kept = g_string_new(NULL);
    for (char **item = items; *item; item++) {
        g_autofree char *stroke = follow_stroke(*item);
        if (stroke)
            g_string_append_printf(kept, "%s%s", kept->len ? ";" : "", stroke);
    }
    return g_string_free(kept, FALSE);
}

static gboolean is_above_zero(GKeyFile *file, const char *group, const char *key, gboolean otherwise)
{
    g_autofree char *value = rv_key_file_value(file, group, key);
    /* This reads a decimal comma too. */
    return value ? strpbrk(value, "123456789") != NULL : otherwise;
}

static void drop_from_group(GKeyFile *file, const char *group)
{
    g_auto(GStrv) keys = g_key_file_get_keys(file, group, NULL, NULL);
    for (char **key = keys; *key; key++) {
        g_autofree char *name = g_strconcat(group, ".", *key, NULL);
        g_autofree char *value = rv_key_file_value(file, group, *key);
        g_autofree char *strokes =
            g_str_has_prefix(name, "brush.strokes") ? rv_follow_retired_strokes(value) : NULL;
        if (rv_is_retired_setting(name) || (strokes && !*strokes))
            g_key_file_remove_key(file, group, *key, NULL);
        else if (strokes && !g_str_equal(strokes, value))
            g_key_file_set_value(file, group, *key, strokes);
    }
}

gboolean rv_project_drop_retired(GKeyFile *file)
{
    gboolean had_votes = FALSE;
    for (const char *const *cue = cues; *cue; cue++)
        had_votes |=
            is_above_zero(file, "fusion", *cue, FALSE) && is_above_zero(file, "calibration", *cue, TRUE);
    g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
    for (char **group = groups; *group; group++)
        drop_from_group(file, *group);
    return had_votes;
}

void rv_let_network_stand_in(RvSettings *settings, const RvSettings *method_values)
{
    const RvStage *network = rv_layers()->network.stage, *fusion = rv_layers()->fusion.stage;
    const double rule = rv_settings_number(settings, rv_setting_of(fusion, "rule"));
    const double weight = rv_settings_number(settings, rv_setting_of(fusion, network->id));
    /* Under that rule, the network's weight switches its whole family. */
    if (rule != RV_RULE_CALIBRATED || weight > 0)
        rv_cue_set_on(settings, method_values, network, TRUE);
}
