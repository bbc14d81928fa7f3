/* For small motions, flow = turning(x, y) + nearness × travel(x, y) (Longuet-Higgins and Prazdny, 1980). Both
 * terms are linear in the camera's motion. */
#include "rv-parallax.h"

#include "rv-filters.h"
#include "rv-resample.h"
#include "rv-statistics.h"

enum { PAN, TILT, ROLL, ZOOM, PAN_BEND, TILT_BEND, SIDEWAYS, UPWARDS, AHEAD, UNKNOWNS };
enum { GRID = 48, ROUNDS = 10, ROUNDS_ON_GUESS = 4 };

typedef struct {
    float x, y; /* From the centre, in sizes. */
    float u, v, guess, weight;
} Sample;

typedef struct {
    float left_u, left_v;     /* The flow without the turning. */
    float travel_u, travel_v; /* The flow of nearness 1. */
} Split;

static Split split(const float *camera, const Sample *s)
{
    const float bend = camera[PAN_BEND] * s->x + camera[TILT_BEND] * s->y + camera[ZOOM];
    return (Split){.left_u = s->u - (camera[PAN] - camera[ROLL] * s->y + bend * s->x),
                   .left_v = s->v - (camera[TILT] + camera[ROLL] * s->x + bend * s->y),
                   .travel_u = camera[SIDEWAYS] + camera[AHEAD] * s->x,
                   .travel_v = camera[UPWARDS] + camera[AHEAD] * s->y};
}

/* The flow along the direction (@du, @dv), as one row of the least-squares problem. */
static void add_equation(double normal[UNKNOWNS][UNKNOWNS + 1], const Sample *s, float nearness, float du,
                         float dv, float weight)
{
    const float outward = du * s->x + dv * s->y;
    const double row[UNKNOWNS + 1] = {du,
                                      dv,
                                      dv * s->x - du * s->y,
                                      outward,
                                      outward * s->x,
                                      outward * s->y,
                                      nearness * du,
                                      nearness * dv,
                                      nearness * outward,
                                      du * s->u + dv * s->v};
    for (int i = 0; i < UNKNOWNS; i++)
        for (int j = 0; j <= UNKNOWNS; j++)
            normal[i][j] += weight * row[i] * row[j];
}

/* The matrix is positive definite, so elimination needs no pivoting. */
static void solve(double normal[UNKNOWNS][UNKNOWNS + 1], float *camera)
{
    const double ridge = 1e-6 * (normal[PAN][PAN] + normal[TILT][TILT]) + 1e-12;
    for (int i = 0; i < UNKNOWNS; i++)
        normal[i][i] += ridge;
    for (int i = 0; i < UNKNOWNS; i++) {
        for (int other = 0; other < UNKNOWNS; other++) {
            const double factor = other == i ? 0 : normal[other][i] / normal[i][i];
            for (int j = i; j <= UNKNOWNS; j++)
                normal[other][j] -= factor * normal[i][j];
        }
    }
    for (int i = 0; i < UNKNOWNS; i++)
        camera[i] = (float)(normal[i][UNKNOWNS] / normal[i][i]);
}

/* Across the line of travel, flow does not depend on depth. Later rounds lean on that, and so come free of
 * the guess. What moves by itself fits neither way, and loses its weight. */
static void refit(const Sample *samples, int count, float noise, gboolean free_of_guess, float *camera)
{
    g_autofree float *misses = g_new(float, count);
    for (int i = 0; i < count; i++) {
        const Split s = split(camera, &samples[i]);
        misses[i] =
            hypotf(s.left_u - samples[i].guess * s.travel_u, s.left_v - samples[i].guess * s.travel_v);
    }
    const float typical_miss = rv_square(rv_quantile(misses, count, 0.5f)) + rv_square(noise);
    double normal[UNKNOWNS][UNKNOWNS + 1] = {{0}};
    for (int i = 0; i < count; i++) {
        const Split s = split(camera, &samples[i]);
        const float speed = hypotf(s.travel_u, s.travel_v);
        const float du = speed > 0 ? s.travel_u / speed : 1;
        const float dv = speed > 0 ? s.travel_v / speed : 0;
        const float along = s.left_u * du + s.left_v * dv - samples[i].guess * speed;
        const float across = s.left_v * du - s.left_u * dv;
        const float trust = samples[i].weight / (typical_miss + rv_square(misses[i]));
        const float seen = samples[i].guess + along * speed / (speed * speed + 25 * rv_square(noise));
        add_equation(normal, &samples[i], samples[i].guess, du, dv, trust);
        add_equation(
            normal, &samples[i], free_of_guess ? rv_clamp(seen, -0.5f, 2) : samples[i].guess, -dv, du,
            free_of_guess ? trust + samples[i].weight / (rv_square(noise) + across * across) : trust);
    }
    solve(normal, camera);
}

static Sample sample_at(const RvImage *flow, const RvImage *guess, const RvImage *texture, int x, int y)
{
    const float size = rv_image_length(flow, 100);
    return (Sample){.x = ((float)x - (float)flow->width / 2) / size,
                    .y = ((float)y - (float)flow->height / 2) / size,
                    .u = rv_image_row(flow, 0, y)[x],
                    .v = rv_image_row(flow, 1, y)[x],
                    .guess = rv_image_row(guess, 0, y)[x],
                    .weight = rv_image_row(texture, 0, y)[x]};
}

