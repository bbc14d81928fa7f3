#include "rv-filmstrip.h"

#include "rv-paint.h"
#include "rv-time-axis.h"

enum { MARKS = 8, BAR = 4, HANDLE = 5 };

struct _RvFilmstrip {
    GtkDrawingArea parent;
    RvDocument *document;
    RvMeasuredScript *script;
    RvPreparer *preparer;
    RvThumbnails *thumbnails;
    RvTimeAxis axis;
    /* While a cut is dragged: the settings and its frame when that began, and where it may go. */
    RvSettings *before_drag;
    int dragged_cut;
    RvSpan room;
    gboolean has_moved;
};

G_DEFINE_FINAL_TYPE(RvFilmstrip, rv_filmstrip, GTK_TYPE_DRAWING_AREA)

/* Tiles lie at fixed places in the video, so that scrolling needs few new ones. */
static void draw_thumbnails(RvFilmstrip *self, cairo_t *cairo, int width, int height)
{
    const RvExtent extent = rv_document_get_source(self->document)->extent;
    const int each = MAX(height * extent.width / extent.height, 24);
    const double start = rv_time_axis_x(self->axis, 0);
    rv_paint_use_ink(cairo, self, 0.12);
    cairo_rectangle(cairo, 0, MARKS, width, height);
    cairo_fill(cairo);
    for (int x = (int)fmod(start, each); x < width; x += each) {
        const double middle = start + (round((x - start) / each) + 0.5) * each;
        const RvPicture *thumbnail =
            rv_thumbnails_get(self->thumbnails, rv_time_axis_frame(self->axis, middle));
        if (thumbnail)
            rv_paint_picture(cairo, thumbnail, x, MARKS, each, height, CAIRO_FILTER_BILINEAR);
    }
}

static void draw_own_grades(RvFilmstrip *self, cairo_t *cairo, RvSpan shown)
{
    g_autoptr(RvHandGrades) grades =
        rv_hand_grades_new(rv_document_get_settings(self->document), shown.first, shown.last);
    for (guint i = 0; i < grades->keys->len; i++) {
        const RvShotKey *key = &g_array_index(grades->keys, RvShotKey, i);
        rv_time_axis_trace(self->axis, cairo, key->first, key->last, 1, MARKS - 4);
    }
    cairo_set_source_rgb(cairo, 0.21, 0.52, 0.89);
    cairo_fill(cairo);
}

static void draw_cuts(RvFilmstrip *self, cairo_t *cairo, RvSpan shown, int height)
{
    for (int frame = shown.first; frame <= shown.last; frame++)
        if (rv_measured_script_get_marks(self->script, frame) & (RV_FRAME_FADES | RV_FRAME_DISSOLVES))
            rv_time_axis_trace(self->axis, cairo, frame, frame, MARKS - 3, 3);
    cairo_set_source_rgb(cairo, 0.96, 0.62, 0);
    cairo_fill(cairo);
    const GArray *shots = rv_measured_script_get_shots(self->script);
    for (guint i = 0; i < shots->len; i++) {
        const int cut = g_array_index(shots, RvSpan, i).last + 1;
        if (cut < shown.first || cut > shown.last)
            continue;
        const double x = floor(rv_time_axis_x(self->axis, cut));
        cairo_rectangle(cairo, x - 1, 0, 2, height);
        cairo_move_to(cairo, x - HANDLE, 0);
        cairo_line_to(cairo, x + HANDLE, 0);
        cairo_line_to(cairo, x, MARKS);
    }
    cairo_fill(cairo);
}

static void draw_prepared(RvFilmstrip *self, cairo_t *cairo, int top)
{
    g_autoptr(GBytes) blocks =
        rv_preparer_copy_blocks(self->preparer, rv_document_get_source(self->document));
    const guint8 *is_ready = g_bytes_get_data(blocks, NULL);
    for (int block = 0; block < (int)g_bytes_get_size(blocks); block++)
        if (is_ready[block])
            rv_time_axis_trace(self->axis, cairo, block * RV_BLOCK_FRAMES, (block + 1) * RV_BLOCK_FRAMES - 1,
                               top, BAR);
    cairo_set_source_rgb(cairo, 0.18, 0.76, 0.49);
    cairo_fill(cairo);
}

