/* Random materials and things, for the scene kinds to arrange. */
#pragma once

#include "rv-world.h"

typedef struct {
    RvWorld *world;
    GRand *random;
    const GPtrArray *photos;
    /* Where the thing being built stands. Its parts are given in these axes and units. */
    RvVec origin;
    RvAxes axes;
    float scale;
} RvBuilder;

/* C leaves the order of arguments open, and a seed must give one world under every compiler. So a statement
 * draws at most once, and these draw several numbers where several are needed. */
float rv_draw(RvBuilder *builder, float low, float high);
int rv_draw_int(RvBuilder *builder, int low, int high);
gboolean rv_draw_chance(RvBuilder *builder, float chance);
RvVec rv_draw_vec(RvBuilder *builder, RvVec low, RvVec high);
RvVec rv_draw_colour(RvBuilder *builder, float saturation);

/* Any surface that suits a thing of @size metres. */
RvMaterial rv_draw_material(RvBuilder *builder, float size);
/* A surface of @pattern in about @colour. */
RvMaterial rv_draw_surface(RvBuilder *builder, RvPattern pattern, RvVec colour, float period);

void rv_builder_place(RvBuilder *builder, RvVec origin, float yaw, float scale);
/* The same, turned at random. */
void rv_builder_drop(RvBuilder *builder, RvVec origin, float scale);
void rv_builder_add(RvBuilder *builder, RvSolidForm form, RvVec centre, RvVec half_size, RvMaterial material);

/* Each stands at the builder's place, life-size at scale 1. */
void rv_prop_person(RvBuilder *builder);
void rv_prop_animal(RvBuilder *builder);
void rv_prop_tree(RvBuilder *builder);
void rv_prop_car(RvBuilder *builder);
void rv_prop_pole(RvBuilder *builder);
void rv_prop_fence(RvBuilder *builder);
void rv_prop_furniture(RvBuilder *builder);
/* These are about one unit tall. */
void rv_prop_plant(RvBuilder *builder);
void rv_prop_object(RvBuilder *builder);
