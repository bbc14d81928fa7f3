#include "rv-legend.h"

#include "rv-paint.h"

struct _RvLegend {
    GtkDrawingArea parent;
    RvLayer *layer;
    const RvOutput *output;
    RvColourMap map;
};

G_DEFINE_FINAL_TYPE(RvLegend, rv_legend, GTK_TYPE_DRAWING_AREA)

static char *describe_number(float value, const RvOutput *output)
{
    return g_strdup_printf(fabsf(value) >= 1000 ? "%.0f%s%s" : "%.3g%s%s", value, output->unit ? " " : "",
                           output->unit ? _(output->unit) : "");
}

char *rv_describe_value(const RvLayer *layer, const RvOutput *output, float x, float y)
{
    int column, row;
    if (!rv_region_find_pixel(layer->region, layer->width, layer->height, x, y, &column, &row))
        return NULL;
    if (layer->picture) {
        const guint8 *pixel = rv_picture_row(layer->picture, row) + 4 * column;
        return g_strdup_printf(_("R %d  G %d  B %d"), pixel[0], pixel[1], pixel[2]);
    }
    const float value = rv_image_at(layer->image, 0, column, row);
    if (layer->kind == RV_KIND_LABEL)
        return g_strdup(_(output->labels[(int)value]));
    if (layer->kind != RV_KIND_VECTOR)
        return describe_number(value, output);
    g_autofree char *down = describe_number(rv_image_at(layer->image, 1, column, row), output);
    return g_strdup_printf("→ %.3g  ↓ %s", value, down);
}

static void fill_rectangle(cairo_t *cairo, const guint8 *rgb, double x, double y, double width, double height)
{
    rv_paint_use_colour(cairo, rgb, 1);
    cairo_rectangle(cairo, x, y, width, height);
    cairo_fill(cairo);
}

static int draw_text(RvLegend *self, cairo_t *cairo, const char *text, double x, double y, double align)
{
    rv_paint_use_ink(cairo, self, 1);
    return rv_paint_text(cairo, self, x, y, align, "%s", text);
}

static void draw_labels(RvLegend *self, cairo_t *cairo, int width)
{
    const RvImage *image = self->layer->image;
    guint64 seen = 0;
    for (gsize i = 0; i < rv_image_area(image); i++)
        seen |= G_GUINT64_CONSTANT(1) << (int)image->data[i];
    double x = 0, y = 0;
    for (int label = 0; self->output->labels[label]; label++) {
        if (!(seen >> label & 1))
            continue;
        if (x > width - 60) {
            x = 0;
            y += 15;
        }
        fill_rectangle(cairo, rv_colour_map(RV_MAP_LABELS) + 4 * label, x, y + 3, 10, 10);
        x += 22 + draw_text(self, cairo, _(self->output->labels[label]), x + 14, y, 0);
    }
}

static void draw_wheel(RvLegend *self, cairo_t *cairo, int height)
{
    const float radius = (float)height / 2;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < height; x++) {
            const float u = ((float)x + 0.5f) / radius - 1, v = ((float)y + 0.5f) / radius - 1;
            guint8 rgb[3];
            rv_vector_colour(u, v, rgb);
            if (hypotf(u, v) <= 1)
                fill_rectangle(cairo, rgb, x, y, 1, 1);
        }
    }
    g_autofree char *rim = describe_number(self->layer->high, self->output);
    g_autofree char *text = g_strdup_printf(_("Rim: %s"), rim);
    draw_text(self, cairo, text, height + 6, 8, 0);
}

static void draw_bar(RvLegend *self, cairo_t *cairo, int width)
{
    for (int x = 0; x < width; x++)
        fill_rectangle(cairo, rv_colour_map(self->map) + 4 * (x * RV_MAP_SIZE / width), x, 2, 1, 11);
    const gboolean is_nearness = self->layer->kind == RV_KIND_NEARNESS;
    g_autofree char *low = is_nearness ? g_strdup(_("0, far")) : g_strdup_printf("%.3g", self->layer->low);
    g_autofree char *high =
        is_nearness ? g_strdup(_("1, near")) : describe_number(self->layer->high, self->output);
    draw_text(self, cairo, low, 0, 15, 0);
    draw_text(self, cairo, high, width, 15, 1);
}

static void draw(GtkDrawingArea *area, cairo_t *cairo, int width, int height, gpointer unused G_GNUC_UNUSED)
{
    RvLegend *self = RV_LEGEND(area);
    if (!self->layer || self->layer->picture)
        return;
    if (self->layer->kind == RV_KIND_LABEL)
        draw_labels(self, cairo, width);
    else if (self->layer->kind == RV_KIND_VECTOR)
        draw_wheel(self, cairo, height);
    else
        draw_bar(self, cairo, MIN(width, 220));
}

void rv_legend_show(RvLegend *self, const RvLayer *layer, const RvOutput *output, RvColourMap map)
{
    rv_layer_replace(&self->layer, layer);
    self->output = output;
    self->map = map;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void finalize(GObject *object)
{
    rv_layer_unref(RV_LEGEND(object)->layer);
    G_OBJECT_CLASS(rv_legend_parent_class)->finalize(object);
}

static void rv_legend_class_init(RvLegendClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void rv_legend_init(RvLegend *self)
{
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self), "caption");
}
