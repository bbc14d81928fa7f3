#include "rv-plot.h"

#include "rv-csv.h"

enum { LINE = 16, NUMBERS_WIDTH = 44, SAMPLES = 60000 };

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
    return (RvPlot){.cairo = cairo,
                    .widget = widget,
                    .box = GRAPHENE_RECT_INIT(room.origin.x + NUMBERS_WIDTH, room.origin.y + LINE + 2,
                                              room.size.width - NUMBERS_WIDTH - 12,
                                              room.size.height - 2 * LINE - 6),
                    .left = 0,
                    .right = 1,
                    .bottom = 0,
                    .top = 1};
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

void rv_plot_axes(const RvPlot *plot, const char *across, const char *up)
{
    const graphene_point_t low = rv_plot_place(plot, plot->left, plot->bottom),
                           high = rv_plot_place(plot, plot->right, plot->top);
    Record *record = cairo_get_user_data(plot->cairo, &record_key);
    if (record)
        *record = (Record){record->csv, g_intern_string(across), g_intern_string(up)};
    rv_paint_use_ink(plot->cairo, plot->widget, 0.25);
    cairo_set_line_width(plot->cairo, 1);
    cairo_rectangle(plot->cairo, floorf(low.x) + 0.5, floorf(high.y) + 0.5, floorf(plot->box.size.width),
                    floorf(plot->box.size.height));
    cairo_stroke(plot->cairo);
    rv_paint_use_ink(plot->cairo, plot->widget, 0.8);
    const int first = rv_paint_text(plot->cairo, plot->widget, low.x, low.y + 2, 0,
                                    rv_number_format(plot->left), plot->left);
    const int last = rv_paint_text(plot->cairo, plot->widget, high.x, low.y + 2, 1,
                                   rv_number_format(plot->right), plot->right);
    write_fitted(plot, (low.x + high.x + (float)(first - last)) / 2, low.y + 2, 0.5,
                 (double)plot->box.size.width - first - last - 12, across ? across : "");
    if (!up)
        return;
    write_fitted(plot, low.x, high.y - LINE, 0, plot->box.size.width, up);
    rv_paint_text(plot->cairo, plot->widget, low.x - 4, high.y - 2, 1, rv_number_format(plot->top),
                  plot->top);
    rv_paint_text(plot->cairo, plot->widget, low.x - 4, low.y - LINE + 3, 1, rv_number_format(plot->bottom),
                  plot->bottom);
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
        const double left = floorf(box.origin.x + box.size.width * (float)bin / RV_BINS),
                     right = floorf(box.origin.x + box.size.width * (float)(bin + 1) / RV_BINS);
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
