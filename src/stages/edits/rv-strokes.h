/* The artist's strokes, as the text of brush.strokes. docs/formats.md gives its grammar. */
#pragma once

#include "rv-error.h"

typedef enum {
    RV_TOOL_SET,
    RV_TOOL_NEARER,
    RV_TOOL_FARTHER,
    RV_TOOL_FLATTEN,
    RV_TOOL_TRUST,
    RV_TOOL_DISTRUST,
    RV_N_TOOLS
} RvTool;

typedef struct {
    float x, y; /* In fractions of the source's width and height. */
} RvPoint;

typedef struct {
    RvTool tool;
    const char *cue; /* Interned. For the last two tools. */
    float amount;    /* 0 to 1: the nearness to set, how far to push, or how completely to act. */
    float radius;    /* In percent of the picture's size. */
    int frame;
    GArray *points;
} RvStroke;

/* An array of RvStroke. Fails with RV_ERROR_USAGE. */
GArray *rv_strokes_parse(const char *text, GError **error);

/* @text with @stroke at its end. */
char *rv_strokes_append(const char *text, const RvStroke *stroke);
