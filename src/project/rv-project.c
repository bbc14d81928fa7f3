#include "rv-project.h"

#include "rv-export.h"
#include "rv-fingerprint.h"
#include "rv-migration.h"
#include "rv-output-file.h"
#include "rv-paths.h"
#include "rv-retired.h"
#include "rv-text-file.h"

#define HEAD "project"
#define EXPORT "export"

enum { FORMAT_VERSION = 9, LARGEST_FILE = 64 << 20 };

/* By RvHolds. */
static const char *const holds_names[] = {"", "rgbd", "sphere", "pair"};

const char *rv_holds_name(RvHolds holds)
{
    return holds == RV_HOLDS_WHAT_IT_SAYS ? NULL : holds_names[holds];
}

gboolean rv_holds_parse(const char *name, RvHolds *holds, GError **error)
{
    for (*holds = 0; *holds < G_N_ELEMENTS(holds_names); ++*holds)
        if (g_str_equal(name, holds_names[*holds]))
            return TRUE;
    return rv_fail(error, RV_ERROR_FAILED, _("“holds” must be rgbd, sphere or pair"));
}

/* clang-format off */
#define CHOICE(name) {#name, offsetof(RvExportChoices, name)}
static const struct {
    const char *key;
    gsize offset;
} export_choices[] = {CHOICE(audience), CHOICE(content), CHOICE(kind), CHOICE(codec),
                      CHOICE(quality), CHOICE(chroma), CHOICE(tags), CHOICE(range)};
/* clang-format on */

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
    for (gsize i = 0; i < G_N_ELEMENTS(export_choices); i++) {
        const char *choice = (const char *)&project->last_export + export_choices[i].offset;
        if (*choice)
            g_key_file_set_value(file, EXPORT, export_choices[i].key, choice);
    }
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
    if (holds && !rv_holds_parse(holds, &options->holds, error))
        return FALSE;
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

static gboolean read_export_choices(GKeyFile *file, RvExportChoices *choices, GError **error)
{
    g_auto(GStrv) keys = g_key_file_get_keys(file, EXPORT, NULL, NULL);
    for (char **key = keys; key && *key; key++) {
        gsize i = 0;
        while (i < G_N_ELEMENTS(export_choices) && !g_str_equal(export_choices[i].key, *key))
            i++;
        if (i == G_N_ELEMENTS(export_choices))
            return rv_fail(error, RV_ERROR_FAILED, _("There is no parameter “%s”"), *key);
        g_autofree char *value = rv_key_file_value(file, EXPORT, *key);
        g_strlcpy((char *)choices + export_choices[i].offset, value, sizeof choices->kind);
    }
    return TRUE;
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
        if (!g_str_equal(*group, HEAD) && !g_str_equal(*group, EXPORT) &&
            !read_stage(file, *group, folder, project->settings, error))
            return FALSE;
    if (had_retired_votes)
        rv_let_network_stand_in(project->settings, method_values);
    /* Version 1 has no fingerprint to tell by. */
    project->options.is_uncorrected = version == 1 && project->source;
    rv_project_migrate(project->settings, project->source != NULL, (int)version);
    return read_export_choices(file, &project->last_export, error);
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
