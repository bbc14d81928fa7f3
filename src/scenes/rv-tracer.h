/* Finds what a ray hits. */
#pragma once

#include "rv-world.h"

typedef struct RvTracer RvTracer;

typedef struct {
    const RvSolid *solid;
    float distance; /* In lengths of the ray's direction. */
    RvVec normal;   /* Unit, in the solid's own axes. */
    RvVec colour;   /* Of a triangle. */
} RvHit;

/* @solids must outlive the tracer. */
RvTracer *rv_tracer_new(const GArray *solids);
void rv_tracer_free(RvTracer *tracer);

/* The nearest surface that the ray enters before @reach. Its solid is NULL if there is none. */
RvHit rv_tracer_cast(const RvTracer *tracer, RvVec origin, RvVec direction, float reach);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvTracer, rv_tracer_free)
