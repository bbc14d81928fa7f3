#include "rv-subject.h"

#include "rv-filters.h"
#include "rv-resample.h"

/* As a share of the width. Anything wider counts as background. */
static const float widest_subject = 0.6f;

/* Each value becomes the greatest within @radius, times @sign. */
RV_VECTORISED static void dilate_row(float *row, int width, int radius, float sign, float *copy)
{
    for (int x = 0; x < width; x++)
        copy[x] = row[x] *= sign;
    for (int shift = 1; shift <= MIN(radius, width - 1); shift++) {
        for (int x = 0; x < width - shift; x++)
            row[x] = rv_max(row[x], copy[x + shift]);
        for (int x = shift; x < width; x++)
            row[x] = rv_max(row[x], copy[x - shift]);
    }
}

RvImage *rv_find_prominence(const RvImage *nearness)
{
    const int width = nearness->width, radius = (int)(widest_subject * (float)width / 2);
    RvImage *prominence = rv_image_copy(nearness);
    g_autofree float *copy = g_new0(float, width);
    for (int y = 0; y < nearness->height; y++) {
        float *row = rv_image_row(prominence, 0, y);
        /* Dilating the negative erodes. */
        dilate_row(row, width, radius, -1, copy);
        dilate_row(row, width, radius, -1, copy);
        for (int x = 0; x < width; x++)
            row[x] = rv_image_row(nearness, 0, y)[x] - row[x];
    }
    return prominence;
}

/* Near 0 on a step, whose depth belongs to neither side. */
static RvImage *weigh_smoothness(const RvImage *gradient)
{
    const float steep = 4 / rv_image_length(gradient, 100);
    RvImage *weights = rv_magnitude(gradient);
    for (gsize i = 0; i < rv_image_area(weights); i++)
        weights->data[i] = 1 / (1 + rv_square(rv_square(weights->data[i] / steep)));
    return weights;
}

/* A subject stands out, stands upright, and is near the middle. */
static RvImage *weigh_pixels(const RvImage *prominence, const RvImage *gradient, const RvImage *smoothness)
{
    const RvImage downwards = rv_image_view(gradient, 1);
    g_autoptr(RvImage) slope = rv_gaussian(&downwards, rv_image_length(gradient, 1.25f));
    const float width = (float)gradient->width, height = (float)gradient->height;
    RvImage *weights = rv_image_new_like(gradient, 1);
    for (int y = 0; y < weights->height; y++) {
        for (int x = 0; x < weights->width; x++) {
            const gsize i = (gsize)y * weights->width + x;
            const float across = ((float)x + 0.5f) / width - 0.5f, down = ((float)y + 0.5f) / height - 0.5f;
            const float central = rv_decay((rv_square(across / 0.25f) + rv_square(down / 0.4f)) / 2);
            const float upright = 1 / (1 + rv_square(rv_max(slope->data[i], 0) * height / 0.8f));
            const float standing = prominence->data[i] + 0.03f;
            weights->data[i] = standing * sqrtf(standing) * central * upright * smoothness->data[i];
        }
    }
    return weights;
}

/* It saturates, since a face draws far more than its body. */
static void weigh_by_gaze(RvImage *weights, const RvImage *gaze)
{
    g_autoptr(RvImage) fitted = rv_image_fit(gaze, weights);
    for (gsize i = 0; i < rv_image_area(weights); i++) {
        const float drawn = fitted->data[i] / (fitted->data[i] + 0.2f);
        weights->data[i] *= drawn * drawn * drawn;
    }
}

RvImage *rv_find_subject(const RvImage *nearness, const RvImage *prominence, const RvImage *gaze)
{
    g_autoptr(RvImage) gradient = rv_gradient(nearness, 0);
    g_autoptr(RvImage) smoothness = weigh_smoothness(gradient);
    RvImage *subject = weigh_pixels(prominence, gradient, smoothness);
    if (gaze)
        weigh_by_gaze(subject, gaze);
    /* One compact thing wins over many scattered ones, and then all its parts count alike. */
    g_autoptr(RvImage) around = rv_gaussian(subject, rv_image_length(subject, 6));
    float most = 1e-30f;
    for (gsize i = 0; i < rv_image_area(subject); i++) {
        subject->data[i] *= around->data[i];
        most = rv_max(most, subject->data[i]);
    }
    for (gsize i = 0; i < rv_image_area(subject); i++)
        subject->data[i] *= smoothness->data[i] / (subject->data[i] + 0.1f * most);
    return subject;
}
