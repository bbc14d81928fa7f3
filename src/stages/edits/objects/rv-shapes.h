/* What is done to each object's depth, and how that changes with time, as the text of shaping.keys.
 * docs/formats.md gives its grammar. */
#pragma once

#include "rv-parameter.h"

/* rv_shape_values explains each. */
typedef struct {
    float shift, fix, depth, ground, behind;
    float relief, round, flatten, attach, turn, lean;
    float converge;
    float grow, feather;
} RvShape;

/* Their offsets are those in RvShape. Ends with an empty entry. */
extern const RvParameter rv_shape_values[];

static inline float *rv_shape_value(RvShape *shape, const RvParameter *value)
{
    return G_STRUCT_MEMBER_P(shape, value->offset);
}

/* How the values go from one key to the next. */
typedef enum { RV_EASE_SMOOTH, RV_EASE_LINEAR, RV_EASE_HOLD, RV_N_EASINGS } RvEasing;

/* The frame of the one key of an object that does not change. */
enum { RV_EVERY_FRAME = -1 };

typedef struct {
    int object, frame;
    RvEasing easing;
    RvShape shape;
} RvShapeKey;

/* An array of RvShapeKey, by object and then by frame. Fails with RV_ERROR_USAGE. */
GArray *rv_shape_keys_parse(const char *text, GError **error);
char *rv_shape_keys_format(const GArray *keys);
gboolean rv_shape_keys_check(const char *text, GError **error);

/* The object's last key at or before @frame, or with @direction 1 its first after that. NULL if there is
 * none. */
RvShapeKey *rv_shape_keys_find(const GArray *keys, int object, int frame, int direction);
/* Before its first key and after its last, an object keeps that key's values. Without any it has the
 * defaults. */
RvShape rv_shape_at(const GArray *keys, int object, int frame);
