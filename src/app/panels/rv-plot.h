/* Axes, lines and histograms for the panels. */
#pragma once

#include "rv-paint.h"

typedef struct {
    cairo_t *cairo;
    gpointer widget;
    graphene_rect_t box;
    float left, right, bottom, top; /* The values at the box's sides. */
    gboolean is_logarithmic;        /* Across. Only its ends then have ticks. */
    gboolean is_tall;
} RvPlot;

/* A plot within @room that leaves space for the numbers and one line of words along its axes. */
RvPlot rv_plot_within(cairo_t *cairo, gpointer widget, graphene_rect_t room);
graphene_point_t rv_plot_place(const RvPlot *plot, float x, float y);
/* The way back. */
graphene_point_t rv_plot_value(const RvPlot *plot, double x, double y);
/* The frame, with ticks and the title @across. With @up, the upright axis has them too. */
void rv_plot_axes(const RvPlot *plot, const char *across, const char *up);

typedef struct {
    const char *name;
    const guint8 *colour; /* NULL for the ink. */
    gboolean is_dashed;
} RvLineStyle;

void rv_plot_use_line(const RvPlot *plot, const RvLineStyle *style);

typedef enum { RV_TOP_LEFT, RV_TOP_RIGHT, RV_BOTTOM_RIGHT } RvCorner;

void rv_plot_legend(const RvPlot *plot, const RvLineStyle *styles, int count, RvCorner corner);
/* In one line above a tall plot, where it covers no curve. */
void rv_plot_legend_above(const RvPlot *plot, const RvLineStyle *styles, int count);
/* From now on, the points and bins that are plotted in @cairo are also added to @csv. */
void rv_plot_record(cairo_t *cairo, GString *csv);
/* Names those that follow in such a record. */
void rv_plot_name_series(const RvPlot *plot, const char *name);
/* Adds a point to the path. NaN breaks the line. */
void rv_plot_line_to(const RvPlot *plot, float x, float y);
/* A line from bottom to top. */
void rv_plot_rule(const RvPlot *plot, float x, const char *label);

enum { RV_BINS = 128 };

typedef struct {
    float heights[RV_BINS];                 /* From 0 to 1, as square roots, so that small counts show. */
    float values[RV_BINS], shares[RV_BINS]; /* Each bin's middle, and what it holds of the sample. */
    float least, most, mean;
    float nan_share;
} RvHistogram;

/* Of a sample of @layer's values, by their places along its colour map. Those past the ends count there. */
RvHistogram rv_histogram_of(const RvLayer *layer);
/* In the current colour, or if @colours is given in those of that colour map. */
void rv_plot_histogram(const RvPlot *plot, const RvHistogram *histogram, const guint8 *colours);
