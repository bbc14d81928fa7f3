/* The sRGB transfer curve and luma. */
#pragma once

#include "rv-math.h"

/* The exact curve, on values from 0 to 1. */
float rv_srgb_to_linear(float encoded);
float rv_srgb_from_linear(float linear);

enum { RV_SRGB_STEPS = 16384 };

/* The same curve for bytes. There and back returns every byte unchanged. */
typedef struct {
    float to_linear[256];
    guint8 from_linear[RV_SRGB_STEPS + 1];
    guint8 mean[256][256]; /* Of two bytes, in linear light. */
} RvSrgbTables;

/* They are made on the first call. */
const RvSrgbTables *rv_srgb_tables(void);

/* From linear light, by those tables. */
static inline guint8 rv_srgb_byte(const RvSrgbTables *tables, float linear)
{
    return tables->from_linear[(int)(rv_clamp(linear, 0, 1) * RV_SRGB_STEPS + 0.5f)];
}

/* BT.601 weights on encoded values, which is what both papers mean by luminance. */
static inline float rv_luma(float red, float green, float blue)
{
    return 0.299f * red + 0.587f * green + 0.114f * blue;
}

/* A cubic within half a percent of the curve, which vectorises and goes on past 0 and 1. It is for mixing:
 * there and back gives the same value. */
static inline float rv_rough_light(float encoded)
{
    const float size = fabsf(encoded);
    return encoded * (0.036f + size * (0.604f + 0.36f * size));
}

/* The way back, by Newton's method from the root of a parabola. */
static inline float rv_rough_encoded(float light)
{
    const float wanted = fabsf(light);
    float value = (sqrtf(0.036f * 0.036f + 3.4f * wanted) - 0.036f) / 1.7f;
    value -= (rv_rough_light(value) - wanted) / (0.036f + value * (1.208f + 1.08f * value));
    value -= (rv_rough_light(value) - wanted) / (0.036f + value * (1.208f + 1.08f * value));
    return copysignf(value, light);
}
