/* Small arithmetic that inner loops need inline. */
#pragma once

#include <glib.h>
#include <math.h>
#include <string.h>

#define RV_PI ((float)G_PI)

/* The papers count cue values and colours from 0 to 255. Variances are in these levels, squared. */
#define RV_LEVELS 255.0f

/* Compiles a loop nest once for each vector width and picks one at load time. What it calls in its own
 * file is inlined, or that would be compiled for the narrowest alone. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define RV_VECTORISED __attribute__((flatten, target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define RV_VECTORISED
#endif

static inline float rv_min(float a, float b)
{
    return a < b ? a : b;
}

static inline float rv_max(float a, float b)
{
    return a > b ? a : b;
}

/* NaN becomes @low, so the result is always safe to turn into an index. */
static inline float rv_clamp(float value, float low, float high)
{
    return rv_min(rv_max(value, low), high);
}

/* To the range from 0 to @count - 1. */
static inline int rv_clamp_index(int index, int count)
{
    return index < 0 ? 0 : index >= count ? count - 1 : index;
}

/* Whether any of the values is not zero. */
static inline int rv_any(const float *values, int count)
{
    int any = 0;
    for (int i = 0; i < count; i++)
        any |= values[i] != 0;
    return any;
}

static inline float rv_square(float value)
{
    return value * value;
}

/* The first value at 0, and the second at 1. */
static inline float rv_mix(float from, float to, float share)
{
    return from + (to - from) * share;
}

/* Rises from 0 to 1 between the two bounds, and is level at both. */
static inline float rv_smoothstep(float low, float high, float value)
{
    const float t = rv_clamp((value - low) / (high - low), 0, 1);
    return t * t * (3 - 2 * t);
}

static inline int rv_round(float value)
{
    return (int)floorf(value + 0.5f);
}

// NOLINTBEGIN(bugprone-incorrect-roundings): these values are never negative.
/* From 0…1 to a rounded byte. */
static inline guint8 rv_to_byte(float value)
{
    return (guint8)(rv_clamp(value, 0, 1) * 255 + 0.5f);
}

/* 2 to the power of @f, between -0.5 and 0.5. A macro, so that it takes vectors too. */
#define RV_EXP2_NEAR_0(f)                                                                                    \
    (1 + (f) * (0.69312420f + (f) * (0.24022349f + (f) * (0.05590642f + (f)*0.00966637f))))

/* exp(-@x) for @x ≥ 0, to 2 parts in 100,000. Unlike expf it vectorises, and it never reaches 0. */
static inline float rv_decay(float x)
{
    /* With a plain 40, GCC works out that case ahead, branches to it, and then cannot vectorise. */
    const float power = rv_min(x, 40 + copysignf(0, x)) * 1.442695041f;
    const int whole = (int)(power + 0.5f);
    const float f = (float)whole - power;
    const float rest = RV_EXP2_NEAR_0(f);
    const union {
        gint32 bits;
        float value;
    } scale = {(127 - whole) << 23};
    return rest * scale.value;
}
// NOLINTEND(bugprone-incorrect-roundings)
