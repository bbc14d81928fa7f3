/* Draws layers with OpenGL 3.3 or OpenGL ES 3. Every call needs the same context to be current. */
#pragma once

#include "rv-error.h"
#include "rv-layer.h"

typedef struct RvRenderer RvRenderer;

/* How a layer is looked at. None of this reaches the engine. */
typedef struct {
    int width, height; /* Of the viewport. */
    float picture[4];  /* The whole picture's left, top, width and height in it. */
    RvColourMap map;
    float opacity; /* Below 1 the photo shows through. */
    float background[3];
} RvView;

RvRenderer *rv_renderer_new(GError **error);
void rv_renderer_free(RvRenderer *renderer);

/* Uploads only what has changed since the last call. Either layer may be NULL. */
void rv_renderer_draw(RvRenderer *renderer, const RvLayer *layer, const RvLayer *photo, const RvView *view);
