#include "rv-pages.h"

#include "rv-output-file.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>

enum { PIXELS_PER_POINT = 2 };

static cairo_status_t append(void *bytes, const unsigned char *data, unsigned int length)
{
    g_byte_array_append(bytes, data, length);
    return CAIRO_STATUS_SUCCESS;
}

gboolean rv_pages_write(const RvPages *figure, const char *path, gboolean overwrite, GError **error)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    const gboolean is_png = rv_has_ending(path, "png"), is_svg = rv_has_ending(path, "svg");
    const double scale = is_png ? PIXELS_PER_POINT : 1;
    cairo_surface_t *surface =
        is_png ? cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)(scale * figure->width),
                                            (int)(scale * figure->height))
               : (is_svg ? cairo_svg_surface_create_for_stream
                         : cairo_pdf_surface_create_for_stream)(append, bytes, figure->width, figure->height);
    cairo_t *cairo = cairo_create(surface);
    cairo_scale(cairo, scale, scale);
    for (cairo_surface_t *const *page = figure->pages; *page; page++) {
        cairo_set_source_rgb(cairo, 1, 1, 1);
        cairo_paint(cairo);
        cairo_set_source_surface(cairo, *page, 0, 0);
        cairo_paint(cairo);
        cairo_show_page(cairo);
    }
    cairo_status_t status = is_png && !cairo_status(cairo)
                                ? cairo_surface_write_to_png_stream(surface, append, bytes)
                                : cairo_status(cairo);
    cairo_destroy(cairo);
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    return status ? rv_fail_on(error, path, cairo_status_to_string(status))
                  : rv_write_bytes(path, overwrite, bytes->data, bytes->len, error);
}
