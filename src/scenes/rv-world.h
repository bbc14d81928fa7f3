/* What a rendered scene is made of. Units are metres; y is up and the camera looks roughly along +z. */
#pragma once

#include "rv-picture.h"

typedef struct {
    float x, y, z;
} RvVec;

static inline RvVec rv_vec_add(RvVec a, RvVec b)
{
    return (RvVec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline RvVec rv_vec_sub(RvVec a, RvVec b)
{
    return (RvVec){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline RvVec rv_vec_mul(RvVec a, RvVec b)
{
    return (RvVec){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline RvVec rv_vec_scale(RvVec a, float factor)
{
    return (RvVec){a.x * factor, a.y * factor, a.z * factor};
}

static inline RvVec rv_vec_mix(RvVec a, RvVec b, float share)
{
    return rv_vec_add(a, rv_vec_scale(rv_vec_sub(b, a), share));
}

static inline float rv_vec_dot(RvVec a, RvVec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline RvVec rv_vec_cross(RvVec a, RvVec b)
{
    return (RvVec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline RvVec rv_vec_unit(RvVec a)
{
    return rv_vec_scale(a, 1 / sqrtf(rv_vec_dot(a, a) + 1e-20f));
}

/* Three unit vectors at right angles. */
typedef struct {
    RvVec right, up, ahead;
} RvAxes;

/* Radians. Positive yaw turns right and positive pitch looks up. */
RvAxes rv_axes_new(float yaw, float pitch, float roll);

/* From a thing's own axes to the world's. */
static inline RvVec rv_axes_to_world(const RvAxes *axes, RvVec v)
{
    return rv_vec_add(rv_vec_add(rv_vec_scale(axes->right, v.x), rv_vec_scale(axes->up, v.y)),
                      rv_vec_scale(axes->ahead, v.z));
}

/* And back. */
static inline RvVec rv_axes_to_local(const RvAxes *axes, RvVec v)
{
    return (RvVec){rv_vec_dot(v, axes->right), rv_vec_dot(v, axes->up), rv_vec_dot(v, axes->ahead)};
}

typedef enum {
    RV_PATTERN_PLAIN,
    RV_PATTERN_MOTTLED,
    RV_PATTERN_BLOTCHES,
    RV_PATTERN_CHECKS,
    RV_PATTERN_TILES,
    RV_PATTERN_PLANKS,
    RV_PATTERN_STRIPES,
    RV_PATTERN_BRICKS,
    RV_PATTERN_SPOTS,
    RV_PATTERN_PATCHWORK,
    RV_PATTERN_WINDOWS,
    RV_N_PATTERNS
} RvPattern;

typedef struct {
    RvPattern pattern;
    RvVec colour, accent; /* Linear light. */
    float period;         /* Of the pattern or the photo. */
    float gloss, glow;
    const RvPicture *photo; /* Replaces the pattern. */
} RvMaterial;

/* The colour of @material at a point of its surface, which is measured in metres. @footprint is how much
 * of the surface a pixel covers: finer detail fades out. */
RvVec rv_material_colour(const RvMaterial *material, float u, float v, float footprint);

/* Fractal noise from 0 to 1 with features of size 1, and none finer than @footprint. */
float rv_noise(float u, float v, float footprint);

/* A repeatable number from 0 to 1 for a cell. */
float rv_cell_random(int i, int j);

/* Each fills the cube from -1 to 1. Cylinders and cones stand along y. */
typedef enum {
    RV_SOLID_BOX,
    RV_SOLID_BALL,
    RV_SOLID_CYLINDER,
    RV_SOLID_CONE,
    RV_N_SOLIDS,
    /* These two are triangles, which have corners in place of a size. */
    RV_SOLID_WALL = RV_N_SOLIDS, /* It is seen only from the side of its normals. */
    RV_SOLID_SHEET,
} RvSolidForm;

/* In the world's axes. */
typedef struct {
    RvVec position, normal, colour;
} RvVertex;

typedef struct {
    RvSolidForm form;
    RvVec centre, half_size;
    RvAxes axes;
    RvMaterial material;
    RvVertex corners[3];
} RvSolid;

typedef struct {
    RvVec position;
    float yaw, pitch, roll;
    float focal_length; /* In picture sizes, √(width × height). */
    float focus;        /* The distance that is sharp. */
} RvCamera;

typedef struct {
    GArray *solids;
    RvCamera camera;
    RvVec light_position; /* The sun is a lamp far away. */
    RvVec light, ambient;
    RvVec zenith, horizon;
    float cloud_cover; /* 0 to 1. */
    float visibility;  /* The distance at which haze has taken 63 % of the light. */
} RvWorld;
