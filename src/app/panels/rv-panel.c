#include "rv-panel.h"

#include "rv-parameter-row.h"

/* Below this the words could not be read, and the drawing scrolls instead. */
static const float least_scale = 0.75f;

static RvPanel *panel_on_screen(GtkWidget *widget)
{
    RvPanel *panel = g_object_get_data(G_OBJECT(widget), "panel");
    return (panel->is_printed || gtk_widget_get_mapped(widget)) && rv_preview_get_plan(panel->preview) ? panel
                                                                                                       : NULL;
}

void rv_panel_refresh(RvPanel *panel)
{
    if (panel->kind->update)
        panel->kind->update(panel);
    gtk_widget_queue_draw(panel->plot);
}

static void refresh(GtkWidget *widget)
{
    RvPanel *panel = panel_on_screen(widget);
    if (panel)
        rv_panel_refresh(panel);
}

static void receive(GtkWidget *widget, const RvDelivery *delivery)
{
    if (delivery->target.purpose == RV_FOR_KEEPING)
        refresh(widget);
}

static void plan(GtkWidget *widget)
{
    RvPanel *panel = panel_on_screen(widget);
    if (panel && panel->kind->plan)
        panel->kind->plan(panel);
}

static void drag_on_canvas(GtkWidget *widget, const RvDrag *drag)
{
    RvPanel *panel = panel_on_screen(widget);
    if (!panel || drag->tool != panel->kind->tool)
        return;
    panel->kind->drag_on_canvas(panel, drag);
    rv_canvas_redraw_marks(panel->canvas);
    rv_panel_refresh(panel);
}

static void mark_canvas(GtkWidget *widget, cairo_t *cairo)
{
    RvPanel *panel = panel_on_screen(widget);
    if (panel && panel->kind->mark_canvas)
        panel->kind->mark_canvas(panel, cairo);
}

void rv_panel_set_least_size(RvPanel *panel, int width, int height)
{
    panel->least_size = GRAPHENE_SIZE_INIT((float)width, (float)height);
    g_object_set(panel->plot, "content-width", (int)(least_scale * (float)width), "content-height",
                 (int)(least_scale * (float)height), NULL);
}

static float scale_of(const RvPanel *panel)
{
    const float fitting = rv_min((float)gtk_widget_get_width(panel->plot) / panel->least_size.width,
                                 (float)gtk_widget_get_height(panel->plot) / panel->least_size.height);
    return rv_clamp(fitting, least_scale, (float)rv_paint_text_scale(panel->plot));
}

graphene_rect_t rv_panel_get_room(const RvPanel *panel)
{
    return GRAPHENE_RECT_INIT(0, 0, (float)gtk_widget_get_width(panel->plot) / scale_of(panel),
                              (float)gtk_widget_get_height(panel->plot) / scale_of(panel));
}

GString *rv_panel_tabulate(RvPanel *panel)
{
    GString *csv = g_string_new(NULL);
    cairo_surface_t *nowhere = cairo_image_surface_create(CAIRO_FORMAT_A8, 1, 1);
    cairo_t *cairo = cairo_create(nowhere);
    rv_plot_record(cairo, csv);
    panel->kind->draw(panel, cairo, rv_panel_get_room(panel));
    cairo_destroy(cairo);
    cairo_surface_destroy(nowhere);
    return csv;
}

static void draw(GtkDrawingArea *area G_GNUC_UNUSED, cairo_t *cairo, int width G_GNUC_UNUSED,
                 int height G_GNUC_UNUSED, gpointer data)
{
    RvPanel *panel = data;
    cairo_scale(cairo, scale_of(panel), scale_of(panel));
    if (panel_on_screen(panel->widget))
        panel->kind->draw(panel, cairo, rv_panel_get_room(panel));
}

static void drag_on_plot(RvPanel *panel, GtkGestureDrag *gesture, RvDragPhase phase)
{
    double x, y, dx, dy;
    if (gtk_gesture_drag_get_start_point(gesture, &x, &y) && gtk_gesture_drag_get_offset(gesture, &dx, &dy))
        panel->kind->drag_on_plot(panel, phase, (x + dx) / scale_of(panel), (y + dy) / scale_of(panel));
    gtk_widget_queue_draw(panel->plot);
}

static void begin_drag(GtkGestureDrag *gesture, double x G_GNUC_UNUSED, double y G_GNUC_UNUSED,
                       RvPanel *panel)
{
    drag_on_plot(panel, gesture, RV_DRAG_BEGIN);
}

