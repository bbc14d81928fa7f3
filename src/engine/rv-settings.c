#include "rv-settings.h"

struct RvSettings {
    RvPipeline pipeline;
    GPtrArray *structs; /* By stage. Their texts are GRefStrings, so copies share long ones. */
};

static void *struct_of(const RvSettings *settings, const RvStage *stage)
{
    g_assert(settings->pipeline[stage->index] == stage);
    return settings->structs->pdata[stage->index];
}

static void *field_of(const RvSettings *settings, RvSetting setting)
{
    return (char *)struct_of(settings, setting.stage) + setting.parameter->offset;
}

static const char *text_of(const RvSettings *settings, RvSetting setting)
{
    return *(char **)field_of(settings, setting);
}

static void put_text(RvSettings *settings, RvSetting setting, char *counted_text)
{
    char **field = field_of(settings, setting);
    g_clear_pointer(field, g_ref_string_release);
    *field = counted_text;
}

gboolean rv_parameter_is_text(const RvParameter *parameter)
{
    return parameter->type >= RV_PARAMETER_TEXT;
}

static int find_choice(const RvParameter *parameter, const char *text)
{
    for (int i = 0; parameter->choices && parameter->choices[i].id; i++)
        if (g_ascii_strcasecmp(parameter->choices[i].id, text) == 0)
            return i;
    return -1;
}

gboolean rv_parameter_names_path(const RvParameter *parameter, const char *text)
{
    return parameter->type >= RV_PARAMETER_FILE && *text && find_choice(parameter, text) < 0;
}

static char *note_path(const char *path, gpointer paths)
{
    g_strv_builder_add(paths, path);
    return g_strdup(path);
}

GStrv rv_parameter_list_paths(const RvParameter *parameter, const char *text)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    if (rv_parameter_names_path(parameter, text))
        g_strv_builder_add(paths, text);
    else if (parameter->map_paths)
        g_free(parameter->map_paths(text, note_path, paths));
    return g_strv_builder_end(paths);
}

gboolean rv_setting_next(RvPipeline pipeline, RvSetting *setting)
{
    if (setting->stage && (++setting->parameter)->id)
        return TRUE;
    if (setting->stage)
        pipeline += setting->stage->index + 1;
    while (*pipeline && !(*pipeline)->parameters)
        pipeline++;
    if (!*pipeline)
        return FALSE;
    *setting = rv_setting_at(*pipeline, 0);
    return TRUE;
}

RvSettings *rv_settings_new(RvPipeline pipeline)
{
    RvSettings *settings = g_new(RvSettings, 1);
    *settings = (RvSettings){pipeline, g_ptr_array_new_with_free_func(g_free)};
    for (RvPipeline stage = pipeline; *stage; stage++)
        g_ptr_array_add(settings->structs, g_malloc0((*stage)->parameters_size));
    for (RvSetting setting = {0}; rv_setting_next(pipeline, &setting);) {
        if (rv_parameter_is_text(setting.parameter))
            put_text(settings, setting, g_ref_string_new(""));
        else
            rv_settings_set_number(settings, setting, setting.parameter->default_value);
    }
    return settings;
}

RvSettings *rv_settings_copy(const RvSettings *settings)
{
    RvSettings *copy = g_new(RvSettings, 1);
    *copy = (RvSettings){settings->pipeline, g_ptr_array_new_full(settings->structs->len, g_free)};
    for (RvPipeline stage = settings->pipeline; *stage; stage++)
        g_ptr_array_add(copy->structs, g_memdup2(struct_of(settings, *stage), (*stage)->parameters_size));
    for (RvSetting setting = {0}; rv_setting_next(settings->pipeline, &setting);)
        if (rv_parameter_is_text(setting.parameter))
            g_ref_string_acquire((char *)text_of(copy, setting));
    return copy;
}

void rv_settings_free(RvSettings *settings)
{
    for (RvSetting setting = {0}; rv_setting_next(settings->pipeline, &setting);)
        if (rv_parameter_is_text(setting.parameter))
            put_text(settings, setting, NULL);
    g_ptr_array_unref(settings->structs);
    g_free(settings);
}

