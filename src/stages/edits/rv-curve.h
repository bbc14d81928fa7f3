/* The depth curve, as the text of depth.curve: points "IN,OUT" from 0 to 1, separated by spaces. */
#pragma once

#include "rv-image.h"
#include "rv-scope.h"

enum { RV_MOST_CURVE_POINTS = 32 };

typedef struct {
    int count;
    RvPoint points[RV_MOST_CURVE_POINTS]; /* From left to right. */
} RvCurve;

/* An empty text is the diagonal. Fails with RV_ERROR_USAGE. */
gboolean rv_curve_parse(RvCurve *curve, const char *text, GError **error);
char *rv_curve_format(const RvCurve *curve);
/* A smooth line through the points that never overshoots them, and is level beyond the ends. */
float rv_curve_at(const RvCurve *curve, float x);
/* In place. */
void rv_curve_apply(const RvCurve *curve, RvImage *map);
