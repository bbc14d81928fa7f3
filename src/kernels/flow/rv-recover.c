#include "rv-recover.h"

#include "rv-filters.h"
#include "rv-parallel.h"
#include "rv-resample.h"

enum { TAPS = 32 };

/* In percent of the size: how far a lost thing is looked for. */
static const float reach = 3.5f;
/* The differences of colour from which a trusted flow is doubted, and from which a pixel is not the one
 * looked for.
 */
static const float doubted = 18 / RV_LEVELS, unlike = 8 / RV_LEVELS;
/* In nearness: less than the first is no step, and the second is one. */
static const float no_step = 0.05f, clear_step = 0.15f;
/* A hole in a subject shows more than a fringe around it, so what is nearer counts this much more. */
static const float nearer_bonus = 2.5f;

/* @x and @y are fractions of the width and height. */
static inline int place_in(const RvImage *image, float x, float y)
{
    return (int)rv_clamp(y * (float)image->height, 0, (float)(image->height - 1)) * image->width +
           (int)rv_clamp(x * (float)image->width, 0, (float)(image->width - 1));
}

/* From 1 for the same colour down to 0. Hue counts for more than brightness, which shading changes. */
static inline float compare(const RvImage *own, int at, const RvImage *other, int place, float tolerance)
{
    const int area = own->width * own->height, other_area = other->width * other->height;
    const float red = other->data[place] - own->data[at];
    const float green = other->data[other_area + place] - own->data[area + at];
    const float blue = other->data[2 * other_area + place] - own->data[2 * area + at];
    const float grey = (red + green + blue) / 3;
    const float difference = rv_square(red) + rv_square(green) + rv_square(blue) - 2 * rv_square(grey);
    return 1 / rv_square(1 + difference / rv_square(tolerance));
}

/* Both work on every other pixel of every other row of a trusted flow. */
static RvImage *new_grid(const RvImage *trusted_flow)
{
    return rv_image_new((trusted_flow->width + 1) / 2, (trusted_flow->height + 1) / 2, 1);
}

RV_VECTORISED void rv_uncertainty_by_colour(const RvImage *colour, const RvKeyView *key)
{
    const RvImage *trusted_flow = key->trusted_flow, own = *colour, other = *key->colour;
    g_autoptr(RvImage) match = new_grid(trusted_flow);
    const int width = match->width;
    for (int row = 0; row < match->height; row++) {
        const float *u = rv_image_row(trusted_flow, RV_FLOW_X, 2 * row);
        const float *v = rv_image_row(trusted_flow, RV_FLOW_Y, 2 * row);
        const float y = ((float)row + 0.5f) / (float)match->height;
        float *out = rv_image_row(match, 0, row);
#pragma omp simd
        for (int column = 0; column < width; column++) {
            const float x = ((float)column + 0.5f) / (float)width;
            out[column] = compare(&own, place_in(&own, x, y), &other,
                                  place_in(&other, x + u[2 * column], y + v[2 * column]), doubted);
        }
    }
    rv_image_replace(&match, rv_image_resize_like(match, trusted_flow));
    float *trust = rv_image_plane(trusted_flow, RV_FLOW_TRUST);
    for (gsize i = 0; i < rv_image_area(trusted_flow); i++)
        trust[i] *= match->data[i];
}

typedef struct {
    const RvImage *colour, *nearness;
    const RvKeyView *keys;
    float progress;
    float dx[TAPS], dy[TAPS];
    RvImage *change;
} Recovery;

/* A pixel, and where each key frame's trusted flow takes it. */
typedef struct {
    float x, y;
    float to_x[2], to_y[2];
} Way;

/* Whether either key frame has another depth than @here within reach. Most lost pixels lie far from any step.
 */
