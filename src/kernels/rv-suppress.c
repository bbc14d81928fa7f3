#include "rv-suppress.h"

#include "rv-parallel.h"

enum { VOTES, VOTED, SPREAD, N_SUMS };

typedef struct {
    const RvImage *luminance;
    int radius;
    float space_falloff, luminance_falloff;
    const RvSuppressedCue *cues;
    int n_cues;
} Suppression;

/* Adds the neighbours at one offset to the sums of a row. */
static inline void add_neighbours(const Suppression *s, int y, int dx, int dy, float *similarity,
                                  float *total, RvImage *sums)
{
    const int first = MAX(0, -dx), end = MIN(sums->width, sums->width - dx);
    const float *own = rv_image_row(s->luminance, 0, y), *other = rv_image_row(s->luminance, 0, y + dy);
    const float apart = (float)(dx * dx + dy * dy) * s->space_falloff, falloff = s->luminance_falloff;
#pragma omp simd
    for (int x = first; x < end; x++) {
        similarity[x] = rv_decay(apart + rv_square(other[x + dx] - own[x]) * falloff);
        total[x] += similarity[x];
    }
    for (int c = 0; c < s->n_cues; c++) {
        const float *centre = rv_image_row(s->cues[c].nearness, 0, y),
                    *nearness = rv_image_row(s->cues[c].nearness, 0, y + dy);
        const float *posterior = rv_image_row(s->cues[c].posterior, 0, y + dy);
        float *votes = rv_image_row(sums, c, VOTES), *voted = rv_image_row(sums, c, VOTED),
              *spread = rv_image_row(sums, c, SPREAD);
#pragma omp simd
        for (int x = first; x < end; x++) {
            const float vote = similarity[x] * posterior[x + dx];
            votes[x] += vote;
            voted[x] += vote * nearness[x + dx];
            spread[x] += similarity[x] * rv_square(nearness[x + dx] - centre[x]);
        }
    }
}

RV_VECTORISED static void suppress_row(const void *job, int y)
{
    const Suppression *s = job;
    const int width = s->luminance->width;
    g_autoptr(RvImage) sums = rv_image_new(width, N_SUMS, s->n_cues);
    g_autofree float *similarity = g_new(float, width);
    g_autofree float *total = g_new0(float, width);
    for (int dy = MAX(-s->radius, -y); dy <= MIN(s->radius, s->luminance->height - 1 - y); dy++)
        for (int dx = -s->radius; dx <= s->radius; dx++)
            add_neighbours(s, y, dx, dy, similarity, total, sums);
    for (int c = 0; c < s->n_cues; c++) {
        for (int x = 0; x < width; x++) {
            rv_image_row(s->cues[c].suppressed, 0, y)[x] =
                rv_image_row(sums, c, VOTED)[x] / rv_image_row(sums, c, VOTES)[x];
            rv_image_row(s->cues[c].variance, 0, y)[x] =
                RV_LEVELS * RV_LEVELS * rv_image_row(sums, c, SPREAD)[x] / total[x];
        }
    }
}

void rv_suppress(const RvImage *luminance, int radius, float sigma_space, float sigma_luminance,
                 RvSuppressedCue *cues, int n_cues)
{
    for (int c = 0; c < n_cues; c++) {
        cues[c].suppressed = rv_image_new_like(luminance, 1);
        cues[c].variance = rv_image_new_like(luminance, 1);
    }
    const Suppression suppression = {
        luminance, radius, 0.5f / rv_square(sigma_space), 0.5f / rv_square(sigma_luminance), cues, n_cues};
    rv_parallel_rows(luminance->height, suppress_row, &suppression);
}
