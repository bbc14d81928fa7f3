/* Drawing evidence on a colour image. Places are in fractions of its width and height. */
#pragma once

#include "rv-image.h"

typedef struct {
    float x, y;
} RvPoint;

typedef struct {
    float red, green, blue;
} RvInk;

#define RV_INK_YELLOW ((RvInk){1, 0.85f, 0.1f})
#define RV_INK_BLUE ((RvInk){0.2f, 0.75f, 1})
#define RV_INK_PINK ((RvInk){1, 0.25f, 0.6f})

/* A darker and paler copy of @colour, on which ink stands out. */
RvImage *rv_drawing_ground(const RvImage *colour);
/* With round ends, so a line of no length is a dot. @radius is in percent of the image's size. */
void rv_drawing_line(RvImage *sketch, RvPoint from, RvPoint to, float radius, RvInk ink);
void rv_drawing_ring(RvImage *sketch, RvPoint centre, float radius, RvInk ink);
void rv_drawing_arrow(RvImage *sketch, RvPoint from, RvPoint to, RvInk ink);

/* The place of a pixel's centre. */
static inline RvPoint rv_point_in(const RvImage *image, float x, float y)
{
    return (RvPoint){(x + 0.5f) / (float)image->width, (y + 0.5f) / (float)image->height};
}