RvPipeline rv_settings_pipeline(const RvSettings *settings)
{
    return settings->pipeline;
}

const void *rv_settings_of(const RvSettings *settings, const RvStage *stage)
{
    return struct_of(settings, stage);
}

RvSetting rv_setting_find(RvPipeline pipeline, const char *name, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(name, ".", 2);
    const RvStage *stage = parts[0] && parts[1] ? rv_pipeline_find_stage(pipeline, parts[0]) : NULL;
    const RvSetting setting = {stage, stage ? rv_stage_find_parameter(stage, parts[1]) : NULL};
    if (setting.parameter)
        return setting;
    g_autoptr(GString) known = g_string_new(NULL);
    for (const RvParameter *other = stage ? stage->parameters : NULL; other && other->id; other++)
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", other->id);
    if (known->len)
        rv_fail(error, RV_ERROR_USAGE, _("There is no parameter “%s”; this stage has %s"), name, known->str);
    else
        rv_fail(error, RV_ERROR_USAGE, _("There is no parameter “%s”"), name);
    return setting;
}

double rv_settings_number(const RvSettings *settings, RvSetting setting)
{
    const void *field = field_of(settings, setting);
    return setting.parameter->type == RV_PARAMETER_NUMBER ? (double)*(const float *)field
                                                          : *(const int *)field;
}

void rv_settings_set_number(RvSettings *settings, RvSetting setting, double value)
{
    const RvParameter *parameter = setting.parameter;
    void *field = field_of(settings, setting);
    if (parameter->type <= RV_PARAMETER_COUNT)
        value = CLAMP(value, parameter->low, parameter->high);
    if (parameter->type == RV_PARAMETER_NUMBER)
        *(float *)field = (float)value;
    else
        *(int *)field = (int)lround(value);
}

/* The fewest digits that read back as the same float. */
static char *format_number(double value)
{
    static const char *const formats[] = {"%.6g", "%.7g", "%.8g", "%.9g"};
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
        if ((float)g_ascii_strtod(g_ascii_formatd(text, sizeof text, formats[i], value), NULL) ==
            (float)value)
            break;
    return g_strdup(text);
}

char *rv_parameter_describe_range(const RvParameter *parameter)
{
    if (parameter->type <= RV_PARAMETER_COUNT) {
        g_autofree char *low = format_number(parameter->low);
        g_autofree char *high = format_number(parameter->high);
        g_autofree char *range = g_strdup_printf(_("%s to %s"), low, high);
        return g_strjoin(", ", range, parameter->may_be_automatic ? RV_AUTOMATIC : NULL, NULL);
    }
    GString *range = g_string_new(parameter->type == RV_PARAMETER_SWITCH ? "true, false" : "");
    for (const RvChoice *choice = parameter->choices; choice && choice->id; choice++)
        g_string_append_printf(range, "%s%s", range->len ? ", " : "", choice->id);
    if (parameter->type >= RV_PARAMETER_FILE)
        g_string_append_printf(range, "%s%s", range->len ? ", " : "",
                               parameter->type == RV_PARAMETER_FILE ? _("a file") : _("a folder"));
    return g_string_free(range, FALSE);
}

char *rv_settings_format(const RvSettings *settings, RvSetting setting)
{
    if (rv_parameter_is_text(setting.parameter))
        return g_strdup(text_of(settings, setting));
    const double value = rv_settings_number(settings, setting);
    if (setting.parameter->type == RV_PARAMETER_SWITCH)
        return g_strdup(value != 0 ? "true" : "false");
    if (setting.parameter->type == RV_PARAMETER_CHOICE)
        return g_strdup(setting.parameter->choices[(int)value].id);
    return isnan(value) ? g_strdup(RV_AUTOMATIC) : format_number(value);
}

