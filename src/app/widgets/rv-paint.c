#include "rv-paint.h"

#include "rv-widgets.h"

const guint8 rv_mark_colour[3] = {110, 220, 255};

void rv_paint_picture(cairo_t *cairo, const RvPicture *picture, double x, double y, double width,
                      double height, cairo_filter_t filter)
{
    g_autoptr(GdkTexture) texture = rv_texture_new(picture);
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, picture->width, picture->height);
    gdk_texture_download(texture, cairo_image_surface_get_data(surface),
                         cairo_image_surface_get_stride(surface));
    cairo_surface_mark_dirty(surface);
    cairo_save(cairo);
    cairo_translate(cairo, x, y);
    cairo_scale(cairo, width / picture->width, height / picture->height);
    cairo_set_source_surface(cairo, surface, 0, 0);
    cairo_surface_destroy(surface);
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

static const cairo_user_data_key_t paper_key;

void rv_paint_on_paper(cairo_t *cairo)
{
    cairo_set_user_data(cairo, &paper_key, cairo, NULL);
}

double rv_paint_text_scale(gpointer widget)
{
    GtkWidget *window = GTK_WIDGET(gtk_widget_get_root(widget));
    return window && gtk_widget_has_css_class(window, "presenting") ? 1.35 : 1;
}

void rv_paint_use_ink(cairo_t *cairo, gpointer widget, double alpha)
{
    GdkRGBA ink = {.alpha = 1};
    if (widget && !cairo_get_user_data(cairo, &paper_key))
        gtk_style_context_get_color(gtk_widget_get_style_context(widget), &ink);
    cairo_set_source_rgba(cairo, ink.red, ink.green, ink.blue, ink.alpha * alpha);
}

const char *rv_number_format(float value)
{
    return fabsf(value) >= 999.5f && fabsf(value) < 1e7f ? "%.0f" : "%.3g";
}

const guint8 *rv_cue_colour(const RvStage *cue)
{
    return rv_colour_map(RV_MAP_LABELS) + 4 * cue->n_cues;
}

static PangoLayout *lay_out(gpointer widget, cairo_t *cairo, const char *text)
{
    if (widget)
        return gtk_widget_create_pango_layout(widget, text);
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    g_autoptr(PangoFontDescription) font = pango_font_description_from_string("Sans 9");
    if (cairo)
        pango_cairo_update_context(cairo, context);
    PangoLayout *layout = pango_layout_new(context);
    g_object_unref(context);
    pango_layout_set_font_description(layout, font);
    pango_layout_set_text(layout, text, -1);
    return layout;
}

int rv_paint_measure(gpointer widget, const char *text)
{
    g_autoptr(PangoLayout) layout = lay_out(widget, NULL, text);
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
    g_autoptr(PangoLayout) layout = lay_out(widget, cairo, text);
    int width;
    pango_layout_get_pixel_size(layout, &width, NULL);
    cairo_move_to(cairo, x - align * width, y);
    pango_cairo_show_layout(cairo, layout);
    cairo_new_path(cairo);
    return width;
}
