#include "rv-track-lane.h"

#include "rv-paint.h"
#include "rv-time-axis.h"

enum { BAR_HEIGHT = 5, MARK_RADIUS = 4 };

static const guint8 state_colours[][3] = {[RV_TRACKED] = {98, 160, 234},
                                          [RV_TRACKED_UNSURELY] = {224, 27, 36},
                                          [RV_OUT_OF_SIGHT] = {154, 153, 150}};
static const guint8 prompt_colour[] = {80, 230, 130};

struct _RvTrackLane {
    GtkDrawingArea parent;
    RvPreview *preview;
    RvEditor *editor;
    RvTimeAxis axis;
    int dragged_object, dragged_key; /* An id or 0, and the key's frame. */
};

G_DEFINE_FINAL_TYPE(RvTrackLane, rv_track_lane, GTK_TYPE_DRAWING_AREA)

static int count_frames(RvTrackLane *self)
{
    return rv_document_get_source(rv_editor_get_document(self->editor))->extent.frames;
}

static gboolean is_shown(RvTrackLane *self, const RvObject *object)
{
    const RvObject *selected = rv_editor_get_object(self->editor);
    return selected ? selected == object : !object->scope.is_hidden;
}

/* For each frame, the state of the shown objects that most needs a look. */
static guint8 *merge_states(RvTrackLane *self)
{
    const GArray *objects = rv_editor_get_objects(self->editor);
    guint8 *merged = g_malloc0(count_frames(self));
    for (guint i = 0; i < objects->len; i++) {
        const RvObject *object = &g_array_index(objects, RvObject, i);
        g_autoptr(GBytes) bytes =
            is_shown(self, object)
                ? rv_tracking_copy_states(rv_preview_get_tracking(self->preview), object->id)
                : NULL;
        const guint8 *states = bytes ? g_bytes_get_region(bytes, 1, 0, count_frames(self)) : NULL;
        for (int frame = object->scope.first;
             states && frame <= MIN(object->scope.last, count_frames(self) - 1); frame++)
            if (merged[frame] == RV_NOT_TRACKED || states[frame] == RV_TRACKED_UNSURELY)
                merged[frame] = states[frame];
    }
    return merged;
}

static void draw_state(RvTrackLane *self, cairo_t *cairo, const guint8 *states, RvFrameState state,
                       double top)
{
    for (int first = 0, end; first < count_frames(self); first = end) {
        for (end = first + 1; end < count_frames(self) && states[end] == states[first];)
            end++;
        if (states[first] == state)
            rv_time_axis_trace(self->axis, cairo, first, end - 1, top, BAR_HEIGHT);
    }
    rv_paint_use_colour(cairo, state_colours[state], 1);
    cairo_fill(cairo);
}

static void draw_marks(RvTrackLane *self, cairo_t *cairo, const RvObject *object, double middle)
{
    const GArray *keys = rv_editor_get_keys(self->editor);
    for (const RvShapeKey *key = rv_shape_keys_find(keys, object->id, RV_EVERY_FRAME, 1); key;
         key = rv_shape_keys_find(keys, object->id, key->frame, 1))
        rv_time_axis_draw_key(self->axis, cairo, key->frame, middle);
    for (guint i = 0; i < object->prompts->len; i++) {
        const double x = rv_time_axis_x(self->axis, g_array_index(object->prompts, RvPrompt, i).frame + 0.5);
        if (x < -MARK_RADIUS || x > gtk_widget_get_width(GTK_WIDGET(self)) + MARK_RADIUS)
            continue;
        cairo_arc(cairo, x, middle, MARK_RADIUS - 0.5, 0, 2 * G_PI);
        rv_paint_use_colour(cairo, prompt_colour, 1);
        cairo_fill_preserve(cairo);
        rv_paint_use_ink(cairo, self, 0.9);
        cairo_set_line_width(cairo, 1);
        cairo_stroke(cairo);
    }
}

static void draw(GtkDrawingArea *area, cairo_t *cairo, int width, int height, gpointer unused G_GNUC_UNUSED)
{
    RvTrackLane *self = RV_TRACK_LANE(area);
    const int top = (height - BAR_HEIGHT) / 2;
    rv_paint_use_ink(cairo, self, 0.1);
    cairo_rectangle(cairo, 0, top, width, BAR_HEIGHT);
    cairo_fill(cairo);
    g_autofree guint8 *states = merge_states(self);
    draw_state(self, cairo, states, RV_TRACKED, top);
    draw_state(self, cairo, states, RV_OUT_OF_SIGHT, top);
    draw_state(self, cairo, states, RV_TRACKED_UNSURELY, top);
    const GArray *objects = rv_editor_get_objects(self->editor);
    for (guint i = 0; i < objects->len; i++)
        if (is_shown(self, &g_array_index(objects, RvObject, i)))
            draw_marks(self, cairo, &g_array_index(objects, RvObject, i), height / 2.0);
}

gboolean rv_track_lane_seek_unsure(RvTrackLane *self)
{
    RvDocument *document = rv_editor_get_document(self->editor);
    g_autofree guint8 *states = merge_states(self);
    for (int ahead = 1; ahead <= count_frames(self); ahead++) {
        const int frame = (rv_document_get_frame(document) + ahead) % count_frames(self);
        if (states[frame] == RV_TRACKED_UNSURELY &&
            (frame == 0 || states[frame - 1] != RV_TRACKED_UNSURELY)) {
            rv_document_set_frame(document, frame);
            return TRUE;
        }
    }
    return FALSE;
}

static void grab_key(RvTrackLane *self, double x)
{
    const GArray *keys = rv_editor_get_keys(self->editor);
    self->dragged_object = 0;
    for (guint i = 0; i < keys->len; i++) {
        const RvShapeKey *key = &g_array_index(keys, RvShapeKey, i);
        const RvObject *object = rv_objects_find(rv_editor_get_objects(self->editor), key->object);
        if (object && is_shown(self, object) && key->frame != RV_EVERY_FRAME &&
            rv_time_axis_is_near(self->axis, x, key->frame + 0.5)) {
            self->dragged_object = key->object;
            self->dragged_key = key->frame;
        }
    }
}

static void drag(gpointer lane, double x, double y G_GNUC_UNUSED, gboolean begins)
{
    RvTrackLane *self = lane;
    const int frame = rv_time_axis_frame(self->axis, x);
    if (begins)
        grab_key(self, x);
    else if (self->dragged_object)
        self->dragged_key = rv_editor_move_key(self->editor, self->dragged_object, self->dragged_key, frame);
    rv_document_set_frame(rv_editor_get_document(self->editor),
                          self->dragged_object ? self->dragged_key : frame);
}

static void update(RvTrackLane *self)
{
    gtk_widget_set_visible(GTK_WIDGET(self), rv_editor_get_objects(self->editor)->len > 0);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

void rv_track_lane_bind(RvTrackLane *self, RvPreview *preview, RvEditor *editor, GtkAdjustment *view)
{
    self->axis = rv_time_axis_new(view, self);
    self->preview = preview;
    self->editor = editor;
    rv_follow(preview, "tracked", update, self);
    rv_follow(editor, "changed", update, self);
    update(self);
}

static void rv_track_lane_class_init(RvTrackLaneClass *class G_GNUC_UNUSED)
{
}

static void rv_track_lane_init(RvTrackLane *self)
{
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    rv_lane_follow_drags(self, drag);
}
