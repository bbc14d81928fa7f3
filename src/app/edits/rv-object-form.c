#include "rv-object-form.h"

#include "rv-parameter-row.h"
#include "rv-signals.h"
#include "rv-widgets.h"

/* The first group is always shown, and each other one unfolds. */
static const struct {
    const char *title;
    const char *values[6];
} groups[] = {
    {NULL, {"shift", "round", "behind"}},
    {N_("Position"), {"depth", "fix", "ground", "converge"}},
    {N_("Shape"), {"relief", "flatten", "attach", "turn", "lean"}},
    {N_("Edge"), {"grow", "feather"}},
};

struct _RvObjectForm {
    GtkBox parent;
    GtkWidget *keys, *previous_key, *next_key;
    GtkToggleButton *key;
    GtkDropDown *easing;
    GtkExpander *expanders[G_N_ELEMENTS(groups)];
    RvEditor *editor;
    int shown_object;
    gboolean is_showing;
};

G_DEFINE_FINAL_TYPE(RvObjectForm, rv_object_form, GTK_TYPE_BOX)

static int frame_of(RvEditor *editor)
{
    return rv_document_get_frame(rv_editor_get_document(editor));
}

static double get_number(gpointer editor, const RvParameter *value)
{
    const RvObject *object = rv_editor_get_object(editor);
    RvShape shape = rv_shape_at(rv_editor_get_keys(editor), object ? object->id : 0, frame_of(editor));
    return *rv_shape_value(&shape, value);
}

static void set_number(gpointer editor, const RvParameter *value, double number)
{
    rv_editor_set_shape(editor, value, (float)number);
}

/* -1 if there is none. */
static int find_key_frame(RvObjectForm *self, int direction)
{
    const RvObject *object = rv_editor_get_object(self->editor);
    const RvShapeKey *key = rv_shape_keys_find(rv_editor_get_keys(self->editor), object->id,
                                               frame_of(self->editor) - (direction < 0), direction);
    return key ? key->frame : -1;
}

static const RvParameter *find_value(const char *id)
{
    const RvParameter *value = rv_shape_values;
    while (!g_str_equal(value->id, id))
        value++;
    return value;
}

/* What has been changed must not be hidden. */
static void unfold_changed_groups(RvObjectForm *self)
{
    for (gsize i = 1; i < G_N_ELEMENTS(groups); i++) {
        for (const char *const *id = groups[i].values; *id; id++) {
            const RvParameter *value = find_value(*id);
            if ((float)get_number(self->editor, value) != (float)value->default_value)
                gtk_expander_set_expanded(self->expanders[i], TRUE);
        }
    }
}

static void update(RvObjectForm *self)
{
    gtk_widget_set_visible(GTK_WIDGET(self), rv_editor_get_object(self->editor) != NULL);
    if (!rv_editor_get_object(self->editor))
        return;
    if (rv_editor_get_object(self->editor)->id != self->shown_object)
        unfold_changed_groups(self);
    self->shown_object = rv_editor_get_object(self->editor)->id;
    const RvShapeKey *key = rv_editor_get_key(self->editor);
    self->is_showing = TRUE;
    gtk_toggle_button_set_active(self->key, key != NULL);
    gtk_drop_down_set_selected(self->easing, key ? key->easing : RV_EASE_SMOOTH);
    self->is_showing = FALSE;
    gtk_widget_set_sensitive(GTK_WIDGET(self->easing), key != NULL);
    gtk_widget_set_sensitive(self->previous_key, find_key_frame(self, -1) >= 0);
    gtk_widget_set_sensitive(self->next_key, find_key_frame(self, 1) >= 0);
}

static void go_to_key(RvObjectForm *self, const GtkWidget *button)
{
    rv_document_set_frame(rv_editor_get_document(self->editor),
                          find_key_frame(self, button == self->next_key ? 1 : -1));
}

static void toggle_key(RvObjectForm *self)
{
    rv_editor_toggle_key(self->editor);
}

static void choose_easing(RvObjectForm *self)
{
    if (self->editor && !self->is_showing)
        rv_editor_set_easing(self->editor, gtk_drop_down_get_selected(self->easing));
}

static void add_group(RvObjectForm *self, gsize index)
{
    const RvNumberStore store = {self->editor, get_number, set_number};
    GtkWidget *rows = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    for (const char *const *id = groups[index].values; *id; id++)
        gtk_box_append(GTK_BOX(rows), rv_number_row_new(store, find_value(*id)));
    if (!groups[index].title) {
        gtk_box_append(GTK_BOX(self), rows);
        return;
    }
    self->expanders[index] = g_object_new(GTK_TYPE_EXPANDER, "name", groups[index].title, "label",
                                          _(groups[index].title), "child", rows, "margin-top", 6, NULL);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->expanders[index]));
}

void rv_object_form_bind(RvObjectForm *self, RvEditor *editor)
{
    self->editor = editor;
    for (gsize i = 0; i < G_N_ELEMENTS(groups); i++)
        add_group(self, i);
    g_object_bind_property(rv_editor_get_document(editor), "is-video", self->keys, "visible",
                           G_BINDING_SYNC_CREATE);
    rv_follow(editor, "changed", update, self);
    update(self);
}

static void rv_object_form_class_init(RvObjectFormClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget, RV_UI("edits/object-form"));
    gtk_widget_class_bind_template_child(widget, RvObjectForm, keys);
    gtk_widget_class_bind_template_child(widget, RvObjectForm, previous_key);
    gtk_widget_class_bind_template_child(widget, RvObjectForm, next_key);
    gtk_widget_class_bind_template_child(widget, RvObjectForm, key);
    gtk_widget_class_bind_template_child(widget, RvObjectForm, easing);
    gtk_widget_class_bind_template_callback(widget, go_to_key);
    gtk_widget_class_bind_template_callback(widget, toggle_key);
    gtk_widget_class_bind_template_callback(widget, choose_easing);
}

static void rv_object_form_init(RvObjectForm *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
