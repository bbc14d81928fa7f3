#include "rv-lesson-text.h"

#include "rv-other-eye.h"
#include "rv-output-file.h"
#include "rv-paths.h"
#include "rv-text-file.h"

static gboolean copy_to(const char *path, const void *original, GError **error)
{
    g_autoptr(GFile) from = g_file_new_for_path(original);
    g_autoptr(GFile) to = g_file_new_for_path(path);
    return g_file_copy(from, to, G_FILE_COPY_OVERWRITE | G_FILE_COPY_TARGET_DEFAULT_PERMS,
                       g_cancellable_get_current(), NULL, NULL, error);
}

static gboolean copy_into(const char *folder, const char *path, char **copy_name, GError **error)
{
    *copy_name = g_strdelimit(g_filename_display_basename(path), "\\\n\r", '_');
    g_autofree char *copy = g_build_filename(folder, *copy_name, NULL);
    return g_file_test(copy, G_FILE_TEST_EXISTS) ||
           rv_write_named_file(copy, NULL, FALSE, copy_to, path, error);
}

/* Relative to @folder. A copy lies in a folder that its contents name, so that it keeps its own name. */
static char *bring_along(const char *path, const char *folder, GError **error)
{
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *real_folder = realpath(folder, NULL);
    if (real && real_folder && rv_lesson_can_reach(folder, path))
        return rv_path_to_portable(real, real_folder);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        rv_fail_on(error, path,
                   _("Only single files are copied into a lesson. Put this in the lesson's folder"));
        return NULL;
    }
    RvKey key = 0;
    rv_key_add_sample(&key, path, RV_USUAL_SAMPLE);
    g_autofree char *relative = g_strdup_printf("pictures/%08x", (guint32)key);
    g_autofree char *place = g_build_filename(folder, relative, NULL);
    g_autofree char *right_eye = rv_find_right_eye_file(path);
    g_autofree char *name = NULL, *right_name = NULL;
    if (!copy_into(place, path, &name, error) ||
        (right_eye && !copy_into(place, right_eye, &right_name, error)))
        return NULL;
    return g_strconcat(relative, "/", name, NULL);
}

void rv_lesson_add_line(GString *text, const char *key, const char *value)
{
    g_autoptr(GString) line = g_string_new(value);
    g_string_replace(line, "\r", "", 0);
    g_string_replace(line, "\n", "\\n", 0);
    g_string_append_printf(text, "%s=%s\n", key, line->str);
}

static gboolean add_file(GString *text, const char *key, const char *path, const char *folder, GError **error)
{
    g_autofree char *relative = bring_along(path, folder, error);
    if (relative)
        rv_lesson_add_line(text, key, relative);
    return relative != NULL;
}

static void add_scene(GString *text, RvLessonScene scene)
{
    g_string_append_printf(text, "scene=%s %u\n%s", rv_scene_kind_names[scene.kind], scene.seed,
                           scene.upside_down ? "upside-down=true\n" : "");
    for (const RvParameter *number = rv_scene_numbers; number->id; number++) {
        if (*rv_scene_number(&scene, number) == 0)
            continue;
        g_string_append(text, number->id);
        rv_append_number(text, "=", *rv_scene_number(&scene, number));
        g_string_append_c(text, '\n');
    }
}

static gboolean add_settings(GString *text, const RvLessonStep *step, const char *folder, GError **error)
{
    g_autoptr(RvSettings) usual = rv_lesson_settings(step->method);
    for (RvSetting setting = {0}; rv_setting_next(rv_pipeline(), &setting);) {
        /* A rendered scene brings its own truth. */
        if (rv_settings_agree(step->settings, usual, setting) ||
            (!step->picture && setting.stage == rv_parameters()->maps[RV_TRUE_MAP].file.stage))
            continue;
        g_autofree char *key = g_strconcat(setting.stage->id, ".", setting.parameter->id, NULL);
        g_autofree char *value = rv_settings_format(step->settings, setting);
        g_auto(GStrv) paths = rv_parameter_list_paths(setting.parameter, value);
        if (!*paths)
            rv_lesson_add_line(text, key, value);
        else if (setting.parameter->type != RV_PARAMETER_FILE || setting.parameter->resolve)
            return rv_fail_on(error, *paths, _("A lesson cannot hold a library, a model or a matte"));
        else if (!add_file(text, key, value, folder, error))
            return FALSE;
    }
    return TRUE;
}

static void add_numbers(GString *text, const char *key, const float *numbers, int count)
{
    g_string_append(text, key);
    for (int i = 0; i < count; i++)
        rv_append_number(text, i ? " " : "=", numbers[i]);
    g_string_append_c(text, '\n');
}

static void add_pose(GString *text, const RvLessonView *view)
{
    if (g_strcmp0(view->mode, "wipe") == 0)
        add_numbers(text, "wipe", &view->wipe, 1);
    if (g_strcmp0(view->mode, "relief") == 0)
        add_numbers(text, "angles", view->angles, 2);
    if (view->zoom > 0) {
        add_numbers(text, "zoom", &view->zoom, 1);
        add_numbers(text, "centre", view->centre, 2);
    }
}

static void add_view(GString *text, const RvLessonStep *step)
{
    g_autofree char *layer = rv_layer_id_name(step->layer);
    g_autofree char *beside = step->beside.stage ? rv_layer_id_name(step->beside) : NULL;
    g_autofree char *sliders = step->sliders ? g_strjoinv(" ", step->sliders) : NULL;
    g_autofree char *frame = step->frame ? g_strdup_printf("%d", step->frame) : NULL;
    const char *score = step->scores_order ? "order" : "true";
    const char *const lines[][2] = {{"holds", rv_holds_name(step->holds)},
                                    {"frame", frame},
                                    {"method", step->method->id},
                                    {"layer", layer},
                                    {"beside", beside},
                                    {"panel", step->panel},
                                    {"sliders", sliders},
                                    {"score", step->shows_score ? score : NULL},
                                    {"view", step->view.mode}};
    for (gsize i = 0; i < G_N_ELEMENTS(lines); i++)
        if (lines[i][1])
            rv_lesson_add_line(text, lines[i][0], lines[i][1]);
}

/* Doubles the backslashes that would be read as part of a “\n”. */
static void add_words(GString *text, const char *key, const char *words)
{
    g_autoptr(GRegex) regex = g_regex_new("\\\\+(?=\\r*[n\\n])", 0, 0, NULL);
    g_autofree char *escaped = g_regex_replace(regex, words, -1, 0, "\\0\\0", 0, NULL);
    rv_lesson_add_line(text, key, escaped);
}

void rv_lesson_add_words(GString *text, const RvLessonStep *step)
{
    if (step->title)
        add_words(text, "title", step->title);
    if (step->question)
        add_words(text, "question", step->question);
    add_words(text, "text", step->text);
}

gboolean rv_lesson_add_step(GString *text, const RvLessonStep *step, const char *folder, GError **error)
{
    rv_lesson_add_words(text, step);
    if (!step->picture)
        add_scene(text, step->scene);
    if (!add_settings(text, step, folder, error) ||
        (step->picture && !add_file(text, "picture", step->picture, folder, error)))
        return FALSE;
    add_view(text, step);
    add_pose(text, &step->view);
    return TRUE;
}
