/* Straight lines in a picture, and the point that they run to. */
#pragma once

#include "rv-image.h"

typedef struct {
    float x, y;   /* Its middle, in pixels. */
    float dx, dy; /* A unit vector along it. */
    float length;
} RvLine;

/* The RvLines of at least that length, longest first. They grow from pixels whose gradients agree, as in the
 * line segment detector of von Gioi et al. (2010). */
GArray *rv_find_lines(const RvImage *luminance, float least_length);

typedef struct {
    float x, y;
    /* The length of the lines that run to it, in sizes of the picture. Lines of one direction fix no point,
     * and count for little. */
    float support;
} RvVanishingPoint;

/* Among the lines that are neither upright nor level, within a picture's size of @size. @tolerance is in
 * radians. */
RvVanishingPoint rv_find_vanishing_point(const GArray *lines, const RvImage *size, float tolerance);
/* From 0 to 1, how well @line runs to @point. */
float rv_line_runs_to(const RvLine *line, RvVanishingPoint point, float tolerance);
