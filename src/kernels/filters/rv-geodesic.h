/* The cost of the cheapest path across a picture, where changes of colour are dear. */
#pragma once

#include "rv-resample.h"

typedef struct {
    float reach;    /* This many pixels cost 1 … */
    float contrast; /* … and so does this much change of colour … */
    float shading;  /* … beyond this much at each step, which is free. */
} RvTerrain;

/* @cost covers the part @box of @colour. It starts as 0 at the sources and large elsewhere. */
void rv_geodesic(RvImage *cost, const RvImage *colour, RvRect box, const RvTerrain *terrain);
