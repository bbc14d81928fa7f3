#include "rv-brush-bar.h"

#include "rv-paint.h"
#include "rv-stroke-choices.h"
#include "rv-widgets.h"

struct _RvBrushBar {
    GtkBox parent;
    GtkDropDown *tools, *cues, *confinement;
    GtkLabel *amount_label;
    GtkAdjustment *amount, *radius, *spread, *softness;
    GtkWidget *spread_box, *softness_box;
    RvPreview *preview;
    RvCanvas *canvas;
    RvEditor *editor;
    RvConfinement confined, matte;
    gboolean is_listing;
    RvTool tool;
    double amounts[RV_N_TOOLS];
    double softnesses[2]; /* Of the brushes, and of the pushes. */
    GArray *points;       /* Of the stroke being drawn. */
};

G_DEFINE_FINAL_TYPE(RvBrushBar, rv_brush_bar, GTK_TYPE_BOX)

static gboolean is_active(RvBrushBar *self)
{
    return gtk_widget_get_visible(GTK_WIDGET(self));
}

static RvConfinement *confinement_of(RvBrushBar *self)
{
    return rv_tool_paints_matte(self->tool) ? &self->matte : &self->confined;
}

static void list_objects(RvBrushBar *self)
{
    const GArray *objects = rv_editor_get_objects(self->editor);
    const RvObject *selected = rv_editor_get_object(self->editor);
    if (!rv_objects_find(objects, self->confined.object))
        self->confined = (RvConfinement){0};
    self->matte =
        rv_choose_matte(self->editor, selected && !is_active(self) ? selected->id : self->matte.object);
    self->is_listing = TRUE;
    rv_show_confinement(self->confinement, self->editor, self->tool, *confinement_of(self));
    self->is_listing = FALSE;
    gtk_widget_set_visible(GTK_WIDGET(self->confinement), objects->len > 0);
}

static void update_controls(RvBrushBar *self)
{
    if (!self->preview)
        return;
    const gboolean painted_matte = rv_tool_paints_matte(self->tool);
    self->amounts[self->tool] = gtk_adjustment_get_value(self->amount);
    self->softnesses[rv_tool_pushes(self->tool)] = gtk_adjustment_get_value(self->softness);
    self->tool = gtk_drop_down_get_selected(self->tools);
    gtk_adjustment_set_value(self->amount, self->amounts[self->tool]);
    gtk_adjustment_set_value(self->softness, self->softnesses[rv_tool_pushes(self->tool)]);
    gtk_label_set_text(self->amount_label, rv_tool_sets_nearness(self->tool) ? _("Nearness") : _("Amount"));
    gtk_widget_set_visible(GTK_WIDGET(self->cues), rv_tool_weighs_cue(self->tool));
    gtk_widget_set_visible(self->spread_box, rv_tool_spreads(self->tool));
    gtk_widget_set_visible(self->softness_box, rv_tool_has_softness(self->tool));
    list_objects(self);
    /* What is painted on is what shows. */
    const RvLayerId before = painted_matte ? rv_layers()->matte : rv_layers()->depth;
    if (is_active(self) && painted_matte != rv_tool_paints_matte(self->tool) &&
        rv_layer_id_equal(rv_preview_get_layer(self->preview), before))
        rv_preview_set_layer(self->preview, painted_matte ? rv_layers()->depth : rv_layers()->matte);
}

static void follow_edits(RvBrushBar *self)
{
    rv_list_tools(self->tools, rv_editor_get_objects(self->editor)->len > 0);
    list_objects(self);
}

static void choose_confinement(RvBrushBar *self)
{
    if (self->editor && !self->is_listing)
        *confinement_of(self) = rv_chosen_confinement(self->confinement);
}

void rv_brush_bar_step_size(RvBrushBar *self, int direction)
{
    const double radius = gtk_adjustment_get_value(self->radius);
    gtk_adjustment_set_value(self->radius, round(100 * radius * pow(1.25, direction)) / 100);
}

/* A selected stroke has a form with the same controls as this bar, so only one of the two is shown. */
static void deselect_stroke(RvBrushBar *self)
{
    if (is_active(self) && rv_editor_get_stroke(self->editor))
        rv_editor_select(self->editor, -1);
}

static void finish_stroke(RvBrushBar *self)
{
    RvDocument *document = rv_preview_get_document(self->preview);
    const RvStroke stroke = {.tool = self->tool,
                             .cue = rv_chosen_cue(self->cues),
                             .amount = (float)gtk_adjustment_get_value(self->amount),
                             .radius = (float)gtk_adjustment_get_value(self->radius),
                             .spread = (float)gtk_adjustment_get_value(self->spread),
                             .softness = (float)gtk_adjustment_get_value(self->softness),
                             .confinement = *confinement_of(self),
                             .scope = RV_UNLIMITED,
                             .frame = rv_document_get_frame(document),
                             .points = self->points};
    rv_editor_add_stroke(self->editor, &stroke);
    deselect_stroke(self);
}

