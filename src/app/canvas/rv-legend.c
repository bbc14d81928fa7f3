#include "rv-legend.h"

#include "rv-paint.h"
#include "rv-planes.h"

enum { WIDEST_BAR = 260, MOST_SCALES = 4, GAP = 16 };

struct _RvLegend {
    GtkDrawingArea parent;
    RvPane scales[MOST_SCALES];
    int count;
};

G_DEFINE_FINAL_TYPE(RvLegend, rv_legend, GTK_TYPE_DRAWING_AREA)

static char *describe_number(float value, const RvOutput *output)
{
    g_autofree char *number = g_strdup_printf(rv_number_format(value), value);
    return isnan(value) ? g_strdup(_("Not a number"))
                        : g_strjoin(" ", number, output->unit ? _(output->unit) : NULL, NULL);
}

char *rv_describe_value(const RvLayer *layer, const RvOutput *output, float x, float y)
{
    int column, row;
    if (!rv_region_find_pixel(layer->region, layer->width, layer->height, x, y, &column, &row))
        return NULL;
    if (layer->picture) {
        float rgba[4];
        rv_picture_read_own(layer->picture, column, row, rgba);
        return g_strdup_printf(_("R %.5g  G %.5g  B %.5g"), rgba[0], rgba[1], rgba[2]);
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

static int draw_text(gpointer widget, cairo_t *cairo, const char *text, double x, double y, double align)
{
    rv_paint_use_ink(cairo, widget, 1);
    return rv_paint_text(cairo, widget, x, y, align, "%s", text);
}

static void draw_labels(const RvPane *pane, cairo_t *cairo, gpointer widget, int width)
{
    const RvImage *image = pane->layer->image;
    gboolean is_seen[RV_MAP_SIZE] = {0};
    for (gsize i = 0; i < rv_image_area(image); i++)
        is_seen[(int)image->data[i]] = TRUE;
    double x = 0, y = 0;
    for (int label = 0; pane->output->labels[label]; label++) {
        if (!is_seen[label])
            continue;
        if (x > width - 90) {
            x = 0;
            y += 15;
        }
        fill_rectangle(cairo, rv_colour_map(RV_MAP_LABELS) + 4 * label, x, y + 3, 10, 10);
        x += 22 + draw_text(widget, cairo, _(pane->output->labels[label]), x + 14, y, 0);
    }
}

static void draw_wheel(const RvPane *pane, cairo_t *cairo, gpointer widget)
{
    for (int y = 0; y < RV_LEGEND_HEIGHT; y++) {
        for (int x = 0; x < RV_LEGEND_HEIGHT; x++) {
            const float u = (2 * (float)x + 1) / RV_LEGEND_HEIGHT - 1;
            const float v = (2 * (float)y + 1) / RV_LEGEND_HEIGHT - 1;
            guint8 rgb[3];
            rv_vector_colour(u, v, rgb);
            if (hypotf(u, v) <= 1)
                fill_rectangle(cairo, rgb, x, y, 1, 1);
        }
    }
    g_autofree char *rim = describe_number(pane->layer->high, pane->output);
    g_autofree char *text = g_strdup_printf(_("Rim: %s"), rim);
    draw_text(widget, cairo, text, RV_LEGEND_HEIGHT + 6, 8, 0);
}

static void draw_bar(const RvPane *pane, cairo_t *cairo, gpointer widget, int width)
{
    const RvLayer *layer = pane->layer;
    for (int x = 0; x < width; x++)
        fill_rectangle(cairo, rv_colour_map(pane->map) + 4 * (x * RV_MAP_SIZE / width), x, 2, 1, 11);
    const gboolean is_nearness = layer->kind == RV_KIND_NEARNESS;
    g_autofree char *low =
        g_strdup_printf(is_nearness ? _("%.3g, far") : rv_number_format(layer->low), layer->low);
    g_autofree char *high = is_nearness ? g_strdup_printf(_("%.3g, near"), layer->high)
                                        : describe_number(layer->high, pane->output);
    const int taken = draw_text(widget, cairo, pane->has_own_range ? _("sure") : low, 0, 15, 0) +
                      draw_text(widget, cairo, pane->has_own_range ? _("unsure") : high, width, 15, 1);
    if (layer->kind == RV_KIND_WEIGHT && taken + 60 < width)
        draw_text(widget, cairo, _("share"), 0.5 * width, 15, 0.5);
    if (layer->logarithmic && taken + 50 < width)
        draw_text(widget, cairo, "log", 0.35 * width, 15, 0.5);
}

void rv_legend_draw(const RvPane *pane, cairo_t *cairo, gpointer widget, int width)
{
    if (!pane->layer || pane->layer->picture)
        return;
    cairo_set_antialias(cairo, CAIRO_ANTIALIAS_NONE);
    if (pane->layer->kind == RV_KIND_LABEL)
        draw_labels(pane, cairo, widget, width);
    else if (pane->layer->kind == RV_KIND_VECTOR)
        draw_wheel(pane, cairo, widget);
    else
        draw_bar(pane, cairo, widget, MIN(width, WIDEST_BAR));
}

static void draw(GtkDrawingArea *area, cairo_t *cairo, int width, int height G_GNUC_UNUSED,
                 gpointer unused G_GNUC_UNUSED)
{
    const RvLegend *self = RV_LEGEND(area);
    const double scale = rv_paint_text_scale(area);
    cairo_scale(cairo, scale, scale);
    for (int i = 0; i < self->count; i++) {
        const int room = (int)(width / scale + GAP) / self->count;
        rv_legend_draw(&self->scales[i], cairo, area, room - GAP);
        cairo_translate(cairo, room, 0);
    }
}

void rv_legend_show(RvLegend *self, const RvArrangement *arrangement)
{
    while (self->count > 0)
        rv_layer_unref(self->scales[--self->count].layer);
    for (int i = 0; arrangement && i < arrangement->count && self->count < MOST_SCALES; i++) {
        if (rv_arrangement_starts_scale(arrangement, i)) {
            self->scales[self->count++] = arrangement->panes[i];
            rv_layer_ref(arrangement->panes[i].layer);
        }
    }
    gtk_drawing_area_set_content_height(GTK_DRAWING_AREA(self),
                                        (int)(RV_LEGEND_HEIGHT * rv_paint_text_scale(self)));
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void finalize(GObject *object)
{
    for (int i = 0; i < RV_LEGEND(object)->count; i++)
        rv_layer_unref(RV_LEGEND(object)->scales[i].layer);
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
