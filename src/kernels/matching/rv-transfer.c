#include "rv-transfer.h"

#include "rv-conjugate.h"

enum { REWEIGHTINGS = 8, ITERATIONS = 40 };
/* The normal equations: each pixel's own weight, those of its links to the right and down, and the sums. */
enum { OWN, LINKS, SUMS = LINKS + 2, N_TERMS };

static float reweigh(float residual)
{
    return 1 / sqrtf(residual * residual + 1e-4f);
}

static gboolean has_link(const RvImage *map, int pixel, int down)
{
    return down ? pixel + map->width < (int)rv_image_area(map) : (pixel + 1) % map->width != 0;
}

static void add_link(const RvTransfer *t, const RvImage *map, RvImage *system, int i, int down)
{
    const int next = i + (down ? map->width : 1);
    const float step = map->data[next] - map->data[i];
    const float likeness =
        1 / (1 + expf((fabsf(t->luminance->data[next] - t->luminance->data[i]) - 0.05f) / 0.01f));
    float total = t->smoothness * likeness * reweigh(step), sum = 0;
    for (int k = 0; k < t->values->channels; k++) {
        const float wanted = rv_image_plane(t->steps[down], k)[i];
        const float weight = t->step_weight * rv_image_plane(t->weights, k)[i] * reweigh(step - wanted);
        total += weight;
        sum += weight * wanted;
    }
    rv_image_plane(system, LINKS + down)[i] = total;
    rv_image_plane(system, SUMS)[i] -= sum;
    rv_image_plane(system, SUMS)[next] += sum;
}

static RvImage *set_up(const RvTransfer *t, const RvImage *map)
{
    RvImage *system = rv_image_new_like(map, N_TERMS);
    for (int i = 0; i < (int)rv_image_area(map); i++) {
        for (int k = -1; k < t->values->channels; k++) {
            const float wanted = k < 0 ? t->prior->data[i] : rv_image_plane(t->values, k)[i];
            const float weight = (k < 0 ? t->prior_weight + 1e-4f : rv_image_plane(t->weights, k)[i]) *
                                 reweigh(map->data[i] - wanted);
            rv_image_plane(system, OWN)[i] += weight;
            rv_image_plane(system, SUMS)[i] += weight * wanted;
        }
        for (int down = 0; down < 2; down++)
            if (has_link(map, i, down))
                add_link(t, map, system, i, down);
    }
    return system;
}

static void multiply(const void *terms, const float *in, float *out)
{
    const RvImage *system = terms;
    const int area = (int)rv_image_area(system);
    for (int i = 0; i < area; i++)
        out[i] = rv_image_plane(system, OWN)[i] * in[i];
    for (int down = 0; down < 2; down++) {
        const int stride = down ? system->width : 1;
        for (int i = 0; i + stride < area; i++) {
            const float pull = rv_image_plane(system, LINKS + down)[i] * (in[i] - in[i + stride]);
            out[i] += pull;
            out[i + stride] -= pull;
        }
    }
}

RvImage *rv_transfer_solve(const RvTransfer *problem)
{
    RvImage *map = rv_image_copy(problem->prior);
    for (gsize i = 0; i < rv_image_area(map); i++) {
        float total = problem->prior_weight + 1e-4f;
        for (int k = 0; k < problem->values->channels; k++) {
            const float weight = rv_image_plane(problem->weights, k)[i];
            total += weight;
            map->data[i] = rv_mix(map->data[i], rv_image_plane(problem->values, k)[i], weight / total);
        }
    }
    for (int round = 0; round < REWEIGHTINGS; round++) {
        g_autoptr(RvImage) system = set_up(problem, map);
        rv_conjugate_gradients(multiply, system, rv_image_plane(system, SUMS), map, ITERATIONS);
    }
    return map;
}