static void draw(GtkDrawingArea *area, cairo_t *cairo, int width, int height, gpointer unused G_GNUC_UNUSED)
{
    RvFilmstrip *self = RV_FILMSTRIP(area);
    const RvSpan shown = {rv_time_axis_frame(self->axis, 0), rv_time_axis_frame(self->axis, width)};
    const int pictures = height - MARKS - BAR - 1;
    draw_thumbnails(self, cairo, width, pictures);
    int first, last;
    rv_document_get_range(self->document, &first, &last);
    rv_time_axis_trace(self->axis, cairo, 0, first - 1, MARKS, pictures);
    rv_time_axis_trace(self->axis, cairo, last + 1, shown.last, MARKS, pictures);
    cairo_set_source_rgba(cairo, 0, 0, 0, 0.7);
    cairo_fill(cairo);
    draw_own_grades(self, cairo, shown);
    draw_cuts(self, cairo, shown, MARKS + pictures);
    draw_prepared(self, cairo, height - BAR);
    const double x = rv_time_axis_x(self->axis, rv_document_get_frame(self->document) + 0.5);
    cairo_move_to(cairo, CLAMP(x, -HANDLE, width + HANDLE), 0);
    cairo_rel_line_to(cairo, 0, height);
    rv_paint_mark(cairo, (const guint8[]){255, 255, 255});
}

static void grab_cut(RvFilmstrip *self, double x)
{
    const GArray *shots = rv_measured_script_get_shots(self->script);
    for (guint i = 1; i < shots->len && !self->before_drag; i++) {
        const RvSpan *shot = &g_array_index(shots, RvSpan, i);
        if (!rv_time_axis_is_near(self->axis, x, shot->first))
            continue;
        self->before_drag = rv_settings_copy(rv_document_get_settings(self->document));
        self->dragged_cut = shot->first;
        self->room = (RvSpan){shot[-1].first + 1, shot->last};
        self->has_moved = FALSE;
    }
}

static void drag(gpointer lane, double x, double y, gboolean begins)
{
    RvFilmstrip *self = lane;
    if (begins)
        g_clear_pointer(&self->before_drag, rv_settings_free);
    if (begins && y < MARKS + HANDLE)
        grab_cut(self, x);
    if (!self->before_drag || begins) {
        rv_document_set_frame(self->document,
                              self->before_drag ? self->dragged_cut : rv_time_axis_frame(self->axis, x));
        return;
    }
    const int frame = CLAMP(rv_time_axis_frame(self->axis, x), self->room.first, self->room.last);
    RvSettings *settings = rv_settings_copy(self->before_drag);
    rv_measured_script_move_cut(self->script, settings, self->dragged_cut, frame);
    rv_document_set_frame(self->document, frame);
    rv_document_drag_settings(self->document, rv_parameters()->shots.cuts, settings, self->has_moved);
    self->has_moved = TRUE;
}

void rv_filmstrip_bind(RvFilmstrip *self, RvPreview *preview, RvIdleWork *idle_work, RvThumbnails *thumbnails,
                       GtkAdjustment *view)
{
    self->document = rv_preview_get_document(preview);
    self->script = rv_preview_get_script(preview);
    self->preparer = rv_idle_work_get_preparer(idle_work);
    self->thumbnails = thumbnails;
    self->axis = rv_time_axis_new(view, self);
    rv_follow(self->document, "changed", gtk_widget_queue_draw, self);
    rv_follow(self->script, "changed", gtk_widget_queue_draw, self);
    rv_follow(idle_work, "prepared", gtk_widget_queue_draw, self);
    rv_follow(thumbnails, "ready", gtk_widget_queue_draw, self);
}

static void finalize(GObject *object)
{
    g_clear_pointer(&RV_FILMSTRIP(object)->before_drag, rv_settings_free);
    G_OBJECT_CLASS(rv_filmstrip_parent_class)->finalize(object);
}

static void rv_filmstrip_class_init(RvFilmstripClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void rv_filmstrip_init(RvFilmstrip *self)
{
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    rv_lane_follow_drags(self, drag);
}
