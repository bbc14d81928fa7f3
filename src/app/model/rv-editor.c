#include "rv-editor.h"

#include "rv-handles.h"
#include "rv-signals.h"

enum { OBJECTS, KEYS, STROKES, N_LISTS };
enum { SERIES_PAUSE_US = 800000 };

static guint changed_signal;

typedef struct {
    char *text;
    GArray *items;
} List;

struct _RvEditor {
    GObject parent;
    RvDocument *document;
    List lists[N_LISTS];
    int object, stroke; /* The selection: an id or 0, and a place or -1. */
    gconstpointer series;
    gint64 series_time;
};

G_DEFINE_FINAL_TYPE(RvEditor, rv_editor, G_TYPE_OBJECT)

static const struct {
    GArray *(*parse)(const char *text, GError **error);
    char *(*format)(const GArray *items);
} grammars[N_LISTS] = {{rv_objects_parse, rv_objects_format},
                       {rv_shape_keys_parse, rv_shape_keys_format},
                       {rv_strokes_parse, rv_strokes_format}};

static RvSetting setting_of(int list)
{
    const RvParameters *p = rv_parameters();
    if (list == OBJECTS)
        return p->objects.list;
    if (list == KEYS)
        return p->shaping.keys;
    return p->brush.strokes;
}

static const char *text_of(RvEditor *self, int list)
{
    return rv_settings_text(rv_document_get_settings(self->document), setting_of(list));
}

/* One that may be changed, and then stored. */
static GArray *copy_of(RvEditor *self, int list)
{
    return grammars[list].parse(text_of(self, list), NULL);
}

static const GArray *items_of(RvEditor *self, int list)
{
    List *kept = &self->lists[list];
    if (g_strcmp0(kept->text, text_of(self, list)) != 0) {
        g_free(kept->text);
        g_clear_pointer(&kept->items, g_array_unref);
        *kept = (List){g_strdup(text_of(self, list)), copy_of(self, list)};
    }
    return kept->items;
}

static void store(RvEditor *self, int list, const GArray *items, gconstpointer series)
{
    g_autofree char *text = grammars[list].format(items);
    const gboolean goes_on =
        series == self->series && g_get_monotonic_time() - self->series_time < SERIES_PAUSE_US;
    self->series = series;
    self->series_time = g_get_monotonic_time();
    if (series)
        rv_document_drag_text(self->document, setting_of(list), text, goes_on);
    else
        rv_document_set_text(self->document, setting_of(list), text);
}

static void announce(RvEditor *self)
{
    g_signal_emit(self, changed_signal, 0);
}

RvDocument *rv_editor_get_document(RvEditor *self)
{
    return self->document;
}

const GArray *rv_editor_get_objects(RvEditor *self)
{
    return items_of(self, OBJECTS);
}

const GArray *rv_editor_get_keys(RvEditor *self)
{
    return items_of(self, KEYS);
}

const GArray *rv_editor_get_strokes(RvEditor *self)
{
    return items_of(self, STROKES);
}

const RvObject *rv_editor_get_object(RvEditor *self)
{
    return rv_objects_find(items_of(self, OBJECTS), self->object);
}

const RvStroke *rv_editor_get_stroke(RvEditor *self)
{
    const GArray *strokes = items_of(self, STROKES);
    return self->stroke >= 0 && self->stroke < (int)strokes->len
               ? &g_array_index(strokes, RvStroke, self->stroke)
               : NULL;
}

const RvScope *rv_editor_get_scope(RvEditor *self)
{
    const RvObject *object = rv_editor_get_object(self);
    const RvStroke *stroke = rv_editor_get_stroke(self);
    if (object)
        return &object->scope;
    if (stroke)
        return &stroke->scope;
    return NULL;
}

int rv_editor_get_selected(RvEditor *self)
{
    const GArray *objects = items_of(self, OBJECTS);
    const RvObject *object = rv_editor_get_object(self);
    if (object)
        return (int)(object - &g_array_index(objects, RvObject, 0));
    return rv_editor_get_stroke(self) ? (int)objects->len + self->stroke : -1;
}

static void set_selection(RvEditor *self, int object, int stroke)
{
    self->object = object;
    self->stroke = stroke;
    self->series = NULL;
}

void rv_editor_select(RvEditor *self, int place)
{
    const GArray *objects = items_of(self, OBJECTS);
    const gboolean is_object = place >= 0 && place < (int)objects->len;
    set_selection(self, is_object ? g_array_index(objects, RvObject, place).id : 0,
                  MAX(place - (int)objects->len, -1));
    announce(self);
}

/* A new object must not inherit what still refers to a deleted one. */
static RvObject *add_empty_object(RvEditor *self, GArray *objects)
{
    const GArray *keys = items_of(self, KEYS), *strokes = items_of(self, STROKES);
    int taken = keys->len ? g_array_index(keys, RvShapeKey, keys->len - 1).object : 0;
    for (guint i = 0; i < strokes->len; i++)
        taken = MAX(taken, g_array_index(strokes, RvStroke, i).confinement.object);
    RvObject *object = rv_objects_add(objects, taken);
    set_selection(self, object->id, -1);
    return object;
}

