#include "rv-edit-list.h"

#include "rv-object-form.h"
#include "rv-questions.h"
#include "rv-sequence.h"
#include "rv-signals.h"
#include "rv-stroke-form.h"
#include "rv-widgets.h"

struct _RvEditList {
    GtkBox parent;
    GtkListView *edits;
    GtkSingleSelection *selection;
    GtkStringList *titles;
    GtkWidget *hint, *form, *range, *delete_button;
    GtkEntry *name;
    GtkCheckButton *shown;
    GtkAdjustment *first, *last;
    RvObjectForm *object_form;
    RvStrokeForm *stroke_form;
    RvEditor *editor;
    RvViewState *view;
    gboolean is_showing;
    char *shown_name; /* With the place of the edit that has it. */
};

G_DEFINE_FINAL_TYPE(RvEditList, rv_edit_list, GTK_TYPE_BOX)

static const RvSource *source_of(RvEditList *self)
{
    return rv_document_get_source(rv_editor_get_document(self->editor));
}

static char *stroke_title(RvEditList *self, const RvStroke *stroke)
{
    if (stroke->scope.name)
        return g_strdup(stroke->scope.name);
    return source_of(self)->is_video
               ? g_strdup_printf(_("%s, on frame %d"), rv_tool_title(stroke->tool), stroke->frame)
               : g_strdup(rv_tool_title(stroke->tool));
}

/* Takes @title. */
static void add_title(GPtrArray *titles, char *title, const RvScope *scope)
{
    g_ptr_array_add(titles, scope->is_hidden ? g_strdup_printf(_("%s (hidden)"), title) : g_strdup(title));
    g_free(title);
}

static void list_edits(RvEditList *self)
{
    const GArray *objects = rv_editor_get_objects(self->editor);
    const GArray *strokes = rv_editor_get_strokes(self->editor);
    g_autoptr(GPtrArray) titles = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    for (guint i = 0; i < objects->len; i++)
        add_title(titles, rv_object_title(&g_array_index(objects, RvObject, i)),
                  &g_array_index(objects, RvObject, i).scope);
    for (guint i = 0; i < strokes->len; i++)
        add_title(titles, stroke_title(self, &g_array_index(strokes, RvStroke, i)),
                  &g_array_index(strokes, RvStroke, i).scope);
    rv_string_list_update(self->titles, (const char *const *)titles->pdata);
    const guint place = (guint)rv_editor_get_selected(self->editor);
    if (place != gtk_single_selection_get_selected(self->selection) && place < titles->len)
        gtk_widget_activate_action(GTK_WIDGET(self->edits), "list.scroll-to-item", "u", place);
    gtk_single_selection_set_selected(self->selection, place);
    gtk_widget_set_visible(self->hint, titles->len == 0);
}

static void show_scope(RvEditList *self, const RvScope *scope)
{
    const int end = source_of(self)->extent.frames - 1;
    /* Showing the same name again would wipe out what is being typed. */
    g_autofree char *state =
        g_strdup_printf("%d %s", rv_editor_get_selected(self->editor), scope->name ? scope->name : "");
    if (g_strcmp0(state, self->shown_name) != 0)
        gtk_editable_set_text(GTK_EDITABLE(self->name), scope->name ? scope->name : "");
    g_free(self->shown_name);
    self->shown_name = g_steal_pointer(&state);
    gtk_check_button_set_active(self->shown, !scope->is_hidden);
    gtk_adjustment_configure(self->first, MIN(scope->first, end), 0, end, 1, 25, 0);
    gtk_adjustment_configure(self->last, MIN(scope->last, end), 0, end, 1, 25, 0);
}

static void update(RvEditList *self)
{
    if (!source_of(self))
        return;
    const RvScope *scope = rv_editor_get_scope(self->editor);
    self->is_showing = TRUE;
    list_edits(self);
    if (scope)
        show_scope(self, scope);
    gtk_widget_set_visible(self->form, scope != NULL);
    gtk_widget_set_sensitive(self->delete_button, scope != NULL);
    self->is_showing = FALSE;
}

/* FALSE unless the user has changed a control of a selected edit. */
static gboolean get_scope(RvEditList *self, RvScope *scope)
{
    const gboolean can_change = self->editor && !self->is_showing && rv_is_in_living_window(GTK_WIDGET(self));
    const RvScope *selected = can_change ? rv_editor_get_scope(self->editor) : NULL;
    if (selected)
        *scope = *selected;
    return selected != NULL;
}

static void rename_edit(RvEditList *self)
{
    RvScope scope;
    if (!get_scope(self, &scope))
        return;
    g_autofree char *name = g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(self->name))));
    scope.name = name;
    rv_editor_set_scope(self->editor, &scope);
}

