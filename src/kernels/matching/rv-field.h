/* A grid of descriptors: unit vectors kept as bytes, so that they are small and quick to compare. */
#pragma once

#include "rv-image.h"

#define RV_FIELD_UNIT 254.0f /* The byte value of 1. Components are cut off at a half. */

typedef struct {
    int width, height, length;
    gint8 values[];
} RvField;

/* Zeroed. Free with g_free(). */
RvField *rv_field_new(int width, int height, int length);

/* Each pixel's channels, scaled to unit length. */
RvField *rv_field_from_image(const RvImage *image);

/* Every @step-th descriptor, starting half a step in. */
RvImage *rv_field_to_image(const RvField *field, int step);

/* How many values it holds. */
static inline gsize rv_field_size(const RvField *field)
{
    return (gsize)field->width * field->height * field->length;
}

/* The vector of one pixel. */
static inline const gint8 *rv_field_at(const RvField *field, int x, int y)
{
    return field->values + ((gsize)y * field->width + x) * field->length;
}

/* Jeong's eq. 1 between @field and the values of another of its shape, as a mean over the grid: 0 to 4. */
float rv_field_distance(const RvField *field, const gint8 *other);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvField, g_free)