static void drag(RvBrushBar *self, const RvDrag *drag)
{
    if (drag->tool != RV_CANVAS_BRUSH)
        return;
    const RvPoint point = {drag->place.x, drag->place.y};
    if (drag->modifiers & GDK_CONTROL_MASK) {
        const RvLayer *depth = rv_preview_get_kept(self->preview, rv_layers()->depth);
        const float nearness = depth ? rv_layer_value_at(depth, 0, point.x, point.y) : NAN;
        if (rv_tool_sets_nearness(self->tool) && !isnan(nearness))
            gtk_adjustment_set_value(self->amount, nearness);
        g_array_set_size(self->points, 0);
        return;
    }
    const RvPoint *last =
        self->points->len ? &g_array_index(self->points, RvPoint, self->points->len - 1) : NULL;
    const graphene_size_t size = rv_canvas_get_picture_bounds(self->canvas).size;
    if (!last || hypotf((point.x - last->x) * size.width, (point.y - last->y) * size.height) >= 1.5f)
        g_array_append_val(self->points, point);
    if (drag->phase == RV_DRAG_END) {
        finish_stroke(self);
        g_array_set_size(self->points, 0);
    }
    rv_canvas_redraw_marks(self->canvas);
}

static void draw_marks(RvBrushBar *self, cairo_t *cairo)
{
    if (!is_active(self))
        return;
    const graphene_rect_t bounds = rv_canvas_get_picture_bounds(self->canvas);
    const double radius =
        gtk_adjustment_get_value(self->radius) / 100 * sqrtf(bounds.size.width * bounds.size.height);
    for (guint i = 0; i < self->points->len; i++) {
        const RvPoint point = g_array_index(self->points, RvPoint, i);
        cairo_line_to(cairo, bounds.origin.x + point.x * bounds.size.width,
                      bounds.origin.y + point.y * bounds.size.height);
    }
    cairo_set_line_width(cairo, 2 * radius);
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    rv_paint_use_colour(cairo, rv_mark_colour, 0.4);
    cairo_stroke(cairo);
    graphene_point_t place;
    if (rv_canvas_get_pointer(self->canvas, &place)) {
        cairo_arc(cairo, bounds.origin.x + place.x * bounds.size.width,
                  bounds.origin.y + place.y * bounds.size.height, radius, 0, 2 * G_PI);
        rv_paint_mark(cairo, rv_mark_colour);
    }
}

static void follow_pointer(RvBrushBar *self)
{
    if (is_active(self))
        rv_canvas_redraw_marks(self->canvas);
}

static void clear_strokes(RvBrushBar *self)
{
    rv_document_set_text(rv_preview_get_document(self->preview), rv_parameters()->brush.strokes, "");
}

static void plan(RvBrushBar *self)
{
    if (!is_active(self))
        return;
    rv_show_cues(self->cues, self->editor, rv_chosen_cue(self->cues));
    rv_preview_want(self->preview, rv_layers()->depth);
}

void rv_brush_bar_bind(RvBrushBar *self, RvPreview *preview, RvCanvas *canvas, RvEditor *editor)
{
    self->preview = preview;
    self->editor = editor;
    rv_follow(editor, "changed", follow_edits, self);
    rv_follow(self->radius, "value-changed", follow_pointer, self);
    self->canvas = canvas;
    rv_follow(preview, "planning", plan, self);
    g_signal_connect(self, "notify::visible", G_CALLBACK(deselect_stroke), NULL);
    rv_show_cues(self->cues, editor, NULL);

    rv_follow(canvas, "dragged", drag, self);
    rv_follow(canvas, "pointed", follow_pointer, self);
    rv_follow(canvas, "draw-marks", draw_marks, self);
    update_controls(self);
}

static void finalize(GObject *object)
{
    g_array_unref(RV_BRUSH_BAR(object)->points);

    G_OBJECT_CLASS(rv_brush_bar_parent_class)->finalize(object);
}

static void rv_brush_bar_class_init(RvBrushBarClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_set_template_from_resource(widget, RV_UI("edits/brush-bar"));
    gtk_widget_class_bind_template_child(widget, RvBrushBar, tools);
    gtk_widget_class_bind_template_child(widget, RvBrushBar, cues);
    gtk_widget_class_bind_template_child(widget, RvBrushBar, amount_label);
    gtk_widget_class_bind_template_child(widget, RvBrushBar, amount);
    gtk_widget_class_bind_template_child(widget, RvBrushBar, radius);
    gtk_widget_class_bind_template_child(widget, RvBrushBar, confinement);
    gtk_widget_class_bind_template_child(widget, RvBrushBar, spread);
    gtk_widget_class_bind_template_child(widget, RvBrushBar, softness);
    gtk_widget_class_bind_template_child(widget, RvBrushBar, spread_box);
    gtk_widget_class_bind_template_child(widget, RvBrushBar, softness_box);
    gtk_widget_class_bind_template_callback(widget, choose_confinement);
    gtk_widget_class_bind_template_callback(widget, update_controls);
    gtk_widget_class_bind_template_callback(widget, clear_strokes);
}

static void rv_brush_bar_init(RvBrushBar *self)
{
    static const double default_amounts[RV_N_TOOLS] = {0.8, 0.1, 0.1, 1, 1, 1, 0.8, 1, 1, 1, 1};
    memcpy(self->amounts, default_amounts, sizeof default_amounts);
    self->softnesses[TRUE] = 1;
    self->points = g_array_new(FALSE, FALSE, sizeof(RvPoint));
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_adjustment_set_value(self->amount, self->amounts[self->tool]);
    rv_list_tools(self->tools, FALSE);
    gpointer lists[] = {self->tools, self->cues, self->confinement};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++) {
        rv_drop_down_let_shrink(lists[i]);
        gtk_widget_set_hexpand(lists[i], TRUE);
    }
}