void rv_editor_add_object(RvEditor *self, RvPrompt prompt)
{
    g_autoptr(GArray) objects = copy_of(self, OBJECTS);
    g_array_append_vals(add_empty_object(self, objects)->prompts, &prompt, 1);
    store(self, OBJECTS, objects, NULL);
}

void rv_editor_add_matte(RvEditor *self, const char *path)
{
    g_autoptr(GArray) objects = copy_of(self, OBJECTS);
    RvObject *object = add_empty_object(self, objects);
    object->file = g_strdup(path);
    object->scope.name = g_filename_display_basename(path);
    store(self, OBJECTS, objects, NULL);
}

void rv_editor_add_stroke(RvEditor *self, const RvStroke *stroke)
{
    set_selection(self, 0, (int)items_of(self, STROKES)->len);
    g_autofree char *text = rv_strokes_append(text_of(self, STROKES), stroke);
    rv_document_set_text(self->document, setting_of(STROKES), text);
}

static void delete_object(RvEditor *self, int id, int place)
{
    g_autoptr(GArray) objects = g_array_remove_index(copy_of(self, OBJECTS), place);
    g_autoptr(GArray) keys = copy_of(self, KEYS);
    for (guint i = keys->len; i-- > 0;)
        if (g_array_index(keys, RvShapeKey, i).object == id)
            g_array_remove_index(keys, i);
    g_autofree char *objects_text = rv_objects_format(objects);
    g_autofree char *keys_text = rv_shape_keys_format(keys);
    RvSettings *settings = rv_settings_copy(rv_document_get_settings(self->document));
    rv_settings_set(settings, setting_of(OBJECTS), objects_text);
    rv_settings_set(settings, setting_of(KEYS), keys_text);
    rv_document_take_settings(self->document, NULL, settings);
}

void rv_editor_delete(RvEditor *self)
{
    const int place = rv_editor_get_selected(self), object = self->object, stroke = self->stroke;
    set_selection(self, 0, -1);
    if (place >= 0 && object) {
        delete_object(self, object, place);
    } else if (place >= 0) {
        g_autoptr(GArray) strokes = g_array_remove_index(copy_of(self, STROKES), stroke);
        store(self, STROKES, strokes, NULL);
    }
}

void rv_editor_set_scope(RvEditor *self, const RvScope *scope)
{
    if (!rv_editor_get_scope(self))
        return;
    const int list = self->object ? OBJECTS : STROKES;
    g_autoptr(GArray) items = copy_of(self, list);
    RvScope *own = self->object ? &rv_objects_find(items, self->object)->scope
                                : &g_array_index(items, RvStroke, self->stroke).scope;
    g_free(own->name);
    *own = *scope;
    own->name = scope->name && *scope->name ? g_strdup(scope->name) : NULL;
    store(self, list, items, NULL);
}

void rv_editor_change_stroke(RvEditor *self, const RvStroke *changed, gconstpointer series)
{
    if (!rv_editor_get_stroke(self))
        return;
    g_autoptr(GArray) strokes = copy_of(self, STROKES);
    RvStroke *stroke = &g_array_index(strokes, RvStroke, self->stroke);
    const RvStroke before = *stroke;
    *stroke = *changed;
    stroke->scope = before.scope;
    stroke->points = before.points;
    store(self, STROKES, strokes, series);
}

/* Returns where the first of them stood, or else the end. */
static guint remove_prompts(GArray *prompts, int frame)
{
    guint first = prompts->len;
    for (guint i = prompts->len; i-- > 0;) {
        if (g_array_index(prompts, RvPrompt, i).frame == frame) {
            g_array_remove_index(prompts, i);
            first = i;
        }
    }
    return first;
}

void rv_editor_add_prompt(RvEditor *self, RvPrompt prompt)
{
    g_autoptr(GArray) objects = copy_of(self, OBJECTS);
    const RvObject *object = rv_objects_find(objects, self->object);
    if (!object || object->file)
        return;
    const guint place =
        prompt.kind == RV_PROMPT_BOX ? remove_prompts(object->prompts, prompt.frame) : object->prompts->len;
    g_array_insert_val(object->prompts, place, prompt);
    store(self, OBJECTS, objects, NULL);
}

gboolean rv_editor_can_forget_prompts(RvEditor *self)
{
    const RvObject *object = rv_editor_get_object(self);
    guint here = 0;
    for (guint i = 0; object && i < object->prompts->len; i++)
        here += g_array_index(object->prompts, RvPrompt, i).frame == rv_document_get_frame(self->document);
    return here > 0 && here < object->prompts->len;
}

