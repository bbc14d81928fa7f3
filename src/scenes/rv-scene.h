/* Scenes that the project renders itself from a seed, with exact depth. */
#pragma once

#include "rv-world.h"

typedef enum {
    RV_SCENE_ROOM,
    RV_SCENE_CORRIDOR,
    RV_SCENE_STREET,
    RV_SCENE_LANDSCAPE,
    RV_SCENE_FIGURE,
    RV_SCENE_OBJECTS,
    RV_N_EVERYDAY_SCENES,
    /* The rest are those of rv-exhibits.h and rv-illusions.h. */
    RV_N_SCENE_KINDS = RV_N_EVERYDAY_SCENES + 14
} RvSceneKind;

extern const char *const rv_scene_kind_names[RV_N_SCENE_KINDS + 1];

/* The kind that stands for @seed in a mixed collection. */
RvSceneKind rv_scene_kind_for_seed(guint32 seed);

/* @photos, an array of RvPicture or NULL, cover some of the surfaces and must outlive the world. */
RvWorld *rv_world_new(RvSceneKind kind, guint32 seed, const GPtrArray *photos);
void rv_world_free(RvWorld *world);

/* What a teacher may change in a world. Zeroes leave it as it is. */
typedef struct {
    float haze;   /* The optical depth that is added up to the distance in focus. */
    float light;  /* Degrees by which the light goes clockwise round the camera's axis. */
    float focus;  /* Doublings of the distance that is sharp. */
    float height; /* Metres by which the camera rises. It goes on looking at what is in focus. */
    float rise;   /* The same, but it goes on looking in the same direction. */
    float tilt;   /* Degrees by which it looks up. */
    float orbit;  /* Degrees by which it goes to the right, round what is in focus. */
} RvStaging;

void rv_world_stage(RvWorld *world, RvStaging staging);

/* The distance that the sky is given. */
#define RV_SKY_DISTANCE 10000.0f

/* How the world's camera takes one picture. Zeroes mean a pinhole at rest. */
typedef struct {
    int width, height;
    RvVec travel; /* Metres to the right, up and ahead of the camera's place. */
    float turn;   /* Radians to the right. */
    float blur;   /* The radius of the blur of infinity, in percent of the picture's size. */
} RvShot;

/* @distance receives metres along the camera's axis at each pixel's centre. */
RvPicture *rv_world_render(const RvWorld *world, const RvShot *shot, RvImage **distance);

/* Scales distances to 0…1 for a 16-bit map. What lies past 64 times the nearest is as good as infinite, and
 * is cut off there so that the rest keeps its precision. */
void rv_scene_fit_distance(RvImage *distance);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvWorld, rv_world_free)
