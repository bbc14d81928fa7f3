/* Scenes that fool the eye from one place, and give themselves away when the camera orbits. */
#pragma once

#include "rv-props.h"

/* Two equal bars at one distance, before receding rails. */
void rv_illusion_ponzo(RvBuilder *b);
/* Two equal people in a room that only looks square. */
void rv_illusion_ames_room(RvBuilder *b);
/* A face that is pressed into a slab. */
void rv_illusion_hollow_mask(RvBuilder *b);
