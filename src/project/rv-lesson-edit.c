#include "rv-lesson-edit.h"

#include "rv-lesson-text.h"
#include "rv-output-file.h"
#include "rv-paths.h"

/* A group of the file, from the comments above its name. Those that touch a key from below stay with that. */
typedef struct {
    char *name;           /* NULL for what stands before the first. */
    GString *head, *body; /* The first ends with the line of its name. */
} Group;

static void clear_group(gpointer data)
{
    Group *group = data;
    g_free(group->name);
    g_string_free(group->head, TRUE);
    g_string_free(group->body, TRUE);
}

static Group *add_group(GArray *groups, const char *name)
{
    g_array_append_val(groups, ((Group){g_strdup(name), g_string_new(NULL), g_string_new(NULL)}));
    return &g_array_index(groups, Group, groups->len - 1);
}

static GArray *split(const char *text)
{
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(Group));
    g_array_set_clear_func(groups, clear_group);
    Group *group = add_group(groups, NULL);
    g_auto(GStrv) lines = g_regex_split_simple(
        "\\r\\n|\\r|\\n", g_str_has_prefix(text, "\ufeff") ? text + strlen("\ufeff") : text, 0, 0);
    g_autoptr(GString) comments = g_string_new(NULL);
    gboolean is_past_gap = FALSE;
    for (char **line = lines; *line; line++) {
        g_autofree char *bare = g_strstrip(g_strdup(*line));
        const gboolean is_name = *bare == '[' && strchr(bare, ']');
        g_string_append_printf(comments, "%s\n", *line);
        if (*bare == '#' || (!*bare && is_past_gap))
            continue;
        is_past_gap = !*bare;
        if (is_name) {
            g_autofree char *name = g_strndup(bare + 1, (gsize)(strrchr(bare, ']') - bare - 1));
            group = add_group(groups, name);
            g_string_append(group->head, g_strchug(comments->str));
        } else {
            g_string_append(group->body, comments->str);
        }
        g_string_truncate(comments, 0);
    }
    g_string_append(group->body, comments->str);
    return groups;
}

static GString *join(const GArray *groups)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < groups->len; i++) {
        const Group *group = &g_array_index(groups, Group, i);
        g_autofree char *whole = g_strchomp(g_strconcat(group->head->str, group->body->str, NULL));
        if (*whole)
            g_string_append_printf(text, "%s%s\n", text->len ? "\n" : "", whole);
    }
    return text;
}

/* The place of that step among the groups, or 0 if there is none. */
static guint find_step(const GArray *groups, guint index)
{
    for (guint i = 1; i < groups->len; i++)
        if (!g_str_equal(g_array_index(groups, Group, i).name, "lesson") && index-- == 0)
            return i;
    return 0;
}

static gboolean has_group(const GArray *groups, const char *name)
{
    for (guint i = 1; i < groups->len; i++)
        if (g_str_equal(g_array_index(groups, Group, i).name, name))
            return TRUE;
    return FALSE;
}

static gboolean append(GArray *groups, const RvLessonStep *step, const char *folder, GError **error)
{
    g_autoptr(GString) name = g_string_new("Step 1");
    for (int number = 2; has_group(groups, name->str); number++)
        g_string_printf(name, "Step %d", number);
    Group *group = add_group(groups, name->str);
    g_string_printf(group->head, "[%s]\n", name->str);
    return rv_lesson_add_step(group->body, step, folder, error);
}

/* Puts @fresh in place of the lines that match @pattern. */
static void replace_lines(Group *group, const char *pattern, const GString *fresh)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *rest = g_regex_replace_literal(regex, group->body->str, -1, 0, "", 0, NULL);
    g_string_printf(group->body, "%s%s", fresh->str, rest);
}

static gboolean swap(GArray *groups, guint first, guint second)
{
    const Group held = g_array_index(groups, Group, first);
    g_array_index(groups, Group, first) = g_array_index(groups, Group, second);
    g_array_index(groups, Group, second) = held;
    return TRUE;
}