static inline gboolean is_near_step(const Recovery *r, const Way *way, float here)
{
    float farthest = 0;
    for (int k = 0; k < 2; k++) {
        const RvImage *nearness = r->keys[k].nearness;
        for (int tap = TAPS / 2; tap < TAPS; tap += 3)
            farthest = rv_max(
                farthest,
                fabsf(
                    nearness->data[place_in(nearness, way->to_x[k] + r->dx[tap], way->to_y[k] + r->dy[tap])] -
                    here));
    }
    return farthest > no_step;
}

/* By how much the pixels of like colour in the key frames are nearer than @here, as far as there are any. */
static inline float search(const Recovery *r, const Way *way, float here)
{
    const RvImage own = *r->colour;
    const int at = place_in(&own, way->x, way->y);
    float sum = 0, total = 0;
    for (int k = 0; k < 2; k++) {
        const RvImage other = *r->keys[k].colour;
        const float *nearness = r->keys[k].nearness->data, share = (k ? r->progress : 1 - r->progress) / TAPS;
#pragma omp simd reduction(+ : sum, total)
        for (int tap = 0; tap < TAPS; tap++) {
            const int place = place_in(&other, way->to_x[k] + r->dx[tap], way->to_y[k] + r->dy[tap]);
            const float rise = nearness[place] - here;
            const float weight = share * compare(&own, at, &other, place, unlike) *
                                 (1 + nearer_bonus * rv_smoothstep(no_step, clear_step, rise));
            sum += weight * rise;
            total += weight;
        }
    }
    return sum / (total + 0.005f);
}

RV_VECTORISED static void recover_row(const void *job, int row)
{
    const Recovery *r = job;
    for (int column = 0; column < r->change->width; column++) {
        Way way = {((float)column + 0.5f) / (float)r->change->width,
                   ((float)row + 0.5f) / (float)r->change->height};
        float trust = 0, carried[2];
        for (int k = 0; k < 2; k++) {
            const RvKeyView *key = &r->keys[k];
            trust = rv_max(trust, rv_image_row(key->trusted_flow, RV_FLOW_TRUST, 2 * row)[2 * column]);
            way.to_x[k] = way.x + rv_image_row(key->trusted_flow, RV_FLOW_X, 2 * row)[2 * column];
            way.to_y[k] = way.y + rv_image_row(key->trusted_flow, RV_FLOW_Y, 2 * row)[2 * column];
            carried[k] = key->nearness->data[place_in(key->nearness, way.to_x[k], way.to_y[k])];
        }
        const float need = rv_max(1 - rv_smoothstep(0.1f, 0.6f, trust),
                                  rv_smoothstep(no_step, clear_step, fabsf(carried[0] - carried[1])));
        if (need < 0.05f)
            continue;
        const float here = r->nearness->data[place_in(r->nearness, way.x, way.y)];
        if (is_near_step(r, &way, here))
            rv_image_row(r->change, 0, row)[column] = need * search(r, &way, here);
    }
}

RV_VECTORISED void rv_recover_by_colour(const RvImage *colour, const RvKeyView keys[2], float progress,
                                        RvImage *nearness)
{
    g_autoptr(RvImage) change = new_grid(keys[0].trusted_flow);
    Recovery recovery = {colour, nearness, keys, progress, .change = change};
    /* As a sunflower's seeds lie, but denser at the middle. */
    const float golden_angle = 2.399963f;
    for (int tap = 0; tap < TAPS; tap++) {
        const float radius = rv_image_length(colour, reach) * powf(((float)tap + 0.5f) / TAPS, 0.7f);
        recovery.dx[tap] = radius * cosf(golden_angle * (float)tap) / (float)colour->width;
        recovery.dy[tap] = radius * sinf(golden_angle * (float)tap) / (float)colour->height;
    }
    rv_parallel_rows(change->height, recover_row, &recovery);
    rv_image_replace(&change, rv_gaussian(change, 0.5f));
    rv_image_replace(&change, rv_image_resize_like(change, nearness));
    const gsize area = rv_image_area(nearness);
    float *values = nearness->data;
#pragma omp simd
    for (gsize i = 0; i < area; i++)
        values[i] = rv_clamp(values[i] + change->data[i], 0, 1);
}