static void update_drag(GtkGestureDrag *gesture, double dx G_GNUC_UNUSED, double dy G_GNUC_UNUSED,
                        RvPanel *panel)
{
    drag_on_plot(panel, gesture, RV_DRAG_MOVE);
}

void rv_panel_say(RvPanel *panel, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    gtk_label_set_text(panel->words, text);
    gtk_widget_set_visible(GTK_WIDGET(panel->words), *text != '\0');
}

gpointer rv_panel_add(RvPanel *panel, gpointer widget, const char *name, const char *tip, const char *signal,
                      void (*changed)(RvPanel *panel))
{
    g_object_set(widget, "name", name, "tooltip-text", tip, NULL);
    if (!GTK_IS_BUTTON(widget) && !GTK_IS_CHECK_BUTTON(widget))
        rv_set_accessible_name(widget, tip);
    if (changed)
        g_signal_connect_swapped(widget, signal, G_CALLBACK(changed), panel);
    gtk_box_append(panel->controls, widget);
    return widget;
}

GtkWidget *rv_panel_add_button(RvPanel *panel, const char *name, const char *label, const char *tip,
                               void (*clicked)(RvPanel *panel))
{
    return rv_panel_add(panel, gtk_button_new_with_label(label), name, tip, "clicked", clicked);
}

void rv_panel_add_parameter(RvPanel *panel, RvSetting setting)
{
    gtk_box_append(panel->controls, rv_parameter_row_new(panel->document, setting));
}

static void free_panel(gpointer panel)
{
    g_free(((RvPanel *)panel)->state);
    g_free(panel);
}

RvPanel *rv_panel_new(const RvPanelKind *kind, RvViewer *viewer)
{
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(RV_UI("panels/panel"));
    RvPanel *panel = g_new(RvPanel, 1);
    *panel = (RvPanel){.kind = kind,
                       .state = g_malloc0(kind->state_size),
                       .viewer = viewer,
                       .preview = rv_viewer_get_preview(viewer),
                       .document = rv_viewer_get_document(viewer),
                       .canvas = rv_viewer_get_canvas(viewer),
                       .widget = GTK_WIDGET(g_object_ref(gtk_builder_get_object(builder, "panel"))),
                       .plot = GTK_WIDGET(gtk_builder_get_object(builder, "plot")),
                       .controls = GTK_BOX(gtk_builder_get_object(builder, "controls")),
                       .words = GTK_LABEL(gtk_builder_get_object(builder, "words"))};
    g_object_force_floating(G_OBJECT(panel->widget));
    g_object_set_data_full(G_OBJECT(panel->widget), "panel", panel, free_panel);
    rv_set_accessible_name(panel->plot, _(kind->title));
    rv_panel_set_least_size(panel, 300, 120);
    if (kind->draw)
        gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(panel->plot), draw, panel, NULL);
    if (kind->drag_on_plot) {
        GtkGesture *drag = gtk_gesture_drag_new();
        g_signal_connect(drag, "drag-begin", G_CALLBACK(begin_drag), panel);
        g_signal_connect(drag, "drag-update", G_CALLBACK(update_drag), panel);
        gtk_widget_add_controller(panel->plot, GTK_EVENT_CONTROLLER(drag));
    }
    if (kind->build)
        kind->build(panel);
    gtk_widget_set_visible(GTK_WIDGET(gtk_builder_get_object(builder, "plot_side")), kind->draw != NULL);
    gtk_widget_set_visible(GTK_WIDGET(gtk_builder_get_object(builder, "control_side")),
                           gtk_widget_get_last_child(GTK_WIDGET(panel->controls)) !=
                               GTK_WIDGET(panel->words));
    gtk_widget_set_hexpand(GTK_WIDGET(gtk_builder_get_object(builder, "control_side")), !kind->draw);
    rv_follow(panel->preview, "planning", plan, panel->widget);
    rv_follow(panel->preview, "planned", refresh, panel->widget);
    rv_follow(panel->preview, "delivered", receive, panel->widget);
    rv_follow(viewer, "shown", refresh, panel->widget);
    rv_follow(panel->canvas, "dragged", drag_on_canvas, panel->widget);
    rv_follow(panel->canvas, "draw-marks", mark_canvas, panel->widget);
    return panel;
}