/* NaN if @text is not a value of @parameter. */
static double read_value(const RvParameter *parameter, const char *text)
{
    if (parameter->type == RV_PARAMETER_CHOICE)
        return find_choice(parameter, text) < 0 ? (double)NAN : find_choice(parameter, text);
    if (parameter->type == RV_PARAMETER_SWITCH) {
        static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
        for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
            if (g_ascii_strcasecmp(text, words[i]) == 0)
                return (double)(i % 2);
        return NAN;
    }
    char *end;
    const double value = g_ascii_strtod(text, &end);
    const gboolean fits = (float)value >= (float)parameter->low && (float)value <= (float)parameter->high &&
                          (parameter->type == RV_PARAMETER_NUMBER || value == floor(value));
    return end != text && !*end && fits ? value : (double)NAN;
}

gboolean rv_settings_parse(RvSettings *settings, RvSetting setting, const char *text, GError **error)
{
    const RvParameter *parameter = setting.parameter;
    if (rv_parameter_is_text(parameter)) {
        if (parameter->check && !parameter->check(text, error)) {
            g_prefix_error(error, "%s.%s: ", setting.stage->id, parameter->id);
            return FALSE;
        }
        const int choice = find_choice(parameter, text);
        put_text(settings, setting, g_ref_string_new(choice < 0 ? text : parameter->choices[choice].id));
        return TRUE;
    }
    g_autofree char *bare = g_strstrip(g_strdup(text));
    const double value = read_value(parameter, bare);
    const gboolean is_automatic = parameter->may_be_automatic && g_ascii_strcasecmp(bare, RV_AUTOMATIC) == 0;
    if (isnan(value) && !is_automatic) {
        g_autofree char *range = rv_parameter_describe_range(parameter);
        const char *hint = "";
        if (parameter->type == RV_PARAMETER_COUNT)
            hint = _(", in whole numbers");
        else if (strchr(bare, ','))
            hint = _(", with a decimal point");
        return rv_fail(error, RV_ERROR_USAGE, _("%s.%s cannot be “%s”; it takes %s%s"), setting.stage->id,
                       parameter->id, bare, range, hint);
    }
    rv_settings_set_number(settings, setting, value);
    return TRUE;
}

gboolean rv_settings_assign(RvSettings *settings, const char *assignment, GError **error)
{
    g_auto(GStrv) sides = g_strsplit(assignment, "=", 2);
    if (!sides[0] || !sides[1])
        return rv_fail(error, RV_ERROR_USAGE, _("“%s” is not of the form STAGE.PARAMETER=VALUE"), assignment);
    const RvSetting setting = rv_setting_find(settings->pipeline, g_strstrip(sides[0]), error);
    return setting.parameter && rv_settings_parse(settings, setting, sides[1], error);
}

const char *rv_settings_text(const RvSettings *settings, RvSetting setting)
{
    g_assert(rv_parameter_is_text(setting.parameter));
    return text_of(settings, setting);
}

void rv_settings_set(RvSettings *settings, RvSetting setting, const char *text)
{
    g_autoptr(GError) error = NULL;
    if (!rv_settings_parse(settings, setting, text, &error))
        g_error("%s", error->message);
}

void rv_settings_take(RvSettings *settings, const RvSettings *from, RvSetting setting)
{
    if (rv_parameter_is_text(setting.parameter))
        put_text(settings, setting, g_ref_string_acquire((char *)text_of(from, setting)));
    else
        rv_settings_set_number(settings, setting, rv_settings_number(from, setting));
}

gboolean rv_settings_agree(const RvSettings *a, const RvSettings *b, RvSetting setting)
{
    if (rv_parameter_is_text(setting.parameter))
        return g_str_equal(text_of(a, setting), text_of(b, setting));
    return rv_is_same_number(rv_settings_number(a, setting), rv_settings_number(b, setting));
}

gboolean rv_settings_equal(const RvSettings *a, const RvSettings *b)
{
    for (RvSetting setting = {0}; rv_setting_next(a->pipeline, &setting);)
        if (!rv_settings_agree(a, b, setting))
            return FALSE;
    return TRUE;
}

void rv_settings_add_to_key(const RvSettings *settings, RvSetting setting, RvKey *key)
{
    if (rv_parameter_is_text(setting.parameter)) {
        rv_key_add_text(key, text_of(settings, setting));
    } else {
        const double value = rv_settings_number(settings, setting);
        rv_key_add(key, &value, sizeof value);
    }
}
