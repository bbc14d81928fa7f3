#include "rv-script-lane.h"

#include "rv-grade-edits.h"
#include "rv-paint.h"
#include "rv-script-plot.h"
#include "rv-time-axis.h"

enum { KEY_ROW = 7 };

struct _RvScriptLane {
    GtkDrawingArea parent;
    RvDocument *document;
    RvMeasuredScript *script;
    RvTimeAxis axis;
    int dragged_key; /* Its frame, or RV_EVERY_FRAME. */
    gboolean has_moved;
};

G_DEFINE_FINAL_TYPE(RvScriptLane, rv_script_lane, GTK_TYPE_DRAWING_AREA)

static RvHandGrades *read_shown_grades(RvScriptLane *self)
{
    return rv_hand_grades_new(rv_document_get_settings(self->document), rv_time_axis_frame(self->axis, 0),
                              rv_time_axis_frame(self->axis, gtk_widget_get_width(GTK_WIDGET(self))));
}

static void draw(GtkDrawingArea *area, cairo_t *cairo, int width, int height, gpointer unused G_GNUC_UNUSED)
{
    RvScriptLane *self = RV_SCRIPT_LANE(area);
    g_autoptr(RvHandGrades) grades = read_shown_grades(self);
    const RvScriptPlot plot = {.frames = rv_measured_script_get_parallaxes(self->script),
                               .first = gtk_adjustment_get_value(self->axis.view),
                               .span = gtk_adjustment_get_page_size(self->axis.view),
                               .limits = grades->limits,
                               .width = width,
                               .height = height};
    rv_paint_use_ink(cairo, self, 0.45);
    rv_script_plot_draw(&plot, cairo);
    const double x = rv_time_axis_x(self->axis, rv_document_get_frame(self->document) + 0.5);
    cairo_rectangle(cairo, floor(CLAMP(x, -1, width)), 0, 1, height);
    cairo_fill(cairo);
    for (guint i = 0; i < grades->keys->len; i++)
        if (g_array_index(grades->keys, RvShotKey, i).frame != RV_EVERY_FRAME)
            rv_time_axis_draw_key(self->axis, cairo, g_array_index(grades->keys, RvShotKey, i).frame,
                                  KEY_ROW);
}

static int find_key(RvScriptLane *self, double x)
{
    g_autoptr(RvHandGrades) grades = read_shown_grades(self);
    for (guint i = 0; i < grades->keys->len; i++) {
        const int frame = g_array_index(grades->keys, RvShotKey, i).frame;
        if (frame != RV_EVERY_FRAME && rv_time_axis_is_near(self->axis, x, frame + 0.5))
            return frame;
    }
    return RV_EVERY_FRAME;
}

static void drag(gpointer lane, double x, double y, gboolean begins)
{
    RvScriptLane *self = lane;
    const int frame = rv_time_axis_frame(self->axis, x);
    if (begins) {
        self->dragged_key = y < 2.5 * KEY_ROW ? find_key(self, x) : RV_EVERY_FRAME;
        self->has_moved = FALSE;
    } else if (self->dragged_key != RV_EVERY_FRAME) {
        RvSettings *settings = rv_settings_copy(rv_document_get_settings(self->document));
        self->dragged_key = rv_move_grade_key(settings, self->dragged_key, frame);
        rv_document_drag_settings(self->document, rv_parameters()->stereo.shots, settings, self->has_moved);
        self->has_moved = TRUE;
    }
    rv_document_set_frame(self->document, self->dragged_key == RV_EVERY_FRAME ? frame : self->dragged_key);
}

void rv_script_lane_bind(RvScriptLane *self, RvPreview *preview, GtkAdjustment *view)
{
    self->document = rv_preview_get_document(preview);
    self->script = rv_preview_get_script(preview);
    self->axis = rv_time_axis_new(view, self);
    rv_follow(self->script, "changed", gtk_widget_queue_draw, self);
    rv_follow(self->document, "changed", gtk_widget_queue_draw, self);
}

static void rv_script_lane_class_init(RvScriptLaneClass *class G_GNUC_UNUSED)
{
}

static void rv_script_lane_init(RvScriptLane *self)
{
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    rv_lane_follow_drags(self, drag);
}
