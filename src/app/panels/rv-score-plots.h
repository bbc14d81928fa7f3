/* The table and the two plots that show scores, for one picture or for a set. */
#pragma once

#include "rv-plot.h"
#include "rv-score.h"

typedef struct {
    RvLineStyle style;
    const RvScore *score;
} RvScoreSeries;

typedef struct {
    const RvScoreSeries *series;
    int count;
    int chosen; /* The one whose oracle is drawn, and whose row is marked. */
} RvScoreChart;

enum { RV_SCORE_ROW = 18, RV_SCORE_COLUMN = 58 };

/* With as many of the @measures as fit. Their list ends with RV_N_MEASURES. */
void rv_draw_score_table(cairo_t *cairo, gpointer widget, graphene_rect_t room, const RvScoreChart *chart,
                         const RvMeasure *measures);
/* Sparsification and calibration, side by side. With @has_legend they can stand without the table. */
void rv_draw_score_plots(cairo_t *cairo, gpointer widget, graphene_rect_t room, const RvScoreChart *chart,
                         gboolean has_legend);
/* A dash for NaN. */
char *rv_format_figure(double figure);
