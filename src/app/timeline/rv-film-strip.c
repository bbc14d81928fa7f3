#include "rv-film-strip.h"

#include "rv-paint.h"
#include "rv-shot-stereo.h"

enum { MARKS = 6, BAR = 4 };

struct _RvFilmStrip {
    GtkDrawingArea parent;
    RvPreview *preview;
    RvFilmScan *scan;
    RvKey scanned; /* What the scan was started for. */
    RvPreparer *preparer;
};

G_DEFINE_FINAL_TYPE(RvFilmStrip, rv_film_strip, GTK_TYPE_DRAWING_AREA)

static const RvSource *source_of(RvFilmStrip *self)
{
    return rv_document_get_source(rv_preview_get_document(self->preview));
}

/* Adds the frames from @first to @last to the path, as a band of the strip. */
static void trace_frames(RvFilmStrip *self, cairo_t *cairo, int first, int last, double top, double height)
{
    const double each = (double)gtk_widget_get_width(GTK_WIDGET(self)) / source_of(self)->extent.frames;
    if (last >= first)
        cairo_rectangle(cairo, floor(first * each), top,
                        MAX(ceil((last + 1) * each) - floor(first * each), 1), height);
}

static void draw_thumbnails(RvFilmStrip *self, cairo_t *cairo, int width, int height)
{
    const int each = MAX(height * source_of(self)->extent.width / source_of(self)->extent.height, 8);
    rv_paint_use_ink(cairo, self, 0.12);
    cairo_rectangle(cairo, 0, MARKS, width, height);
    cairo_fill(cairo);
    for (int x = 0; x < width; x += each) {
        g_autoptr(RvPicture) thumbnail = rv_film_scan_ref_thumbnail(
            self->scan, MIN((x + each / 2) * RV_SCAN_THUMBNAILS / width, RV_SCAN_THUMBNAILS - 1));
        if (thumbnail)
            rv_paint_picture(cairo, thumbnail, x, MARKS, each, height, CAIRO_FILTER_BILINEAR);
    }
}

static void draw_cuts(RvFilmStrip *self, cairo_t *cairo, int width, int height)
{
    const char *own_stereo = rv_settings_text(
        rv_document_get_settings(rv_preview_get_document(self->preview)), rv_parameters()->stereo.shots);
    g_autoptr(GArray) shots = rv_shot_stereo_parse(own_stereo, NULL);
    for (guint i = 0; i < shots->len; i++)
        trace_frames(self, cairo, g_array_index(shots, RvShotStereo, i).first,
                     g_array_index(shots, RvShotStereo, i).last, 1, MARKS - 2);
    cairo_set_source_rgb(cairo, 0.21, 0.52, 0.89);
    cairo_fill(cairo);
    g_autoptr(GArray) fades = rv_film_scan_copy_fades(self->scan);
    for (guint i = 0; i < fades->len; i++)
        trace_frames(self, cairo, g_array_index(fades, int, i), g_array_index(fades, int, i), MARKS - 2, 2);
    g_autoptr(GArray) cuts = rv_film_scan_copy_cuts(self->scan);
    for (guint i = 1; i + 1 < cuts->len; i++)
        cairo_rectangle(
            cairo, floor((double)g_array_index(cuts, int, i) * width / source_of(self)->extent.frames) - 1, 0,
            2, height);
    cairo_set_source_rgb(cairo, 0.96, 0.62, 0);
    cairo_fill(cairo);
}

static void draw(GtkDrawingArea *area, cairo_t *cairo, int width, int height, gpointer unused G_GNUC_UNUSED)
{
    RvFilmStrip *self = RV_FILM_STRIP(area);
    if (!self->scan)
        return;
    RvDocument *document = rv_preview_get_document(self->preview);
    const int frames = source_of(self)->extent.frames, pictures = height - MARKS - BAR - 1;
    draw_thumbnails(self, cairo, width, pictures);
    int first, last;
    rv_document_get_range(document, &first, &last);
    trace_frames(self, cairo, 0, first - 1, MARKS, pictures);
    trace_frames(self, cairo, last + 1, frames - 1, MARKS, pictures);
    cairo_set_source_rgba(cairo, 0, 0, 0, 0.7);
    cairo_fill(cairo);
    draw_cuts(self, cairo, width, MARKS + pictures);

    g_autoptr(GBytes) blocks = rv_preparer_copy_blocks(self->preparer, source_of(self));
    const guint8 *is_ready = g_bytes_get_data(blocks, NULL);
    for (int block = 0; block < (int)g_bytes_get_size(blocks); block++)
        if (is_ready[block])
            trace_frames(self, cairo, block * RV_BLOCK_FRAMES, (block + 1) * RV_BLOCK_FRAMES - 1,
                         height - BAR, BAR);
    cairo_set_source_rgb(cairo, 0.18, 0.76, 0.49);
    cairo_fill(cairo);
    cairo_move_to(cairo, (rv_document_get_frame(document) + 0.5) * width / frames, 0);
    cairo_rel_line_to(cairo, 0, height);
    rv_paint_mark(cairo, (const guint8[]){255, 255, 255});
}

static void seek(RvFilmStrip *self, double x G_GNUC_UNUSED, double y G_GNUC_UNUSED, GtkGestureDrag *gesture)
{
    gtk_gesture_get_point(GTK_GESTURE(gesture),
                          gtk_gesture_single_get_current_sequence(GTK_GESTURE_SINGLE(gesture)), &x, &y);
    rv_document_set_frame(rv_preview_get_document(self->preview),
                          (int)(x * source_of(self)->extent.frames / gtk_widget_get_width(GTK_WIDGET(self))));
}

static void follow_plan(RvFilmStrip *self)
{
    const RvPlan *plan = rv_preview_get_plan(self->preview);
    RvKey scanned = plan->source->key;
    rv_key_add_number(&scanned,
                      (guint64)(100 * rv_settings_number(plan->settings, rv_parameters()->shots.cut)));
    if (scanned != self->scanned) {
        g_clear_pointer(&self->scan, rv_film_scan_stop);
        self->scan =
            plan->source->extent.frames > 1 ? rv_film_scan_start(plan->source, plan->settings, self) : NULL;
        self->scanned = scanned;
    }

    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void give_way(RvFilmStrip *self, const RvStage *running)
{
    if (self->scan)
        rv_film_scan_set_paused(self->scan, running || rv_preview_is_live(self->preview));
}

void rv_film_strip_bind(RvFilmStrip *self, RvPreview *preview, RvIdleWork *idle_work)
{
    self->preview = preview;
    self->preparer = rv_idle_work_get_preparer(idle_work);
    rv_follow(preview, "planned", follow_plan, self);
    rv_follow(idle_work, "prepared", gtk_widget_queue_draw, self);
    rv_follow(preview, "working", give_way, self);
}

RvFilmScan *rv_film_strip_get_scan(RvFilmStrip *self)
{
    return self->scan;
}

static void finalize(GObject *object)
{
    g_clear_pointer(&RV_FILM_STRIP(object)->scan, rv_film_scan_stop);

    G_OBJECT_CLASS(rv_film_strip_parent_class)->finalize(object);
}

static void rv_film_strip_class_init(RvFilmStripClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void rv_film_strip_init(RvFilmStrip *self)
{

    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    GtkGesture *drag = gtk_gesture_drag_new();
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(seek), self);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(seek), self);
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(drag));
}
