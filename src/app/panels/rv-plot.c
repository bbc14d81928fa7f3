#include "rv-plot.h"

#include "rv-csv.h"

enum { LINE = 16, NUMBERS_WIDTH = 44, TICK = 3, SAMPLES = 60000 };
/* The least room between ticks. */
enum { TICKS_ACROSS = 44, TICKS_UP = 22 };
/* From this height on, the upright axis has its title along it. */
enum { TALL = 190 };
/* In a legend. */
enum { SAMPLE = 16, INSET = 6 };

typedef struct {
    GString *csv;
    const char *across, *up, *series; /* Interned, or NULL. */
} Record;

static const cairo_user_data_key_t record_key;

void rv_plot_record(cairo_t *cairo, GString *csv)
{
    g_string_append(csv, "series,x,y,x_axis,y_axis\n");
    cairo_set_user_data(cairo, &record_key, g_memdup2(&(Record){.csv = csv}, sizeof(Record)), g_free);
}

void rv_plot_name_series(const RvPlot *plot, const char *name)
{
    Record *record = cairo_get_user_data(plot->cairo, &record_key);
    if (record)
        record->series = g_intern_string(name);
}

static void record_point(const RvPlot *plot, float x, float y)
{
    const Record *record = cairo_get_user_data(plot->cairo, &record_key);
    if (!record || !record->series)
        return;
    rv_csv_add_text(record->csv, record->series);
    rv_csv_add_number(record->csv, x);
    rv_csv_add_number(record->csv, y);
    rv_csv_add_text(record->csv, record->across ? record->across : "");
    rv_csv_add_text(record->csv, record->up ? record->up : "");
    rv_csv_end_row(record->csv);
}

/* Narrowed if it would run into the numbers. */
static void write_fitted(const RvPlot *plot, double x, double y, double align, double room, const char *text)
{
    const double squeeze = CLAMP(room / MAX(rv_paint_measure(plot->widget, text), 1), 0.3, 1);
    cairo_save(plot->cairo);
    cairo_translate(plot->cairo, x, y);
    cairo_scale(plot->cairo, squeeze, 1);
    rv_paint_text(plot->cairo, plot->widget, 0, 0, align, "%s", text);
    cairo_restore(plot->cairo);
}

RvPlot rv_plot_within(cairo_t *cairo, gpointer widget, graphene_rect_t room)
{
    const gboolean is_tall = room.size.height >= TALL;
    const float left = NUMBERS_WIDTH + (is_tall ? LINE : 0);
    const float top = LINE + (is_tall ? 6 : 2);
    return (RvPlot){.cairo = cairo,
                    .widget = widget,
                    .box = GRAPHENE_RECT_INIT(room.origin.x + left, room.origin.y + top,
                                              room.size.width - left - 14,
                                              room.size.height - top - 2 * LINE - 6),
                    .right = 1,
                    .top = 1,
                    .is_tall = is_tall};
}

graphene_point_t rv_plot_place(const RvPlot *plot, float x, float y)
{
    return (graphene_point_t){
        plot->box.origin.x + plot->box.size.width * (x - plot->left) / (plot->right - plot->left),
        plot->box.origin.y + plot->box.size.height * (plot->top - y) / (plot->top - plot->bottom)};
}

graphene_point_t rv_plot_value(const RvPlot *plot, double x, double y)
{
    return (graphene_point_t){
        rv_mix(plot->left, plot->right, ((float)x - plot->box.origin.x) / plot->box.size.width),
        rv_mix(plot->top, plot->bottom, ((float)y - plot->box.origin.y) / plot->box.size.height)};
}

/* 1, 2 or 5 times a power of ten: the smallest of which @span holds no more than @most. */
static double choose_tick_step(double span, double most)
{
    const double least = span / MAX(most, 2), decade = pow(10, floor(log10(least)));
    for (const int *factor = (const int[]){1, 2, 5, 0}; *factor; factor++)
        if (*factor * decade >= 0.999 * least)
            return *factor * decade;
    return 10 * decade;
}

static void draw_tick(const RvPlot *plot, gboolean is_upright, double value)
{
    const graphene_point_t at = is_upright ? rv_plot_place(plot, plot->left, (float)value)
                                           : rv_plot_place(plot, (float)value, plot->bottom);
    const double x = floorf(at.x) + 0.5, y = floorf(at.y) + 0.5;
    cairo_move_to(plot->cairo, x, y);
    cairo_rel_line_to(plot->cairo, is_upright ? -TICK : 0, is_upright ? 0 : TICK);
    cairo_stroke(plot->cairo);
    if (is_upright)
        rv_paint_text(plot->cairo, plot->widget, x - TICK - 2, y - LINE / 2.0, 1, "%.5g", value);
    else
        rv_paint_text(plot->cairo, plot->widget, x, y + TICK, 0.5, "%.5g", value);
}

