#include "rv-project.h"

#include "rv-cues.h"

#include "rv-export.h"
#include "rv-fingerprint.h"
#include "rv-output-file.h"
#include "rv-paths.h"
#include "rv-retired.h"
#include "rv-text-file.h"

#define HEAD "project"

enum { FORMAT_VERSION = 6, LARGEST_FILE = 64 << 20 };

/* By RvHolds. */
static const char *const holds_names[] = {"", "rgbd", "sphere"};

void rv_project_free(RvProject *project)
{
    g_free(project->source);
    g_free(project->fingerprint);
    g_clear_pointer(&project->settings, rv_settings_free);
    g_free(project);
}

gboolean rv_is_project_name(const char *path)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    return g_str_has_suffix(lower, RV_PROJECT_ENDING);
}

gboolean rv_settings_forget_source(RvSettings *settings)
{
    g_autoptr(RvSettings) defaults = rv_settings_new(rv_pipeline());
    gboolean any = FALSE;
    for (RvSetting setting = {0}; rv_setting_next(rv_pipeline(), &setting);) {
        if (setting.parameter->of_source) {
            any |= !rv_settings_agree(settings, defaults, setting);
            rv_settings_take(settings, defaults, setting);
        }
    }
    return any;
}

RvSource *rv_project_open_source(const RvProject *project, const char *path, RvSourceOptions options,
                                 GError **error)
{
    g_autoptr(RvSource) source = rv_source_open_as(path, options, error);
    if (!source || !project->fingerprint || rv_fingerprint_matches(project->fingerprint, source))
        return g_steal_pointer(&source);
    options.is_uncorrected = TRUE;
    g_autoptr(RvSource) uncorrected = rv_source_open_as(path, options, NULL);
    if (uncorrected && rv_fingerprint_matches(project->fingerprint, uncorrected))
        return g_steal_pointer(&uncorrected);
    return g_steal_pointer(&source);
}

gboolean rv_project_check_source(const RvProject *project, RvSource *source, GError **error)
{
    g_autoptr(RvSettings) settings = rv_settings_copy(project->settings);
    if (!project->fingerprint || !rv_settings_forget_source(settings) ||
        rv_fingerprint_matches(project->fingerprint, source))
        return TRUE;
    rv_fail(error, RV_ERROR_DOUBTFUL, _("The project's edits and maps were made on another picture"));
    return rv_blame(error, source->path);
}

static char *make_portable(const char *path, gpointer folder)
{
    return rv_path_to_portable(path, folder);
}

static char *make_absolute(const char *text, gpointer folder)
{
    return rv_path_from_portable(text, folder);
}

static char *map_paths(const RvParameter *parameter, const char *list, RvPathFunc function,
                       const char *folder)
{
    return parameter->map_paths ? parameter->map_paths(list, function, (gpointer)folder) : g_strdup(list);
}

/* A list, such as the strokes, gets a numbered line for each item. */
static void write_setting(GKeyFile *file, const RvProject *project, RvSetting setting, const char *folder)
{
    const RvParameter *parameter = setting.parameter;
    g_autofree char *text = rv_settings_format(project->settings, setting);
    const char *resolved = project->source && parameter->resolve ? parameter->resolve(text) : text;
    /* Having had nothing installed is no choice to keep. */
    const char *value = g_str_equal(resolved, "none") ? text : resolved;
    g_autofree char *portable =
        rv_parameter_names_path(parameter, value) ? rv_path_to_portable(value, folder) : NULL;
    if (!parameter->is_list) {
        /* A file that is called like one of the choices must stay a file. */
        g_autofree char *line =
            g_strconcat(portable && !rv_parameter_names_path(parameter, portable) ? "./" : "",
                        portable ? portable : value, NULL);
        g_key_file_set_value(file, setting.stage->id, parameter->id, g_strdelimit(line, "\r\n", ' '));
        return;
    }
    g_autofree char *list = map_paths(parameter, text, make_portable, folder);
    g_auto(GStrv) items = g_strsplit(list, ";", -1);
    for (int i = 0; items[i]; i++) {
        g_autofree char *key = g_strdup_printf("%s.%d", parameter->id, i + 1);
        g_key_file_set_value(file, setting.stage->id, key, g_strstrip(g_strdelimit(items[i], "\r\n", ' ')));
    }
}

/* The many places for imported maps would bury the rest of the file. */
static gboolean is_of_unused_place(const RvSettings *settings, const RvSettings *method_values,
                                   RvSetting setting)
{
    const RvStage *subject = rv_setting_subject(setting);
    return subject->number && rv_cue_is_vacant(settings, subject) &&
           rv_settings_agree(settings, method_values, setting);
}

