/* Making both eyes on the GPU, for playback. */
#pragma once

#include "rv-layer.h"
#include "rv-stereo.h"

#include <epoxy/gl.h>

/* What turns an opaque, flat picture into a stereo one. */
typedef struct {
    RvLayer *nearness; /* Of the picture's size. */
    RvRig rig;
    RvLayout layout;
} RvWarping;

typedef struct {
    GLuint program, framebuffer, texture;
    int width, height; /* Of the packed picture in the texture. */
} RvGlWarp;

gboolean rv_gl_warp_init(RvGlWarp *warp, GError **error);
void rv_gl_warp_clear(RvGlWarp *warp);

/* Draws into the texture. The program must be in use, with its two samplers and a vertex array bound. */
void rv_gl_warp_run(RvGlWarp *warp, const RvWarping *warping);

/* Whether the current context draws with a GPU, unless RELIEVO_WARP says "gpu" or "cpu". */
gboolean rv_gl_has_gpu(void);
