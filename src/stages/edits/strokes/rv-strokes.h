/* The artist's strokes, as the text of brush.strokes. docs/formats.md gives its grammar. */
#pragma once

#include "rv-key.h"
#include "rv-scope.h"

typedef enum {
    /* These spread through the region that they are drawn in. */
    RV_TOOL_SET,
    RV_TOOL_NEARER,
    RV_TOOL_FARTHER,
    RV_TOOL_FLATTEN,
    RV_TOOL_TRUST,
    RV_TOOL_DISTRUST,
    /* These cover just what the brush has passed over. */
    RV_TOOL_PAINT,
    RV_TOOL_SMOOTH,
    RV_TOOL_ERASE,
    /* These do so too, but on an object's matte. */
    RV_TOOL_INCLUDE,
    RV_TOOL_EXCLUDE,
    RV_N_TOOLS
} RvTool;

static inline gboolean rv_tool_spreads(RvTool tool)
{
    return tool < RV_TOOL_PAINT;
}

static inline gboolean rv_tool_weighs_cue(RvTool tool)
{
    return tool == RV_TOOL_TRUST || tool == RV_TOOL_DISTRUST;
}

static inline gboolean rv_tool_paints_matte(RvTool tool)
{
    return tool >= RV_TOOL_INCLUDE;
}

static inline gboolean rv_tool_changes_depth(RvTool tool)
{
    return !rv_tool_weighs_cue(tool) && !rv_tool_paints_matte(tool);
}

static inline gboolean rv_tool_pushes(RvTool tool)
{
    return tool == RV_TOOL_NEARER || tool == RV_TOOL_FARTHER;
}

static inline gboolean rv_tool_has_softness(RvTool tool)
{
    return !rv_tool_spreads(tool) || rv_tool_pushes(tool);
}

/* Whether its amount is a nearness, and not a strength. */
static inline gboolean rv_tool_sets_nearness(RvTool tool)
{
    return tool == RV_TOOL_SET || tool == RV_TOOL_PAINT;
}

/* Translated. */
const char *rv_tool_title(RvTool tool);

/* Keeps a stroke to an object, or to everything but it. For a matte's tools, it names the object. */
typedef struct {
    int object; /* 0 for none. */
    gboolean is_outside;
} RvConfinement;

enum { RV_WIDEST_SPREAD = 30, RV_LARGEST_RADIUS = 50 };

typedef struct {
    RvTool tool;
    const char *cue; /* Interned. For the tools that weigh one. */
    float amount;    /* 0 to 1: the nearness to set, how far to push, or how completely to act. */
    float radius;    /* In percent of the picture's size. */
    float spread;    /* In radii, for a tool that spreads. At 0 it is brush.spread. */
    float softness;  /* The share of the radius over which it fades, or for a push how far it is a dome. */
    RvConfinement confinement;
    RvScope scope;
    int frame;
    GArray *points;
} RvStroke;

/* Stands for where and when it was drawn. */
RvKey rv_stroke_identity(const RvStroke *stroke);

/* An array of RvStroke. Fails with RV_ERROR_USAGE. */
GArray *rv_strokes_parse(const char *text, GError **error);
char *rv_strokes_format(const GArray *strokes);
/* @text with @stroke at its end. */
char *rv_strokes_append(const char *text, const RvStroke *stroke);
