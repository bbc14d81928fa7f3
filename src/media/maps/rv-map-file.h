/* Reading depth maps, and what their values mean. */
#pragma once

#include "rv-reader.h"

typedef enum { RV_DEPTH_UNSAID, RV_DEPTH_DISTANCE, RV_DEPTH_NEARNESS } RvDepthIs;

typedef struct {
    /* One channel. Whole numbers of 8 or 16 bits run from 0 to 1; floats come as they are, infinity and
     * NaN included. */
    RvImage *values;
    float white;            /* The stored number that 1 stands for: 255, 65535 or 1. */
    gboolean says_distance; /* As an EXR's Z channel does. */
    gboolean zero_is_sky;   /* As for a renderer. For a sensor it is a hole. */
} RvStoredMap;

static inline gboolean rv_map_holds_distance(const RvStoredMap *map, RvDepthIs holds)
{
    return holds == RV_DEPTH_DISTANCE || (holds == RV_DEPTH_UNSAID && map->says_distance);
}

/* Errors name @path. */
gboolean rv_map_read(const char *path, RvStoredMap *map, GError **error);

/* In place, to 1 / distance. The sky becomes 0, and a distance that is unknown NaN. */
void rv_distance_to_nearness(RvImage *map, gboolean zero_is_sky);

/* Fails, naming both sizes, unless @map has the shape of a picture of that size. Its pixels may also be as
 * much narrower as @stretch says, like those of an anamorphic video. */
gboolean rv_check_map_shape(const RvImage *map, int width, int height, double stretch, GError **error);
