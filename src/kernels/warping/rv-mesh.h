/* A depth map as triangles in space. */
#pragma once

#include "rv-image.h"

typedef struct {
    GArray *points;    /* Three floats each: right, up, and towards the camera, which stands at 0. */
    GArray *places;    /* Two floats each: where in the picture, in fractions from its top left. */
    GArray *triangles; /* Three guint32 each, anticlockwise as the camera sees them. */
} RvMesh;

/* From the camera it looks just like the picture. Depth is relative, so the lens is taken to span 50 degrees,
 * and the scene to lie from 1 to 8 metres. It is torn at steps in depth. */
RvMesh rv_mesh_of(const RvImage *nearness, gboolean is_sphere);
void rv_mesh_clear(RvMesh *mesh);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RvMesh, rv_mesh_clear)