void rv_editor_forget_prompts(RvEditor *self)
{
    if (!rv_editor_can_forget_prompts(self))
        return;
    g_autoptr(GArray) objects = copy_of(self, OBJECTS);
    remove_prompts(rv_objects_find(objects, self->object)->prompts, rv_document_get_frame(self->document));
    store(self, OBJECTS, objects, NULL);
}

const RvShapeKey *rv_editor_get_key(RvEditor *self)
{
    const int frame = rv_document_get_frame(self->document);
    const RvShapeKey *key = rv_shape_keys_find(items_of(self, KEYS), self->object, frame, -1);
    return key && key->frame == frame ? key : NULL;
}

/* The key among @keys that a change at the present frame goes into. It is added if need be. */
static RvShapeKey *find_key_to_change(RvEditor *self, GArray *keys)
{
    const int frame = rv_document_get_frame(self->document);
    RvShapeKey *before = rv_shape_keys_find(keys, self->object, frame, -1);
    if (before && (before->frame == frame || before->frame == RV_EVERY_FRAME))
        return before;
    const gboolean has_keys = before || rv_shape_keys_find(keys, self->object, frame, 1);
    const RvShapeKey key = {.object = self->object,
                            .frame = has_keys ? frame : RV_EVERY_FRAME,
                            .easing = before ? before->easing : RV_EASE_SMOOTH,
                            .shape = rv_shape_at(keys, self->object, frame)};
    guint place = 0;
    for (const RvShapeKey *other = (gconstpointer)keys->data; place < keys->len; other++, place++)
        if (other->object > key.object || (other->object == key.object && other->frame > key.frame))
            break;
    g_array_insert_val(keys, place, key);
    return &g_array_index(keys, RvShapeKey, place);
}

void rv_editor_set_shape(RvEditor *self, const RvParameter *value, float number)
{
    if (!rv_editor_get_object(self))
        return;
    g_autoptr(GArray) keys = copy_of(self, KEYS);
    RvShape *shape = &find_key_to_change(self, keys)->shape;
    *rv_shape_value(shape, value) = rv_clamp(number, (float)value->low, (float)value->high);
    /* Otherwise the slider would do nothing. */
    if (rv_shape_value(shape, value) == &shape->depth && shape->fix == 0)
        shape->fix = 1;
    store(self, KEYS, keys, value);
}

void rv_editor_toggle_key(RvEditor *self)
{
    if (!rv_editor_get_object(self))
        return;
    const int frame = rv_document_get_frame(self->document);
    g_autoptr(GArray) keys = copy_of(self, KEYS);
    RvShapeKey *key = find_key_to_change(self, keys);
    if (!rv_editor_get_key(self))
        key->frame = frame;
    else if (rv_shape_keys_find(keys, self->object, frame - 1, -1) ||
             rv_shape_keys_find(keys, self->object, frame, 1))
        g_array_remove_index(keys, (guint)(key - &g_array_index(keys, RvShapeKey, 0)));
    else
        key->frame = RV_EVERY_FRAME;
    store(self, KEYS, keys, NULL);
}

int rv_editor_move_key(RvEditor *self, int object, int from, int to)
{
    g_autoptr(GArray) keys = copy_of(self, KEYS);
    RvShapeKey *key = rv_shape_keys_find(keys, object, from, -1);
    if (!key || key->frame != from)
        return from;
    const RvShapeKey *before = rv_shape_keys_find(keys, object, from - 1, -1);
    const RvShapeKey *after = rv_shape_keys_find(keys, object, from, 1);
    key->frame = CLAMP(to, before ? before->frame + 1 : 0, after ? after->frame - 1 : G_MAXINT);
    store(self, KEYS, keys, &self->lists[KEYS]);
    return key->frame;
}

void rv_editor_set_easing(RvEditor *self, RvEasing easing)
{
    if (!rv_editor_get_key(self))
        return;
    g_autoptr(GArray) keys = copy_of(self, KEYS);
    find_key_to_change(self, keys)->easing = easing;
    store(self, KEYS, keys, NULL);
}

static void start_anew(RvEditor *self)
{
    set_selection(self, 0, -1);
}

static void finalize(GObject *object)
{
    RvEditor *self = RV_EDITOR(object);
    for (int list = 0; list < N_LISTS; list++) {
        g_free(self->lists[list].text);
        g_clear_pointer(&self->lists[list].items, g_array_unref);
    }
    g_object_unref(self->document);
    G_OBJECT_CLASS(rv_editor_parent_class)->finalize(object);
}

static void rv_editor_class_init(RvEditorClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    changed_signal = rv_signal_new(class, "changed", FALSE);
}

static void rv_editor_init(RvEditor *self)
{
    start_anew(self);
}

RvEditor *rv_editor_new(RvDocument *document)
{
    RvEditor *self = g_object_new(RV_TYPE_EDITOR, NULL);
    self->document = g_object_ref(document);
    rv_follow(document, "opened", start_anew, self);
    rv_follow(document, "changed", announce, self);
    return self;
}
