#include "rv-object-list.h"

#include "rv-text-file.h"

static const char *const kinds[RV_N_PROMPT_KINDS] = {"box:", "add:", "remove:"};

static void clear_object(gpointer data)
{
    RvObject *object = data;
    g_free(object->scope.name);
    g_free(object->file);
    g_array_unref(object->prompts);
}

static RvObject *append_empty(GArray *objects, int id)
{
    const RvObject object = {
        .id = id, .scope = RV_UNLIMITED, .prompts = g_array_new(FALSE, FALSE, sizeof(RvPrompt))};
    g_array_append_val(objects, object);
    return &g_array_index(objects, RvObject, objects->len - 1);
}

RvObject *rv_objects_add(GArray *objects, int taken)
{
    for (guint i = 0; i < objects->len; i++)
        taken = MAX(taken, g_array_index(objects, RvObject, i).id);
    return append_empty(objects, taken + 1);
}

RvObject *rv_objects_find(const GArray *objects, int id)
{
    for (guint i = 0; i < objects->len; i++)
        if (g_array_index(objects, RvObject, i).id == id)
            return &g_array_index(objects, RvObject, i);
    return NULL;
}

char *rv_object_title(const RvObject *object)
{
    return object->scope.name ? g_strdup(object->scope.name) : g_strdup_printf(_("Object %d"), object->id);
}

static gboolean read_point(const char **text, const char *endings, RvPoint *point)
{
    return rv_read_number(text, ",", 0, 1, &point->x) && rv_read_number(text, endings, 0, 1, &point->y);
}

gboolean rv_prompt_read(RvPrompt *prompt, RvPromptKind kind, const char *text)
{
    *prompt = (RvPrompt){.kind = kind};
    if (!rv_read_whole_number(&text, ":", 0, &prompt->frame))
        return FALSE;
    if (kind != RV_PROMPT_BOX)
        return read_point(&text, "", &prompt->point);
    /* Less would vanish in the four decimals that are stored. */
    const float least = 2e-4f;
    return read_point(&text, ",", &prompt->point) && read_point(&text, "", &prompt->corner) &&
           prompt->corner.x - prompt->point.x > least && prompt->corner.y - prompt->point.y > least;
}

static gboolean read_word(const char *word, RvObject *object)
{
    for (RvPromptKind kind = 0; kind < RV_N_PROMPT_KINDS; kind++) {
        RvPrompt prompt;
        if (g_str_has_prefix(word, kinds[kind]))
            return rv_prompt_read(&prompt, kind, word + strlen(kinds[kind])) &&
                   g_array_append_val(object->prompts, prompt);
    }
    const char *file = rv_option_value(word, "file");
    if (!file)
        return rv_scope_read(&object->scope, word);
    g_free(object->file);
    object->file = g_uri_unescape_string(file, NULL);
    return object->file && *object->file;
}

static gboolean read_object(const char *text, RvObject *object, GError **error)
{
    g_auto(GStrv) words = rv_split_at(text, RV_SPACES);
    const char *number = words[0];
    if (!rv_read_whole_number(&number, "", 1, &object->id) || object->id > RV_MOST_OBJECTS)
        return rv_fail(error, RV_ERROR_USAGE,
                       _("An object starts with its number, from 1 to %d, as in “1 box:0:0.2,0.1,0.6,0.9”"),
                       RV_MOST_OBJECTS);
    for (char **word = words + 1; *word; word++)
        if (!read_word(*word, object))
            return rv_fail(error, RV_ERROR_USAGE, _("Object %d cannot have “%s”"), object->id, *word);
    if (object->prompts->len > RV_MOST_PROMPTS || (object->prompts->len > 0) == (object->file != NULL))
        return rv_fail(error, RV_ERROR_USAGE, _("Object %d needs either a file, or 1 to %d boxes and clicks"),
                       object->id, RV_MOST_PROMPTS);
    return TRUE;
}

GArray *rv_objects_parse(const char *text, GError **error)
{
    g_autoptr(GArray) objects = g_array_new(FALSE, FALSE, sizeof(RvObject));
    g_array_set_clear_func(objects, clear_object);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_auto(GStrv) items = rv_split_at(text, ";");
    for (char **item = items; *item; item++) {
        RvObject *object = append_empty(objects, 0);
        if (!read_object(*item, object, error))
            return NULL;
        if (!g_hash_table_add(seen, GINT_TO_POINTER(object->id))) {
            rv_fail(error, RV_ERROR_USAGE, _("Two objects have the number %d"), object->id);
            return NULL;
        }
    }
    return g_steal_pointer(&objects);
}

static void append_prompt(GString *text, const RvPrompt *prompt)
{
    g_string_append_printf(text, " %s%d", kinds[prompt->kind], prompt->frame);
    rv_append_number(text, ":", prompt->point.x);
    rv_append_number(text, ",", prompt->point.y);
    if (prompt->kind == RV_PROMPT_BOX) {
        rv_append_number(text, ",", prompt->corner.x);
        rv_append_number(text, ",", prompt->corner.y);
    }
}

char *rv_objects_format(const GArray *objects)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < objects->len; i++) {
        const RvObject *object = &g_array_index(objects, RvObject, i);
        g_string_append_printf(text, "%s%d", i ? "; " : "", object->id);
        rv_scope_append(text, &object->scope);
        if (object->file)
            rv_append_text_option(text, "file", object->file);
        for (guint j = 0; j < object->prompts->len; j++)
            append_prompt(text, &g_array_index(object->prompts, RvPrompt, j));
    }
    return g_string_free(text, FALSE);
}

gboolean rv_objects_check(const char *text, GError **error)
{
    g_autoptr(GArray) objects = rv_objects_parse(text, error);
    return objects != NULL;
}

char *rv_objects_map_paths(const char *text, RvPathFunc function, gpointer data)
{
    g_autoptr(GArray) objects = rv_objects_parse(text, NULL);
    for (guint i = 0; objects && i < objects->len; i++) {
        RvObject *object = &g_array_index(objects, RvObject, i);
        g_autofree char *path = object->file;
        object->file = path ? function(path, data) : NULL;
    }
    return objects ? rv_objects_format(objects) : g_strdup(text);
}
