#include "rv-lesson.h"

#include "rv-output-file.h"
#include "rv-paths.h"
#include "rv-retired.h"
#include "rv-text-file.h"

enum { LARGEST_FILE = 1 << 20 };

#define SCENE_FIELD(member, stride, least, most)                                                             \
    .offset = offsetof(RvLessonScene, member), .default_value = (stride), .low = (least), .high = (most)

const RvParameter rv_scene_numbers[] = {
    {"travel", N_("Camera's travel"), N_("How far it steps to the right in each frame."),
     SCENE_FIELD(travel, 0.02, -2, 2), .unit = N_("metres")},
    {"turn", N_("Camera's turn"), N_("How far it turns to the right in each frame."),
     SCENE_FIELD(turn, 0.2, -10, 10), .unit = N_("degrees")},
    {"blur", N_("Lens blur"), N_("The radius of the blur of what is infinitely far."),
     SCENE_FIELD(blur, 0.5, 0, 5), .unit = N_("% of size")},
    {"focus", N_("Distance in focus"), N_("At 1 it is twice as far, and at −1 half as far."),
     SCENE_FIELD(staging.focus, 0.5, -2, 4), .unit = N_("doublings")},
    {"haze", N_("Added haze"), N_("What is added up to the distance in focus. Below 0 the air clears."),
     SCENE_FIELD(staging.haze, 0.05, -0.25, 1), .unit = N_("optical depth")},
    {"light", N_("Direction of the light"), N_("It goes clockwise round the camera's axis."),
     SCENE_FIELD(staging.light, 15, -180, 180), .unit = N_("degrees")},
    {"height", N_("Rise and look down"), N_("The camera rises, and tilts to keep its aim."),
     SCENE_FIELD(staging.height, 0.25, -1, 8), .unit = N_("metres")},
    {"rise", N_("Camera's rise"), N_("The camera rises without tilting."),
     SCENE_FIELD(staging.rise, 0.25, -1.25, 1.75), .unit = N_("metres")},
    {"tilt", N_("Camera's tilt"), N_("Above 0 it looks up."), SCENE_FIELD(staging.tilt, 2.5, -15, 15),
     .unit = N_("degrees")},
    {"orbit", N_("Walk round it"), N_("The camera goes round what it looks at."),
     SCENE_FIELD(staging.orbit, 10, -80, 80), .unit = N_("degrees")},
    {0},
};

const RvParameter *rv_scene_number_find(const char *key)
{
    const RvParameter *number = rv_scene_numbers;
    while (number->id && !g_str_equal(number->id, key))
        number++;
    return number->id ? number : NULL;
}

void rv_lesson_step_copy(RvLessonStep *copy, const RvLessonStep *step)
{
    *copy = *step;
    copy->title = g_strdup(step->title);
    copy->question = g_strdup(step->question);
    copy->text = g_strdup(step->text);
    copy->picture = g_strdup(step->picture);
    copy->settings = rv_settings_copy(step->settings);
    copy->panel = g_strdup(step->panel);
    copy->sliders = g_strdupv(step->sliders);
}