static gboolean apply(GArray *groups, const RvStepEdit *edit, const char *folder, GError **error)
{
    if (edit->action == RV_STEP_APPEND)
        return append(groups, edit->step, folder, error);
    const guint place = find_step(groups, edit->index);
    const int shift = (edit->action == RV_STEP_MOVE_LATER) - (edit->action == RV_STEP_MOVE_EARLIER);
    const guint target = find_step(groups, edit->index + shift);
    if (place == 0 || target == 0)
        return rv_fail(error, RV_ERROR_FAILED, _("The lesson has no such step"));
    Group *group = &g_array_index(groups, Group, place);
    g_autoptr(GString) fresh = g_string_new(NULL);
    switch (edit->action) {
    case RV_STEP_REWORD:
        rv_lesson_add_words(fresh, edit->step);
        replace_lines(group, "^[ \\t]*(title|question|text)[ \\t]*=[^\\n]*\\n", fresh);
        return TRUE;
    case RV_STEP_REPLACE:
        if (!rv_lesson_add_step(fresh, edit->step, folder, error))
            return FALSE;
        replace_lines(group, "^[ \\t]*[^#\\s][^\\n]*\\n", fresh);
        return TRUE;
    case RV_STEP_DELETE:
        g_array_remove_index(groups, place);
        return TRUE;
    default:
        return swap(groups, place, target);
    }
}

static GArray *begin_lesson(const char *title)
{
    g_autoptr(GString) text = g_string_new("[lesson]\n");
    rv_lesson_add_line(text, "title", title);
    return split(text->str);
}

static GArray *begin_lesson_at(const char *path)
{
    g_autofree char *stem = rv_file_stem(path);
    g_autofree char *title = g_filename_display_name(stem);
    return begin_lesson(title);
}

/* The file's text, if @edit may be made in it. */
static char *read_text(const char *path, const RvStepEdit *edit, const char *const *panels, GError **error)
{
    g_autoptr(RvLesson) lesson = rv_lesson_read(path, panels, error);
    g_autofree char *text = NULL;
    gsize length = 0;
    if (!lesson || !g_file_get_contents(path, &text, &length, error))
        return NULL;
    if (!g_utf8_validate_len(text, length, NULL)) {
        rv_fail_on(error, path,
                   _("Only a lesson in UTF-8 can be changed here. Save a copy, and change that"));
        return NULL;
    }
    if (edit->action == RV_STEP_APPEND)
        return g_steal_pointer(&text);
    g_autoptr(GArray) groups = split(text);
    if (edit->revision != lesson->revision)
        rv_fail_on(error, path, _("The lesson has been changed elsewhere. Open it again"));
    else if (find_step(groups, lesson->steps->len) != 0)
        rv_fail_on(error, path, _("A step's name is given twice. Change one in a text editor"));
    else
        return g_steal_pointer(&text);
    return NULL;
}

gboolean rv_lesson_edit(const char *path, const RvStepEdit *edit, const char *const *panels, GError **error)
{
    g_autofree char *folder = rv_real_folder_of(path);
    g_autofree char *before = NULL;
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !(before = read_text(path, edit, panels, error)))
        return FALSE;
    g_autoptr(GArray) groups = before ? split(before) : begin_lesson_at(path);
    if (!apply(groups, edit, folder, error))
        return FALSE;
    g_autoptr(GString) text = join(groups);
    if (before && strstr(before, "\r\n"))
        g_string_replace(text, "\n", "\r\n", 0);
    g_autoptr(GBytes) bytes = g_bytes_new_static(text->str, text->len);
    /* What could not be opened again is not written. */
    g_autoptr(RvLesson) result = rv_lesson_parse(bytes, folder, panels, error);
    return result && rv_write_bytes(path, TRUE, text->str, text->len, error);
}

gboolean rv_lesson_write(const RvLesson *lesson, const char *path, GError **error)
{
    g_autofree char *folder = rv_real_folder_of(path);
    g_autoptr(GArray) groups = begin_lesson(_(lesson->title));
    for (guint i = 0; i < lesson->steps->len; i++) {
        RvLessonStep step = g_array_index(lesson->steps, RvLessonStep, i);
        step.title = step.title ? (char *)_(step.title) : NULL;
        step.question = step.question ? (char *)_(step.question) : NULL;
        step.text = (char *)_(step.text);
        if (!append(groups, &step, folder, error))
            return FALSE;
    }
    g_autoptr(GString) text = join(groups);
    return rv_write_bytes(path, TRUE, text->str, text->len, error);
}
