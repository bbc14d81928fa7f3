#include "rv-pane-marks.h"

#include "rv-legend.h"
#include "rv-paint.h"
#include "rv-planes.h"

/* The width of a pixel on screen from which its numbers fit. */
enum { READABLE = 52, LINE = 13, MARGIN = 5 };

static void write_tag(RvCanvas *canvas, cairo_t *cairo, const char *text, double x, double y, double align)
{
    double left, top, right, bottom;
    cairo_clip_extents(cairo, &left, &top, &right, &bottom);
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(canvas), text);
    int width;
    pango_layout_get_pixel_size(layout, &width, NULL);
    const double scale = CLAMP((right - left - 2 * MARGIN) / MAX(width, 1), 0.6, rv_paint_text_scale(canvas));
    cairo_save(cairo);
    cairo_translate(cairo, x, y);
    cairo_scale(cairo, scale, scale);
    cairo_set_source_rgba(cairo, 0, 0, 0, 0.6);
    cairo_rectangle(cairo, -align * width - 3, -1, width + 6, LINE + 4);
    cairo_fill(cairo);
    cairo_set_source_rgb(cairo, 1, 1, 1);
    cairo_move_to(cairo, -align * width, 0);
    pango_cairo_show_layout(cairo, layout);
    cairo_restore(cairo);
    cairo_new_path(cairo);
}

static void write_on_pixel(RvCanvas *canvas, cairo_t *cairo, const RvLayer *layer, int column, int row,
                           double x, double y)
{
    int channels = 1;
    if (layer->picture)
        channels = 3;
    else if (layer->kind == RV_KIND_VECTOR)
        channels = 2;
    float rgba[4] = {0};
    if (layer->picture)
        rv_picture_read_own(layer->picture, column, row, rgba);
    for (int c = 0; c < channels; c++) {
        const float value = layer->picture ? rgba[c] : rv_image_at(layer->image, c, column, row);
        g_autofree char *text = g_strdup_printf(rv_number_format(value), value);
        write_tag(canvas, cairo, text, x, y + (LINE + 4) * (c - channels / 2.0), 0.5);
    }
}

static void write_numbers(RvCanvas *canvas, cairo_t *cairo, const RvLayer *layer, graphene_rect_t visible)
{
    const graphene_rect_t bounds = rv_canvas_get_bounds_of(canvas, layer->region);
    const float across = bounds.size.width / (float)layer->width;
    const float down = bounds.size.height / (float)layer->height;
    if (across < READABLE || !graphene_rect_intersection(&bounds, &visible, &visible))
        return;
    graphene_rect_offset(&visible, -bounds.origin.x, -bounds.origin.y);
    for (int row = (int)(visible.origin.y / down);
         row < layer->height && (float)row * down < visible.origin.y + visible.size.height; row++)
        for (int column = (int)(visible.origin.x / across);
             column < layer->width && (float)column * across < visible.origin.x + visible.size.width;
             column++)
            write_on_pixel(canvas, cairo, layer, column, row, bounds.origin.x + (column + 0.5) * across,
                           bounds.origin.y + (row + 0.5) * down);
}

void rv_pane_draw_marks(RvCanvas *canvas, cairo_t *cairo, int index)
{
    const RvArrangement *arrangement = rv_canvas_get_arrangement(canvas);
    const RvPane *pane = &arrangement->panes[index];
    double left, top, right, bottom;
    cairo_clip_extents(cairo, &left, &top, &right, &bottom);
    if (pane->layer)
        write_numbers(
            canvas, cairo, pane->layer,
            GRAPHENE_RECT_INIT((float)left, (float)top, (float)(right - left), (float)(bottom - top)));
    if (pane->title)
        write_tag(canvas, cairo, pane->title, left + MARGIN, 3, 0);

    graphene_point_t place;
    if (!pane->layer || !rv_canvas_get_pointer(canvas, &place) || !rv_canvas_draws_pointer(canvas))
        return;
    rv_canvas_trace_cross(canvas, cairo, place);
    rv_paint_mark(cairo, rv_mark_colour);
    g_autofree char *value = rv_describe_value(pane->layer, pane->output, place.x, place.y);
    if (value && arrangement->count > 1)
        write_tag(canvas, cairo, value, right - MARGIN, bottom - (LINE + 6) * rv_paint_text_scale(canvas), 1);
}