gboolean rv_project_write(const RvProject *project, const char *path, gboolean overwrite, GError **error)
{
    if (!rv_check_not_input(project->settings, project->source, path, error))
        return FALSE;
    g_autofree char *folder = rv_real_folder_of(path);
    g_autofree char *source = project->source ? rv_path_to_portable(project->source, folder) : NULL;
    g_autoptr(RvSettings) method_values = rv_method_settings(project->method);
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_key_file_set_integer(file, HEAD, "version", FORMAT_VERSION);
    if (source)
        g_key_file_set_value(file, HEAD, "source", source);
    if (project->options.rate > 0)
        g_key_file_set_double(file, HEAD, "rate", project->options.rate);
    if (project->options.holds != RV_HOLDS_WHAT_IT_SAYS)
        g_key_file_set_value(file, HEAD, "holds", holds_names[project->options.holds]);
    if (project->fingerprint)
        g_key_file_set_value(file, HEAD, "fingerprint", project->fingerprint);
    g_key_file_set_integer(file, HEAD, "frame", project->frame);
    if (project->in > 0)
        g_key_file_set_integer(file, HEAD, "in", project->in);
    if (source && project->out < G_MAXINT)
        g_key_file_set_integer(file, HEAD, "out", project->out);
    g_key_file_set_value(file, HEAD, "method", project->method->id);
    for (RvSetting setting = {0}; rv_setting_next(rv_pipeline(), &setting);)
        if (!is_of_unused_place(project->settings, method_values, setting))
            write_setting(file, project, setting, folder);
    gsize length;
    g_autofree char *text = g_key_file_to_data(file, &length, NULL);
    return rv_write_bytes(path, overwrite, text, length, error);
}

static gboolean read_whole_number(GKeyFile *file, const char *key, guint64 *number, GError **error)
{
    g_autofree char *text = rv_key_file_value(file, HEAD, key);
    return !text || g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT, number, NULL) ||
           rv_fail(error, RV_ERROR_FAILED, _("“%s” must be a whole number"), key);
}

static gboolean read_source_options(GKeyFile *file, RvSourceOptions *options, GError **error)
{
    g_autofree char *rate = rv_key_file_value(file, HEAD, "rate");
    g_autofree char *holds = rv_key_file_value(file, HEAD, "holds");
    while (holds && !g_str_equal(holds, holds_names[options->holds]))
        if (++options->holds == G_N_ELEMENTS(holds_names))
            return rv_fail(error, RV_ERROR_FAILED, _("“holds” must be rgbd or sphere"));
    return !rate || rv_rate_parse(rate, &options->rate, error);
}

static gboolean read_head(GKeyFile *file, const char *folder, RvProject *project, guint64 *version,
                          GError **error)
{
    static const char *const known[] = {"version", "source", "fingerprint", "frame", "in",
                                        "out",     "method", "rate",        "holds", NULL};
    guint64 frame = 0, in = 0, out = G_MAXINT;
    if (!read_whole_number(file, "version", version, error))
        return FALSE;
    if (*version == 0 || *version > FORMAT_VERSION)
        return rv_fail(error, RV_ERROR_FAILED,
                       *version ? _("This project was made by a newer Relievo")
                                : _("This is not a Relievo project: it has no version under [project]"));
    g_auto(GStrv) keys = g_key_file_get_keys(file, HEAD, NULL, NULL);
    for (char **key = keys; *key; key++)
        if (!g_strv_contains(known, *key))
            return rv_fail(error, RV_ERROR_FAILED, _("There is no parameter “%s”"), *key);
    g_autofree char *source = rv_key_file_value(file, HEAD, "source");
    g_autofree char *method = rv_key_file_value(file, HEAD, "method");
    if (!method)
        return rv_fail(error, RV_ERROR_FAILED, _("The project names no method"));
    if (!read_whole_number(file, "frame", &frame, error) || !read_whole_number(file, "in", &in, error) ||
        !read_whole_number(file, "out", &out, error) || !(project->method = rv_method_find(method, error)))
        return FALSE;
    if (out < in)
        return rv_fail(error, RV_ERROR_FAILED, _("The out point lies before the in point"));
    project->fingerprint = rv_key_file_value(file, HEAD, "fingerprint");
    project->in = (int)in;
    project->out = (int)out;
    project->source = source && *source ? rv_path_from_portable(source, folder) : NULL;
    project->frame = (int)frame;
    project->settings = rv_method_settings(project->method);
    return read_source_options(file, &project->options, error);
}