static void draw_ticks(const RvPlot *plot, gboolean is_upright)
{
    const double low = is_upright ? plot->bottom : plot->left;
    const double high = is_upright ? plot->top : plot->right;
    if (!(high > low && isfinite(high - low)))
        return;
    if (plot->is_logarithmic && !is_upright) {
        draw_tick(plot, FALSE, low);
        draw_tick(plot, FALSE, high);
        return;
    }
    const double step = choose_tick_step(high - low, is_upright ? plot->box.size.height / TICKS_UP
                                                                : plot->box.size.width / TICKS_ACROSS);
    const double first = ceil(low / step - 1e-4);
    const int count = (int)(floor(high / step + 1e-4) - first) + 1;
    for (int i = 0; i < count; i++)
        draw_tick(plot, is_upright, (first + i) * step);
}

static void draw_upright_title(const RvPlot *plot, const char *title)
{
    const graphene_rect_t box = plot->box;
    if (!plot->is_tall) {
        write_fitted(plot, box.origin.x, box.origin.y - LINE, 0, box.size.width, title);
        return;
    }
    cairo_save(plot->cairo);
    cairo_translate(plot->cairo, box.origin.x - NUMBERS_WIDTH - LINE / 2.0,
                    box.origin.y + box.size.height / 2);
    cairo_rotate(plot->cairo, -G_PI_2);
    write_fitted(plot, 0, 0, 0.5, box.size.height + 2 * LINE, title);
    cairo_restore(plot->cairo);
}

void rv_plot_axes(const RvPlot *plot, const char *across, const char *up)
{
    const graphene_rect_t box = plot->box;
    Record *record = cairo_get_user_data(plot->cairo, &record_key);
    if (record)
        *record = (Record){record->csv, g_intern_string(across), g_intern_string(up)};
    rv_paint_use_ink(plot->cairo, plot->widget, 0.4);
    cairo_set_line_width(plot->cairo, 1);
    cairo_rectangle(plot->cairo, floorf(box.origin.x) + 0.5, floorf(box.origin.y) + 0.5,
                    floorf(box.size.width), floorf(box.size.height));
    cairo_stroke(plot->cairo);
    rv_paint_use_ink(plot->cairo, plot->widget, 0.85);
    draw_ticks(plot, FALSE);
    write_fitted(plot, box.origin.x + box.size.width / 2, box.origin.y + box.size.height + TICK + LINE, 0.5,
                 box.size.width + 24, across ? across : "");
    if (!up)
        return;
    draw_ticks(plot, TRUE);
    draw_upright_title(plot, up);
}

void rv_plot_use_line(const RvPlot *plot, const RvLineStyle *style)
{
    if (style->colour)
        rv_paint_use_colour(plot->cairo, style->colour, 1);
    else
        rv_paint_use_ink(plot->cairo, plot->widget, 1);
    cairo_set_line_width(plot->cairo, style->is_dashed ? 1 : 1.6);
    cairo_set_dash(plot->cairo, (const double[]){3}, style->is_dashed, 0);
}

static void draw_key(const RvPlot *plot, const RvLineStyle *style, double x, double y, double text_width)
{
    rv_plot_use_line(plot, style);
    cairo_move_to(plot->cairo, x, y + LINE / 2.0);
    cairo_rel_line_to(plot->cairo, SAMPLE, 0);
    cairo_stroke(plot->cairo);
    cairo_set_dash(plot->cairo, NULL, 0, 0);
    rv_paint_use_ink(plot->cairo, plot->widget, 1);
    write_fitted(plot, x + SAMPLE + INSET, y, 0, text_width, style->name);
}

void rv_plot_legend_above(const RvPlot *plot, const RvLineStyle *styles, int count)
{
    enum { AROUND = SAMPLE + 3 * INSET };
    double wanted = 1, x = plot->box.origin.x - INSET;
    for (int i = 0; i < count; i++)
        wanted += rv_paint_measure(plot->widget, styles[i].name);
    const double squeeze = MIN((plot->box.size.width + 2.0 * INSET - (double)count * AROUND) / wanted, 1);
    for (int i = 0; i < count; i++) {
        const double width = squeeze * rv_paint_measure(plot->widget, styles[i].name);
        draw_key(plot, &styles[i], x + INSET, plot->box.origin.y - LINE - 4, width);
        x += width + AROUND;
    }
}