void rv_lesson_step_clear(gpointer data)
{
    RvLessonStep *step = data;
    g_free(step->title);
    g_free(step->question);
    g_free(step->text);
    g_free(step->picture);
    g_free(step->panel);
    g_strfreev(step->sliders);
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

static gboolean read_whole_number(const char *value, float *number)
{
    return rv_read_number(&value, "", 0, 1 << 24, number) && *number == floorf(*number);
}

static gboolean read_switch(const char *value, gboolean *is_on)
{
    *is_on = g_ascii_strcasecmp(value, "true") == 0;
    return *is_on || g_ascii_strcasecmp(value, "false") == 0;
}

static gboolean read_scene(const char *value, RvLessonScene *scene)
{
    const gsize length = strcspn(value, " \t");
    g_autofree char *kind = g_ascii_strdown(value, (gssize)length);
    for (scene->kind = 0;
         scene->kind < RV_N_SCENE_KINDS && !g_str_equal(kind, rv_scene_kind_names[scene->kind]);)
        scene->kind++;
    float seed;
    if (scene->kind == RV_N_SCENE_KINDS || !read_whole_number(value + length, &seed))
        return FALSE;
    scene->seed = (guint32)seed;
    return TRUE;
}

static gboolean read_sliders(const char *value, RvLessonStep *step)
{
    g_auto(GStrv) words = g_strsplit_set(value, " \t,;", -1);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (char **word = words; *word; word++) {
        if (!**word || rv_is_retired_setting(*word))
            continue;
        const RvParameter *parameter = rv_setting_find(rv_pipeline(), *word, NULL).parameter;
        if (parameter ? parameter->hidden : !rv_scene_number_find(*word))
            return FALSE;
        g_strv_builder_add(names, *word);
    }
    step->sliders = g_strv_builder_end(names);
    return TRUE;
}

static gboolean read_layer(const char *value, RvLayerId *layer)
{
    g_autofree char *name = rv_follow_retired_layer(value);
    *layer = rv_pipeline_find_layer(rv_pipeline(), name);
    return layer->stage != NULL;
}

/* Backslashes are plain, except right before an n. There each pair is one, and an odd one starts a new line.
 */
static gboolean read_words(const char *value, char **words)
{
    GString *text = g_string_new(NULL);
    for (const char *next = value; *next;) {
        const gssize slashes = (gssize)strspn(next, "\\");
        if (slashes > 0 && next[slashes] == 'n') {
            g_string_append_len(text, next, slashes / 2);
            g_string_append_c(text, slashes % 2 ? '\n' : 'n');
            next += slashes + 1;
        } else {
            g_string_append_len(text, next, MAX(slashes, 1));
            next += MAX(slashes, 1);
        }
    }
    *words = g_string_free(text, FALSE);
    return *value != '\0';
}

static gboolean read_score(const char *value, RvLessonStep *step)
{
    step->scores_order = g_ascii_strcasecmp(value, "order") == 0;
    step->shows_score = step->scores_order;
    return step->scores_order || read_switch(value, &step->shows_score);
}

/* Exactly @count of them, separated by spaces. */
static gboolean read_numbers(const char *value, int count, float low, float high, float *numbers)
{
    for (int i = 0; i < count; i++) {
        value += strspn(value, " \t");
        if (!rv_read_number(&value, " \t", low, high, &numbers[i]))
            return FALSE;
    }
    return *value == '\0';
}

static gboolean read_view_field(const char *key, const char *value, RvLessonView *view)
{
    static const char *const modes[] = {"wipe",   "flip",   "difference", "grid",
                                        "relief", "wiggle", "eyes",       NULL};
    if (g_str_equal(key, "view") && g_strv_contains(modes, value)) {
        view->mode = g_intern_string(value);
        return TRUE;
    }
    return (g_str_equal(key, "wipe") && read_numbers(value, 1, 0, 1, &view->wipe)) ||
           (g_str_equal(key, "zoom") && read_numbers(value, 1, 0.005f, 128, &view->zoom)) ||
           (g_str_equal(key, "centre") && read_numbers(value, 2, 0, 1, view->centre)) ||
           (g_str_equal(key, "angles") && read_numbers(value, 2, -90, 90, view->angles));
}

/* Returns whether @key is known and @value suits it. */
static gboolean read_field(const char *key, const char *value, const char *const *panels, RvLessonStep *step)
{
    if (g_str_equal(key, "title"))
        return read_words(value, &step->title);
    if (g_str_equal(key, "question"))
        return read_words(value, &step->question);
    if (g_str_equal(key, "text"))
        return read_words(value, &step->text);
    if (g_str_equal(key, "holds"))
        return rv_holds_parse(value, &step->holds, NULL);
    if (g_str_equal(key, "panel"))
        return g_strv_contains(panels, step->panel = g_strdup(value));
    if (g_str_equal(key, "upside-down"))
        return read_switch(value, &step->scene.upside_down);
    if (g_str_equal(key, "score"))
        return read_score(value, step);
    if (g_str_equal(key, "layer") || g_str_equal(key, "beside"))
        return read_layer(value, *key == 'l' ? &step->layer : &step->beside);
    const RvParameter *number = rv_scene_number_find(key);
    if (number)
        return rv_read_number(&value, "", (float)number->low, (float)number->high,
                              rv_scene_number(&step->scene, number));
    float frame;
    if (g_str_equal(key, "frame") && read_whole_number(value, &frame)) {
        step->frame = (int)frame;
        return TRUE;
    }
    return g_str_equal(key, "method") || g_str_equal(key, "picture") ||
           read_view_field(key, value, &step->view) ||
           (g_str_equal(key, "scene") && read_scene(value, &step->scene)) ||
           (g_str_equal(key, "sliders") && read_sliders(value, step));
}

gboolean rv_lesson_can_reach(const char *folder, const char *path)
{
    g_autofree char *real_folder = realpath(folder, NULL);
    g_autofree char *real = realpath(path, NULL);
    g_autoptr(GFile) top = real_folder ? g_file_new_for_path(real_folder) : NULL;
    g_autoptr(GFile) file = real ? g_file_new_for_path(real) : NULL;
    return top && file && g_file_has_prefix(file, top);
}

/* A lesson comes from someone else, so it may point the program only at what came with it. */
static char *find_file(const char *key, const char *value, const char *folder, GError **error)
{
    g_autoptr(GString) slashed = g_string_new(value);
    g_string_replace(slashed, "\\", "/", 0);
    g_autofree char *path =
        folder && !g_path_is_absolute(slashed->str) ? g_canonicalize_filename(slashed->str, folder) : NULL;
    if (path && rv_lesson_can_reach(folder, path))
        return g_steal_pointer(&path);
    rv_fail(error, RV_ERROR_FAILED,
            _("“%s” cannot be “%s”: there is no such file within the lesson's folder"), key, value);
    return NULL;
}

static gboolean read_setting(const char *key, const char *value, const char *folder, RvSettings *settings,
                             GError **error)
{
    if (rv_is_retired_setting(key))
        return TRUE;
    const RvSetting setting = rv_setting_find(rv_pipeline(), key, error);
    if (setting.parameter && setting.parameter->type == RV_PARAMETER_FILE && !setting.parameter->resolve &&
        rv_parameter_names_path(setting.parameter, value)) {
        g_autofree char *path = find_file(key, value, folder, error);
        return path && rv_settings_parse(settings, setting, path, error);
    }
    g_auto(GStrv) paths = setting.parameter ? rv_parameter_list_paths(setting.parameter, value) : NULL;
    g_autofree char *current =
        g_str_equal(key, "brush.strokes") ? rv_follow_retired_strokes(value) : g_strdup(value);
    return paths && (!*paths || refuse(key, value, error)) &&
           rv_settings_parse(settings, setting, current, error);
}

static gboolean check_scene(GKeyFile *file, const char *group, RvLessonStep *step, const char *folder,
                            GError **error)
{
    g_autofree char *picture = rv_key_file_value(file, group, "picture");
    if (!picture)
        return g_key_file_has_key(file, group, "scene", NULL) ||
               rv_fail(error, RV_ERROR_FAILED, _("“%s” is missing"), "scene");
    g_auto(GStrv) keys = g_key_file_get_keys(file, group, NULL, NULL);
    for (char **key = keys; *key; key++)
        if (rv_scene_number_find(*key) || g_str_equal(*key, "scene") || g_str_equal(*key, "upside-down"))
            return rv_fail(error, RV_ERROR_FAILED, _("“%s” is for a rendered scene, not for a picture"),
                           *key);
    return (step->picture = find_file("picture", picture, folder, error)) != NULL;
}

RvSettings *rv_lesson_settings(const RvMethod *method)
{
    RvSettings *settings = rv_method_settings(method);
    rv_settings_set(settings, rv_parameters()->fusion.spare_cues, "false");
    return settings;
}

static gboolean read_step(GKeyFile *file, const char *group, const char *folder, const char *const *panels,
                          RvLessonStep *step, GError **error)
{
    static const char *const needed[] = {"text", "method"};
    for (gsize i = 0; i < G_N_ELEMENTS(needed); i++)
        if (!g_key_file_has_key(file, group, needed[i], NULL))
            return rv_fail(error, RV_ERROR_FAILED, _("“%s” is missing"), needed[i]);
    g_autofree char *method = rv_key_file_value(file, group, "method");
    if (!check_scene(file, group, step, folder, error) || !(step->method = rv_method_find(method, error)))
        return FALSE;
    step->settings = rv_lesson_settings(step->method);
    step->layer = rv_layers()->stereo;
    step->view = RV_PLAIN_LESSON_VIEW;
    g_auto(GStrv) keys = g_key_file_get_keys(file, group, NULL, NULL);
    for (char **key = keys; *key; key++) {
        g_autofree char *value = rv_key_file_value(file, group, *key);
        if (strchr(*key, '.') ? !read_setting(*key, value, folder, step->settings, error)
                              : !read_field(*key, value, panels, step) && !refuse(*key, value, error))
            return FALSE;
    }
    if (g_strcmp0(step->view.mode, "wiggle") == 0) {
        step->layer = rv_layers()->stereo_wiggle;
        step->beside = (RvLayerId){0};
        step->view.mode = NULL;
    }
    if (!step->title && !g_regex_match_simple("^(Step )?[0-9]+$", group, 0, 0))
        step->title = g_strdup(group);
    return TRUE;
}

static RvLesson *take_lesson(GKeyFile *file, const char *folder, const char *const *panels, GError **error)
{
    g_autoptr(RvLesson) lesson = g_new(RvLesson, 1);
    *lesson = (RvLesson){rv_key_file_value(file, "lesson", "title"),
                         g_array_new(FALSE, TRUE, sizeof(RvLessonStep))};
    g_array_set_clear_func(lesson->steps, rv_lesson_step_clear);
    gsize count;
    g_auto(GStrv) groups = g_key_file_get_groups(file, &count);
    if (!lesson->title || !*lesson->title || count < 2 || count > RV_MOST_STEPS + 1) {
        rv_fail(error, RV_ERROR_FAILED, _("A lesson needs a title under [lesson], and 1 to %d steps"),
                RV_MOST_STEPS);
        return NULL;
    }
    for (char **group = groups; *group; group++) {
        if (g_str_equal(*group, "lesson"))
            continue;
        g_array_set_size(lesson->steps, lesson->steps->len + 1);
        if (!read_step(file, *group, folder, panels,
                       &g_array_index(lesson->steps, RvLessonStep, lesson->steps->len - 1), error)) {
            g_prefix_error(error, "[%s] ", *group);
            return NULL;
        }
    }
    return g_steal_pointer(&lesson);
}

RvLesson *rv_lesson_parse(GBytes *bytes, const char *folder, const char *const *panels, GError **error)
{
    g_autoptr(GKeyFile) file = rv_key_file_parse(bytes, error);
    RvLesson *lesson = file ? take_lesson(file, folder, panels, error) : NULL;
    if (lesson)
        rv_key_add(&lesson->revision, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    return lesson;
}

RvLesson *rv_lesson_read(const char *path, const char *const *panels, GError **error)
{
    g_autoptr(GBytes) bytes = rv_map_small_file(path, LARGEST_FILE, error);
    g_autofree char *folder = rv_real_folder_of(path);
    RvLesson *lesson = bytes ? rv_lesson_parse(bytes, folder, panels, error) : NULL;
    if (!lesson)
        rv_blame(error, path);
    return lesson;
}