static void show_or_hide(RvEditList *self)
{
    RvScope scope;
    if (!get_scope(self, &scope))
        return;
    scope.is_hidden = !gtk_check_button_get_active(self->shown);
    rv_editor_set_scope(self->editor, &scope);
}

static void limit_frames(RvEditList *self, GtkAdjustment *changed)
{
    RvScope scope;
    if (!get_scope(self, &scope))
        return;
    const int frame = (int)lround(gtk_adjustment_get_value(changed));
    scope.first = changed == self->first ? frame : MIN(scope.first, frame);
    scope.last = changed == self->last ? frame : MAX(scope.last, frame);
    scope.last = scope.last + 1L >= source_of(self)->extent.frames ? G_MAXINT : scope.last;
    rv_editor_set_scope(self->editor, &scope);
}

static void select_edit(RvEditList *self)
{
    const int place = (int)gtk_single_selection_get_selected(self->selection);
    if (!self->editor || self->is_showing)
        return;
    /* A name that is being typed belongs to the edit that is being left. */
    rename_edit(self);
    rv_editor_select(self->editor, place);
    if (rv_editor_get_stroke(self->editor) && rv_view_state_get_tool(self->view) == RV_CANVAS_BRUSH)
        rv_view_state_set_tool(self->view, RV_CANVAS_PAN);
}

static void delete_edit(GtkWidget *list, const char *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED)
{
    rv_editor_delete(RV_EDIT_LIST(list)->editor);
}

static void add_matte(gpointer list, const char *path)
{
    RvEditList *self = list;
    g_autofree char *sequence = source_of(self)->is_video ? rv_sequence_around(path) : NULL;
    rv_editor_add_matte(self->editor, sequence ? sequence : path);
}

static void import_matte(RvEditList *self)
{
    rv_suggest_folder(
        rv_choose_file(self, _("Import a Matte"), GTK_FILE_CHOOSER_ACTION_OPEN, RV_REPLY(add_matte, self)),
        source_of(self)->path);
}

void rv_edit_list_bind(RvEditList *self, RvEditor *editor, RvViewState *view)
{
    self->editor = editor;
    self->view = view;
    rv_object_form_bind(self->object_form, editor);
    rv_stroke_form_bind(self->stroke_form, editor);
    g_object_bind_property(rv_editor_get_document(editor), "is-video", self->range, "visible",
                           G_BINDING_SYNC_CREATE);
    rv_follow(editor, "changed", update, self);
}

static void finalize(GObject *object)
{
    g_free(RV_EDIT_LIST(object)->shown_name);
    G_OBJECT_CLASS(rv_edit_list_parent_class)->finalize(object);
}

static void rv_edit_list_class_init(RvEditListClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    g_type_ensure(RV_TYPE_OBJECT_FORM);
    g_type_ensure(RV_TYPE_STROKE_FORM);
    gtk_widget_class_set_template_from_resource(widget, RV_UI("edits/edit-list"));
    gtk_widget_class_bind_template_child(widget, RvEditList, edits);
    gtk_widget_class_bind_template_child(widget, RvEditList, selection);
    gtk_widget_class_bind_template_child(widget, RvEditList, titles);
    gtk_widget_class_bind_template_child(widget, RvEditList, hint);
    gtk_widget_class_bind_template_child(widget, RvEditList, form);
    gtk_widget_class_bind_template_child(widget, RvEditList, range);
    gtk_widget_class_bind_template_child(widget, RvEditList, delete_button);
    gtk_widget_class_bind_template_child(widget, RvEditList, name);
    gtk_widget_class_bind_template_child(widget, RvEditList, shown);
    gtk_widget_class_bind_template_child(widget, RvEditList, first);
    gtk_widget_class_bind_template_child(widget, RvEditList, last);
    gtk_widget_class_bind_template_child(widget, RvEditList, object_form);
    gtk_widget_class_bind_template_child(widget, RvEditList, stroke_form);
    gtk_widget_class_bind_template_callback(widget, select_edit);
    gtk_widget_class_bind_template_callback(widget, rename_edit);
    gtk_widget_class_bind_template_callback(widget, show_or_hide);
    gtk_widget_class_bind_template_callback(widget, limit_frames);
    gtk_widget_class_bind_template_callback(widget, import_matte);
    gtk_widget_class_install_action(widget, "edits.delete", NULL, delete_edit);
    gtk_widget_class_add_binding_action(widget, GDK_KEY_Delete, 0, "edits.delete", NULL);
}

static void rv_edit_list_init(RvEditList *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    rv_list_show_texts(self->edits, "factory", TRUE);
}