void rv_plot_legend(const RvPlot *plot, const RvLineStyle *styles, int count, RvCorner corner)
{
    const graphene_rect_t box = plot->box;
    double width = 0;
    for (int i = 0; i < count; i++)
        width = MAX(width, MIN(rv_paint_measure(plot->widget, styles[i].name), box.size.width / 2));
    const double x = corner != RV_TOP_LEFT ? box.origin.x + box.size.width - width - SAMPLE - 2 * INSET
                                           : box.origin.x + INSET;
    const double top = corner == RV_BOTTOM_RIGHT ? box.origin.y + box.size.height - (float)(count * LINE) - 2
                                                 : box.origin.y + 2;
    for (int i = 0; i < count; i++)
        draw_key(plot, &styles[i], x, top + LINE * i, width);
}

void rv_plot_line_to(const RvPlot *plot, float x, float y)
{
    const graphene_point_t at =
        rv_plot_place(plot, rv_clamp(x, plot->left, plot->right), rv_clamp(y, plot->bottom, plot->top));
    record_point(plot, x, y);
    if (isnan(y))
        cairo_new_sub_path(plot->cairo);
    else
        cairo_line_to(plot->cairo, at.x, at.y);
}

void rv_plot_rule(const RvPlot *plot, float x, const char *label)
{
    const graphene_point_t top = rv_plot_place(plot, rv_clamp(x, plot->left, plot->right), plot->top);
    rv_paint_use_ink(plot->cairo, plot->widget, 0.8);
    cairo_set_line_width(plot->cairo, 1);
    cairo_move_to(plot->cairo, floorf(top.x) + 0.5, top.y);
    cairo_rel_line_to(plot->cairo, 0, plot->box.size.height);
    cairo_stroke(plot->cairo);
    rv_paint_text(plot->cairo, plot->widget, top.x, top.y - LINE,
                  (top.x - plot->box.origin.x) / plot->box.size.width, "%s", label);
}

RvHistogram rv_histogram_of(const RvLayer *layer)
{
    int width = layer->width, height = layer->height;
    rv_fit_area(&width, &height, SAMPLES);
    RvLayer whole = *layer;
    whole.region = RV_WHOLE;
    whole.high = layer->picture ? 255 : layer->high;
    g_autoptr(RvImage) values = rv_layer_flatten(&whole, width, height);
    RvHistogram histogram = {.least = INFINITY, .most = -INFINITY};
    double sum = 0, count = 0;
    float tallest = 1;
    for (gsize i = 0; i < rv_image_area(values); i++) {
        const float value = values->data[i];
        if (isnan(value))
            continue;
        tallest =
            rv_max(tallest,
                   ++histogram.heights[MIN((int)(rv_layer_level_of(&whole, value) * RV_BINS), RV_BINS - 1)]);
        histogram.least = rv_min(histogram.least, value);
        histogram.most = rv_max(histogram.most, value);
        sum += value;
        count++;
    }
    for (int bin = 0; bin < RV_BINS; bin++) {
        histogram.shares[bin] = (float)(histogram.heights[bin] / count);
        histogram.values[bin] = rv_layer_value_of(&whole, ((float)bin + 0.5f) / RV_BINS);
        histogram.heights[bin] = sqrtf(histogram.heights[bin] / tallest);
    }
    histogram.mean = (float)(sum / count);
    histogram.nan_share = (float)(1 - count / (double)rv_image_area(values));
    return histogram;
}

void rv_plot_histogram(const RvPlot *plot, const RvHistogram *histogram, const guint8 *colours)
{
    rv_plot_name_series(plot, _("Share of the pixels"));
    const graphene_rect_t box = plot->box;
    for (int bin = 0; bin < RV_BINS; bin++) {
        record_point(plot, histogram->values[bin], histogram->shares[bin]);
        const double left = floorf(box.origin.x + box.size.width * (float)bin / RV_BINS);
        const double right = floorf(box.origin.x + box.size.width * (float)(bin + 1) / RV_BINS);
        if (colours)
            rv_paint_use_colour(plot->cairo, colours + 4 * (bin * RV_MAP_SIZE / RV_BINS), 1);
        cairo_rectangle(plot->cairo, left, box.origin.y + box.size.height, right - left,
                        -box.size.height * histogram->heights[bin]);
        cairo_fill(plot->cairo);
    }
    for (int step = 0; colours && step < 2 * RV_BINS; step++) {
        const int bin = step / 2, edge = (step + 1) / 2;
        cairo_line_to(plot->cairo, floorf(box.origin.x + box.size.width * (float)edge / RV_BINS),
                      box.origin.y + box.size.height * (1 - histogram->heights[bin]));
    }
    rv_paint_use_ink(plot->cairo, plot->widget, 0.5);
    cairo_set_line_width(plot->cairo, 1);
    cairo_stroke(plot->cairo);
}
