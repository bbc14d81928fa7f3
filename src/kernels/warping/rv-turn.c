#include "rv-turn.h"

#include "rv-parallel.h"

typedef struct {
    const RvImage *image;
    float cosine, sine, outside;
    RvImage *out;
} Turning;

void rv_turned_size(const RvImage *image, float angle, int *width, int *height)
{
    const float cosine = fabsf(cosf(angle)), sine = fabsf(sinf(angle));
    *width = MAX(rv_round(cosine * (float)image->width + sine * (float)image->height), 1);
    *height = MAX(rv_round(sine * (float)image->width + cosine * (float)image->height), 1);
}

static void turn_row(const void *job, int y)
{
    const Turning *t = job;
    const float half_width = (float)t->image->width / 2, half_height = (float)t->image->height / 2;
    const float down = (float)y + 0.5f - (float)t->out->height / 2;
    for (int x = 0; x < t->out->width; x++) {
        const float across = (float)x + 0.5f - (float)t->out->width / 2;
        const float u = t->cosine * across - t->sine * down, v = t->sine * across + t->cosine * down;
        const gboolean is_filled = !isnan(t->outside) && (fabsf(u) > half_width || fabsf(v) > half_height);
        for (int c = 0; c < t->out->channels; c++)
            rv_image_row(t->out, c, y)[x] =
                is_filled ? t->outside
                          : rv_image_sample(t->image, c, u + half_width - 0.5f, v + half_height - 0.5f);
    }
}

RvImage *rv_turn(const RvImage *image, float angle, int width, int height, float outside)
{
    const Turning turning = {.image = image,
                             .cosine = cosf(angle),
                             .sine = sinf(angle),
                             .outside = outside,
                             .out = rv_image_new(width, height, image->channels)};
    rv_parallel_rows(height, turn_row, &turning);
    return turning.out;
}
