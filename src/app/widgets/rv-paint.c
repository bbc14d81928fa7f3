#include "rv-paint.h"

const guint8 rv_mark_colour[3] = {110, 220, 255};

void rv_paint_picture(cairo_t *cairo, const RvPicture *picture, double x, double y, double width,
                      double height, cairo_filter_t filter)
{
    g_autoptr(GdkPixbuf) pixbuf =
        gdk_pixbuf_new_from_data(picture->pixels, GDK_COLORSPACE_RGB, TRUE, 8, picture->width,
                                 picture->height, 4 * picture->width, NULL, NULL);
    cairo_save(cairo);
    cairo_translate(cairo, x, y);
    cairo_scale(cairo, width / picture->width, height / picture->height);
    gdk_cairo_set_source_pixbuf(cairo, pixbuf, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cairo), filter);
    cairo_pattern_set_extend(cairo_get_source(cairo), CAIRO_EXTEND_PAD);
    cairo_rectangle(cairo, 0, 0, picture->width, picture->height);
    cairo_fill(cairo);
    cairo_restore(cairo);
}

void rv_paint_use_colour(cairo_t *cairo, const guint8 *rgb, double alpha)
{
    cairo_set_source_rgba(cairo, rgb[0] / 255.0, rgb[1] / 255.0, rgb[2] / 255.0, alpha);
}

void rv_paint_mark(cairo_t *cairo, const guint8 *rgb)
{
    cairo_set_line_width(cairo, 3.5);
    cairo_set_source_rgba(cairo, 0, 0, 0, 0.6);
    cairo_stroke_preserve(cairo);
    cairo_set_line_width(cairo, 1.5);
    rv_paint_use_colour(cairo, rgb, 1);
    cairo_stroke(cairo);
}

void rv_paint_use_ink(cairo_t *cairo, gpointer widget, double alpha)
{
    GdkRGBA ink = {.alpha = 1};
    if (widget)
        gtk_style_context_get_color(gtk_widget_get_style_context(widget), &ink);
    cairo_set_source_rgba(cairo, ink.red, ink.green, ink.blue, ink.alpha * alpha);
}

const char *rv_number_format(float value)
{
    return fabsf(value) >= 999.5f && fabsf(value) < 1e7f ? "%.0f" : "%.3g";
}

const guint8 *rv_cue_colour(const RvStage *cue)
{
    int place = 0;
    while (rv_cues()[place] != cue)
        place++;
    return rv_colour_map(RV_MAP_LABELS) + 4 * place;
}

int rv_paint_measure(gpointer widget, const char *text)
{
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, text);
    int width;
    pango_layout_get_pixel_size(layout, &width, NULL);
    return width;
}

int rv_paint_text(cairo_t *cairo, gpointer widget, double x, double y, double align, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(PangoLayout) layout =
        widget ? gtk_widget_create_pango_layout(widget, text) : pango_cairo_create_layout(cairo);
    if (!widget) {
        g_autoptr(PangoFontDescription) font = pango_font_description_from_string("Sans 9");
        pango_layout_set_font_description(layout, font);
        pango_layout_set_text(layout, text, -1);
    }
    int width;
    pango_layout_get_pixel_size(layout, &width, NULL);
    cairo_move_to(cairo, x - align * width, y);
    pango_cairo_show_layout(cairo, layout);
    cairo_new_path(cairo);
    return width;
}