static gboolean read_stage(GKeyFile *file, const char *group, const char *folder, RvSettings *settings,
                           GError **error)
{
    g_auto(GStrv) keys = g_key_file_get_keys(file, group, NULL, NULL);
    g_autoptr(GString) items = g_string_new(NULL);
    RvSetting list = {0};
    for (char **key = keys; *key; key++) {
        g_autofree char *name = g_strdup_printf("%s.%.*s", group, (int)strcspn(*key, "."), *key);
        const RvSetting setting = rv_setting_find(rv_pipeline(), name, error);
        if (!setting.parameter || (!setting.parameter->is_list && strchr(*key, '.') &&
                                   !rv_fail(error, RV_ERROR_FAILED, _("There is no parameter “%s”"), *key)))
            return FALSE;
        g_autofree char *value = rv_key_file_value(file, group, *key);
        g_autofree char *path =
            rv_parameter_names_path(setting.parameter, value) ? rv_path_from_portable(value, folder) : NULL;
        if (setting.parameter->is_list) {
            list = setting;
            g_string_append_printf(items, "%s%s", items->len ? "; " : "", value);
        } else if (!rv_settings_parse(settings, setting, path ? path : value, error)) {
            return FALSE;
        }
    }
    g_autofree char *text =
        list.parameter ? map_paths(list.parameter, items->str, make_absolute, folder) : NULL;
    return !text || rv_settings_parse(settings, list, text, error);
}

/* Version 1 stretched a map of any shape, and took even an EXR's Z for nearness. */
static void keep_maps_as_in_version_1(RvSettings *settings)
{
    for (RvMapUse use = 0; use < RV_N_MAP_USES; use++) {
        const RvMapSettings *map = &rv_parameters()->maps[use];
        if (!*rv_settings_text(settings, map->file))
            continue;
        rv_settings_set(settings, map->stretch, "true");
        if (use != RV_TRUE_MAP)
            rv_settings_set(settings, map->holds, "nearness");
    }
}

/* They came with version 5, and would change the depth under an older project's edits. */
static void leave_out_pictorial_cues(RvSettings *settings)
{
    const RvStage *fusion = rv_layers()->fusion.stage;
    for (RvPipeline cue = rv_cues(); *cue; cue++)
        if (g_strcmp0((*cue)->class->family, "height") == 0)
            rv_settings_set_number(settings, (RvSetting){fusion, rv_stage_find_parameter(fusion, (*cue)->id)},
                                   0);
}

/* Up to version 3 the network was one cue. Its further looks and models count as it does, and only in a
 * calibrated fusion, where they leave the other cues their share. */
static void weigh_family_as_in_version_3(RvSettings *settings)
{
    const RvStage *network = rv_layers()->network.stage, *fusion = rv_layers()->fusion.stage,
                  *calibration = rv_layers()->calibration.stage;
    const RvSetting rule = {fusion, rv_stage_find_parameter(fusion, "rule")};
    for (RvPipeline cue = rv_cues(); *cue; cue++) {
        if (*cue == network || g_strcmp0((*cue)->class->family, network->class->family) != 0)
            continue;
        for (int i = 0; i < 2; i++) {
            const RvStage *stage = i ? fusion : calibration;
            const RvSetting own = {stage, rv_stage_find_parameter(stage, (*cue)->id)},
                            first = {stage, rv_stage_find_parameter(stage, network->id)};
            rv_settings_set_number(settings, own,
                                   rv_settings_number(settings, own) * rv_settings_number(settings, first));
        }
        if (rv_settings_number(settings, rule) != RV_RULE_CALIBRATED)
            rv_cue_set_on(settings, settings, *cue, FALSE);
    }
}

static gboolean parse(const char *path, RvProject *project, GError **error)
{
    g_autoptr(GKeyFile) file = rv_key_file_read(path, LARGEST_FILE, error);
    g_autofree char *folder = rv_real_folder_of(path);
    guint64 version = 0;
    if (!file || !read_head(file, folder, project, &version, error))
        return FALSE;
    g_autoptr(RvSettings) method_values = rv_method_settings(project->method);
    const gboolean had_retired_votes = version <= 5 && rv_project_drop_retired(file);
    g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
    for (char **group = groups; *group; group++)
        if (!g_str_equal(*group, HEAD) && !read_stage(file, *group, folder, project->settings, error))
            return FALSE;
    if (had_retired_votes)
        rv_let_network_stand_in(project->settings, method_values);
    /* It has no fingerprint to tell by. */
    project->options.is_uncorrected = version == 1 && project->source;
    if (version == 1)
        keep_maps_as_in_version_1(project->settings);
    if (version <= 4 && project->source)
        leave_out_pictorial_cues(project->settings);
    if (version <= 3)
        weigh_family_as_in_version_3(project->settings);
    /* Its strokes were painted on an estimate. */
    if (version <= 4 && project->source)
        rv_cue_set_on(project->settings, project->settings, rv_layers()->embedded.stage, FALSE);
    return TRUE;
}

RvProject *rv_project_read(const char *path, GError **error)
{
    g_autoptr(RvProject) project = g_new0(RvProject, 1);
    g_autoptr(GError) fault = NULL;
    if (parse(path, project, &fault))
        return g_steal_pointer(&project);
    /* A wrong value in a file is a bad input, not a wrong command. */
    rv_fail(error, RV_ERROR_FAILED, "%s", fault->message);
    rv_blame(error, path);
    return NULL;
}
