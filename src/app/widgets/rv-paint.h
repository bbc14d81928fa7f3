/* Cairo helpers for plots and marks. */
#pragma once

#include "rv-pipeline.h"
#include "rv-signals.h"

#include <gtk/gtk.h>

/* Stretched to the rectangle. */
void rv_paint_picture(cairo_t *cairo, const RvPicture *picture, double x, double y, double width,
                      double height, cairo_filter_t filter);

/* Strokes the path in @rgb over a dark outline, so that it shows on anything. */
void rv_paint_mark(cairo_t *cairo, const guint8 *rgb);

/* Makes those three bytes the source of @cairo. */
void rv_paint_use_colour(cairo_t *cairo, const guint8 *rgb, double alpha);

/* The text colour of @widget. Here and below, NULL gives black text in a small plain font. */
void rv_paint_use_ink(cairo_t *cairo, gpointer widget, double alpha);

/* From now on ink is black in @cairo, whatever the theme. */
void rv_paint_on_paper(cairo_t *cairo);
/* By how much drawings with words are enlarged in @widget's window: more than 1 while it presents. */
double rv_paint_text_scale(gpointer widget);
int rv_paint_measure(gpointer widget, const char *text);
/* In the current colour. @align is the share of the text that lies left of @x. Returns the width. */
int rv_paint_text(cairo_t *cairo, gpointer widget, double x, double y, double align, const char *format, ...)
    G_GNUC_PRINTF(6, 7);

/* A printf format that shows three digits, or all of a large whole number. */
const char *rv_number_format(float value);
/* As in the layer that says which cue wins. */
const guint8 *rv_cue_colour(const RvStage *cue);

extern const guint8 rv_mark_colour[3];
