/* Draws layers with OpenGL 3.3 or OpenGL ES 3. Every call needs the same context to be current. */
#pragma once

#include "rv-gl-warp.h"

#include <gio/gio.h>

typedef struct RvRenderer RvRenderer;

/* How a layer is looked at. None of this reaches the engine. */
typedef struct {
    int width, height; /* Of the viewport. */
    float picture[4];  /* The whole picture's left, top, width and height in it. */
    RvColourMap map;
    float opacity; /* Below 1 the photo shows through. */
    float background[3];
    RvRect clip; /* Only this part is drawn, unless it is empty. */
    int views;   /* If above 1, the layer holds that many, one above the other, with the rightmost on top. */
    float viewpoint; /* Among those, from -1, the leftmost, to 1. */
} RvView;

/* From where a relief is seen. */
typedef struct {
    float yaw, pitch; /* Radians. */
    float depth;      /* From the farthest to the nearest, in widths of the picture. */
} RvOrbit;

/* For the current OpenGL context. */
RvRenderer *rv_renderer_new(GError **error);
void rv_renderer_free(RvRenderer *renderer);

/* Either layer may be NULL. */
void rv_renderer_draw(RvRenderer *renderer, const RvLayer *layer, const RvLayer *photo, const RvView *view);
/* The stereo picture that @warping makes of @picture. */
void rv_renderer_draw_stereo(RvRenderer *renderer, const RvLayer *picture, const RvWarping *warping,
                             const RvView *view);

/* The photo, raised by @nearness. The framebuffer needs a depth buffer. */
void rv_renderer_draw_relief(RvRenderer *renderer, const RvLayer *nearness, const RvLayer *photo,
                             const RvView *view, RvOrbit orbit);
/* A layer's pixels are uploaded once, and kept for as long as they are drawn between any two of these calls.
 */
void rv_renderer_end_frame(RvRenderer *renderer);
