#include "rv-lesson.h"

#include "rv-text-file.h"

enum { LARGEST_FILE = 1 << 20, MOST_STEPS = 200 };

static void clear_step(gpointer data)
{
    RvLessonStep *step = data;
    g_free(step->text);
    g_free(step->panel);
    g_clear_pointer(&step->settings, rv_settings_free);
}

void rv_lesson_free(RvLesson *lesson)
{
    g_free(lesson->title);
    g_array_unref(lesson->steps);
    g_free(lesson);
}

static gboolean refuse(const char *key, const char *value, GError **error)
{
    return rv_fail(error, RV_ERROR_FAILED, _("“%s” cannot be “%s”"), key, value);
}

static gboolean read_scene(const char *value, RvLessonStep *step)
{
    const gsize length = strcspn(value, " \t");
    g_autofree char *kind = g_ascii_strdown(value, (gssize)length);
    for (step->kind = 0;
         step->kind < RV_N_SCENE_KINDS && !g_str_equal(kind, rv_scene_kind_names[step->kind]);)
        step->kind++;
    float seed;
    value += length;
    if (step->kind == RV_N_SCENE_KINDS || !rv_read_number(&value, "", 0, 1 << 24, &seed) ||
        seed != floorf(seed))
        return FALSE;
    step->seed = (guint32)seed;
    return TRUE;
}

static gboolean read_layer(const char *value, RvLayerId *layer)
{
    *layer = rv_pipeline_find_layer(rv_pipeline(), value);
    return layer->stage != NULL;
}

/* Returns whether @key is known and @value suits it. */
static gboolean read_field(const char *key, const char *value, const char *const *panels, RvLessonStep *step)
{
    if (g_str_equal(key, "text")) {
        GString *text = g_string_new(value);
        g_string_replace(text, "\\n", "\n", 0);
        step->text = g_string_free(text, FALSE);
        return *value != '\0';
    }
    if (g_str_equal(key, "panel"))
        return g_strv_contains(panels, step->panel = g_strdup(value));
    if (g_str_equal(key, "upside-down"))
        return (step->upside_down = g_ascii_strcasecmp(value, "true") == 0) ||
               g_ascii_strcasecmp(value, "false") == 0;
    if (g_str_equal(key, "layer") || g_str_equal(key, "beside"))
        return read_layer(value, *key == 'l' ? &step->layer : &step->beside);
    return g_str_equal(key, "method") || (g_str_equal(key, "scene") && read_scene(value, step)) ||
           (g_str_equal(key, "travel") && rv_read_number(&value, "", -2, 2, &step->travel)) ||
           (g_str_equal(key, "turn") && rv_read_number(&value, "", -10, 10, &step->turn)) ||
           (g_str_equal(key, "blur") && rv_read_number(&value, "", 0, 5, &step->blur));
}

/* A lesson comes from someone else, so it may not point the program at files. */
static gboolean read_setting(const char *key, const char *value, RvSettings *settings, GError **error)
{
    const RvSetting setting = rv_setting_find(rv_pipeline(), key, error);
    g_auto(GStrv) paths = setting.parameter ? rv_parameter_list_paths(setting.parameter, value) : NULL;
    return paths && (!*paths || refuse(key, value, error)) &&
           rv_settings_parse(settings, setting, value, error);
}

static gboolean read_step(GKeyFile *file, const char *group, const char *const *panels, RvLessonStep *step,
                          GError **error)
{
    static const char *const needed[] = {"text", "scene", "method"};
    for (gsize i = 0; i < G_N_ELEMENTS(needed); i++)
        if (!g_key_file_has_key(file, group, needed[i], NULL))
            return rv_fail(error, RV_ERROR_FAILED, _("“%s” is missing"), needed[i]);
    g_autofree char *method = rv_key_file_value(file, group, "method");
    if (!(step->method = rv_method_find(method, error)))
        return FALSE;
    step->settings = rv_method_settings(step->method);
    step->layer = rv_layers()->stereo;
    g_auto(GStrv) keys = g_key_file_get_keys(file, group, NULL, NULL);
    for (char **key = keys; *key; key++) {
        g_autofree char *value = rv_key_file_value(file, group, *key);
        if (strchr(*key, '.') ? !read_setting(*key, value, step->settings, error)
                              : !read_field(*key, value, panels, step) && !refuse(*key, value, error))
            return FALSE;
    }
    return TRUE;
}

static RvLesson *take_lesson(GKeyFile *file, const char *const *panels, GError **error)
{
    g_autoptr(RvLesson) lesson = g_new(RvLesson, 1);
    *lesson = (RvLesson){rv_key_file_value(file, "lesson", "title"),
                         g_array_new(FALSE, TRUE, sizeof(RvLessonStep))};
    g_array_set_clear_func(lesson->steps, clear_step);
    gsize count;
    g_auto(GStrv) groups = g_key_file_get_groups(file, &count);
    if (!lesson->title || !*lesson->title || count < 2 || count > MOST_STEPS + 1) {
        rv_fail(error, RV_ERROR_FAILED, _("A lesson needs a title under [lesson], and 1 to %d steps"),
                MOST_STEPS);
        return NULL;
    }
    for (char **group = groups; *group; group++) {
        if (g_str_equal(*group, "lesson"))
            continue;
        g_array_set_size(lesson->steps, lesson->steps->len + 1);
        if (!read_step(file, *group, panels,
                       &g_array_index(lesson->steps, RvLessonStep, lesson->steps->len - 1), error)) {
            g_prefix_error(error, "[%s] ", *group);
            return NULL;
        }
    }
    return g_steal_pointer(&lesson);
}

RvLesson *rv_lesson_parse(GBytes *bytes, const char *const *panels, GError **error)
{
    g_autoptr(GKeyFile) file = rv_key_file_parse(bytes, error);
    return file ? take_lesson(file, panels, error) : NULL;
}

RvLesson *rv_lesson_read(const char *path, const char *const *panels, GError **error)
{
    g_autoptr(GKeyFile) file = rv_key_file_read(path, LARGEST_FILE, error);
    RvLesson *lesson = file ? take_lesson(file, panels, error) : NULL;
    if (!lesson)
        rv_blame(error, path);
    return lesson;
}