/* From 0 on a blank wall to 1 where there is plenty to track. */
static RvImage *measure_texture(const RvImage *luminance)
{
    g_autoptr(RvImage) gradient = rv_gradient(luminance, 0);
    g_autoptr(RvImage) slope = rv_magnitude(gradient);
    RvImage *texture = rv_gaussian(slope, rv_image_length(slope, 0.8f));
    for (gsize i = 0; i < rv_image_area(texture); i++)
        texture->data[i] =
            rv_square(texture->data[i]) / (rv_square(texture->data[i]) + rv_square(3 / RV_LEVELS)) + 1e-3f;
    return texture;
}

static void fit_camera(const RvImage *flow, const RvImage *guess, const RvImage *texture, float noise,
                       float *camera)
{
    g_autofree Sample *samples = g_new(Sample, GRID * GRID);
    for (int i = 0; i < GRID * GRID; i++)
        samples[i] = sample_at(flow, guess, texture, (2 * (i % GRID) + 1) * flow->width / (2 * GRID),
                               (2 * (i / GRID) + 1) * flow->height / (2 * GRID));
    for (int round = 0; round < ROUNDS; round++)
        refit(samples, GRID * GRID, noise, round >= ROUNDS_ON_GUESS, camera);
}

RvParallax rv_parallax(const RvImage *flow, const RvImage *guess, const RvImage *luminance, float noise)
{
    g_autoptr(RvImage) texture = measure_texture(luminance);
    float camera[UNKNOWNS] = {0};
    fit_camera(flow, guess, texture, noise, camera);

    const RvParallax out = {rv_image_new_like(flow, 1), rv_image_new_like(flow, 1),
                            rv_image_new_like(flow, 2)};
    g_autoptr(RvImage) astray = rv_image_new_like(flow, 1);
    for (int y = 0, i = 0; y < flow->height; y++) {
        for (int x = 0; x < flow->width; x++, i++) {
            const Sample sample = sample_at(flow, guess, texture, x, y);
            const Split s = split(camera, &sample);
            const float speed_squared = rv_square(s.travel_u) + rv_square(s.travel_v) + 1e-12f;
            out.nearness->data[i] =
                rv_clamp((s.left_u * s.travel_u + s.left_v * s.travel_v) / speed_squared, -0.5f, 2);
            out.precision->data[i] = speed_squared;
            out.flow->data[i] = s.left_u;
            rv_image_plane(out.flow, 1)[i] = s.left_v;
            astray->data[i] = rv_square(s.left_v * s.travel_u - s.left_u * s.travel_v) / speed_squared;
        }
    }
    /* The error across the line of travel can be seen, and stands for the error along it. */
    g_autoptr(RvImage) error = rv_gaussian(astray, rv_image_length(astray, 1));
    /* A rolling shutter and a real lens bend a quick turn in ways that pass for parallax. */
    const float unmodelled =
        rv_square(0.05f) * (rv_square(camera[PAN]) + rv_square(camera[TILT]) + rv_square(camera[ROLL] / 2));
    const float typical_error = rv_quantile(error->data, rv_image_area(error), 0.5f);
    for (gsize i = 0; i < rv_image_area(error); i++)
        out.precision->data[i] /=
            (rv_square(noise) + typical_error) / texture->data[i] + 4 * error->data[i] + unmodelled;
    return out;
}

float rv_flow_beyond_turning(const RvImage *flow)
{
    g_autoptr(RvImage) grid = rv_image_resize(flow, GRID, GRID, RV_FILTER_LINEAR);
    const float *u = grid->data;
    const float *v = rv_image_plane(grid, 1);
    const float aspect = (float)flow->width / (float)flow->height;
    float x[GRID * GRID], y[GRID * GRID], speed[GRID * GRID], left[GRID * GRID];
    for (int row = 0, i = 0; row < GRID; row++) {
        for (int column = 0; column < GRID; column++, i++) {
            x[i] = aspect * ((float)column - (GRID - 1) / 2.0f);
            y[i] = (float)row - (GRID - 1) / 2.0f;
        }
    }
    const gsize count = rv_image_area(grid);
    const float pan = rv_mean(u, count);
    const float tilt = rv_mean(v, count);
    const float roll =
        (rv_dot(x, v, count) - rv_dot(y, u, count)) / (rv_dot(x, x, count) + rv_dot(y, y, count));
    for (gsize i = 0; i < count; i++) {
        speed[i] = hypotf(u[i], v[i]);
        left[i] = hypotf(u[i] - pan + roll * y[i], v[i] - tilt - roll * x[i]);
    }
    return rv_quantile(left, count, 0.5f) / (rv_quantile(speed, count, 0.5f) + 1e-6f);
}

void rv_parallax_clear(RvParallax *parallax)
{
    rv_image_unref(parallax->nearness);
    rv_image_unref(parallax->precision);
    rv_image_unref(parallax->flow);
}
