#include "rv-object-bar.h"

#include "rv-handles.h"
#include "rv-paint.h"
#include "rv-signals.h"
#include "rv-widgets.h"

/* In the widget's pixels. A shorter drag is a click. */
enum { SMALLEST_BOX = 6 };

struct _RvObjectBar {
    GtkBox parent;
    GtkToggleButton *new_mode, *add_mode, *remove_mode;
    GtkLabel *advice;
    GtkWidget *get_model, *forget;
    RvPreview *preview;
    RvCanvas *canvas;
    RvEditor *editor;
    gboolean is_dragging;
    RvPrompt box;
    gboolean had_object;
};

G_DEFINE_FINAL_TYPE(RvObjectBar, rv_object_bar, GTK_TYPE_BOX)

static const RvStep *encoding_step(RvObjectBar *self)
{
    return rv_preview_get_step(self->preview, rv_layers()->segments.stage);
}

/* NULL unless clicks can change the selection. */
static const RvObject *object_of(RvObjectBar *self)
{
    const RvObject *object = rv_editor_get_object(self->editor);
    return object && !object->file ? object : NULL;
}

static char *advise(RvObjectBar *self)
{
    const RvStep *encoding = encoding_step(self);
    if (encoding->absence)
        return g_strdup(encoding->absence->message);
    if (!rv_cache_has(rv_preview_get_cache(self->preview), encoding->key) &&
        !rv_preview_is_settled(self->preview))
        return g_strdup(_("Looking at the picture…"));
    if (!object_of(self) || gtk_toggle_button_get_active(self->new_mode))
        return g_strdup(_("Click a thing, or draw a box around it."));
    g_autofree char *title = rv_object_title(object_of(self));
    return g_strdup_printf(gtk_toggle_button_get_active(self->add_mode)
                               ? _("Click what %s lacks. Ctrl subtracts, and Shift starts another.")
                               : _("Click what is no part of %s."),
                           title);
}

static void update(RvObjectBar *self)
{
    if (!self->preview || !rv_preview_get_plan(self->preview) || !gtk_widget_get_visible(GTK_WIDGET(self)))
        return;
    const gboolean has_object = object_of(self) != NULL, is_other = has_object != self->had_object;
    self->had_object = has_object;
    if (is_other)
        gtk_toggle_button_set_active(has_object ? self->add_mode : self->new_mode, TRUE);
    g_autofree char *advice = advise(self);
    gtk_label_set_text(self->advice, advice);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->advice), advice);
    gtk_widget_set_sensitive(GTK_WIDGET(self->add_mode), has_object);
    gtk_widget_set_sensitive(GTK_WIDGET(self->remove_mode), has_object);
    gtk_widget_set_sensitive(self->forget, rv_editor_can_forget_prompts(self->editor));
    gtk_widget_set_visible(self->get_model, encoding_step(self)->absence != NULL);
}

/* Not while the frames fly by: the network's run could not be cancelled. */
static void plan(RvObjectBar *self)
{
    if (gtk_widget_get_visible(GTK_WIDGET(self)) &&
        !rv_document_is_dragging(rv_editor_get_document(self->editor)))
        rv_preview_want(self->preview, rv_layers()->segments);
}

static void give_prompt(RvObjectBar *self, RvPrompt prompt, GdkModifierType modifiers)
{
    const gboolean takes_away =
        prompt.kind != RV_PROMPT_BOX &&
        ((modifiers & GDK_CONTROL_MASK) || gtk_toggle_button_get_active(self->remove_mode));
    if (!object_of(self) || (modifiers & GDK_SHIFT_MASK) ||
        (gtk_toggle_button_get_active(self->new_mode) && !takes_away)) {
        rv_editor_add_object(self->editor, prompt);
        gtk_toggle_button_set_active(self->add_mode, TRUE);
        return;
    }
    prompt.kind = takes_away ? RV_PROMPT_REMOVE : prompt.kind;
    rv_editor_add_prompt(self->editor, prompt);
}

static void drag(RvObjectBar *self, const RvDrag *drag)
{
    if (drag->tool != RV_CANVAS_OBJECTS || encoding_step(self)->absence)
        return;
    const graphene_point_t a = drag->start, b = drag->place;
    const int frame = rv_document_get_frame(rv_editor_get_document(self->editor));
    const RvPrompt box = (RvPrompt){RV_PROMPT_BOX,
                                    frame,
                                    {rv_clamp(rv_min(a.x, b.x), 0, 1), rv_clamp(rv_min(a.y, b.y), 0, 1)},
                                    {rv_clamp(rv_max(a.x, b.x), 0, 1), rv_clamp(rv_max(a.y, b.y), 0, 1)}};
    self->box = box;
    self->is_dragging = drag->phase != RV_DRAG_END;
    rv_canvas_redraw_marks(self->canvas);
    if (self->is_dragging)
        return;
    const graphene_size_t size = rv_canvas_get_picture_bounds(self->canvas).size;
    const float across = box.corner.x - box.point.x, down = box.corner.y - box.point.y;
    if (rv_min(across * size.width, down * size.height) >= SMALLEST_BOX && rv_min(across, down) > 1e-3f)
        give_prompt(self, box, drag->modifiers);
    else if (rv_min(a.x, a.y) >= 0 && rv_max(a.x, a.y) <= 1)
        give_prompt(self, (RvPrompt){RV_PROMPT_ADD, frame, {a.x, a.y}}, drag->modifiers);
}

static void draw_box(RvObjectBar *self, cairo_t *cairo)
{
    if (!self->is_dragging || !gtk_widget_get_visible(GTK_WIDGET(self)))
        return;
    const graphene_rect_t box =
        rv_canvas_get_bounds_of(self->canvas, (RvRegion){self->box.point.x, self->box.point.y,
                                                         self->box.corner.x, self->box.corner.y});
    cairo_rectangle(cairo, box.origin.x, box.origin.y, box.size.width, box.size.height);
    rv_paint_mark(cairo, rv_mark_colour);
}

static void forget_prompts(RvObjectBar *self)
{
    rv_editor_forget_prompts(self->editor);
}

void rv_object_bar_bind(RvObjectBar *self, RvViewer *viewer, RvEditor *editor)
{
    self->preview = rv_viewer_get_preview(viewer);
    self->canvas = rv_viewer_get_canvas(viewer);
    self->editor = editor;
    g_object_bind_property(rv_editor_get_document(editor), "is-video", self->forget, "visible",
                           G_BINDING_SYNC_CREATE);
    rv_follow(self->preview, "planning", plan, self);
    rv_follow(self->preview, "planned", update, self);
    rv_follow(self->preview, "delivered", update, self);
    rv_follow(editor, "changed", update, self);
    rv_follow(self->canvas, "dragged", drag, self);
    rv_follow(self->canvas, "draw-marks", draw_box, self);
}

static void rv_object_bar_class_init(RvObjectBarClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget, RV_UI("edits/object-bar"));
    gtk_widget_class_bind_template_child(widget, RvObjectBar, new_mode);
    gtk_widget_class_bind_template_child(widget, RvObjectBar, add_mode);
    gtk_widget_class_bind_template_child(widget, RvObjectBar, remove_mode);
    gtk_widget_class_bind_template_child(widget, RvObjectBar, advice);
    gtk_widget_class_bind_template_child(widget, RvObjectBar, get_model);
    gtk_widget_class_bind_template_child(widget, RvObjectBar, forget);
    gtk_widget_class_bind_template_callback(widget, update);
    gtk_widget_class_bind_template_callback(widget, forget_prompts);
}

static void rv_object_bar_init(RvObjectBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
