#include "rv-descriptors.h"

#include "rv-filters.h"
#include "rv-parallel.h"
#include "rv-resample.h"

enum { CELLS = 4, SIFT_BINS = 8, SIFT_LENGTH = CELLS * CELLS * SIFT_BINS, HOG_BINS = 9 };
enum { GLOBAL_SIDE = 128, GIST_SCALES = 4, GIST_ANGLES = 8 };

/* A channel for each bin. Each gradient is shared between its two nearest. */
static RvImage *orientations(const RvImage *luminance, int bins, float period)
{
    g_autoptr(RvImage) gradient = rv_gradient(luminance, 0);
    RvImage *votes = rv_image_new_like(luminance, bins);
    for (gsize i = 0; i < rv_image_area(luminance); i++) {
        const float dx = gradient->data[i], dy = rv_image_plane(gradient, 1)[i];
        const float place = (atan2f(dy, dx) + 2 * RV_PI) / period * (float)bins;
        const float strength = sqrtf(dx * dx + dy * dy);
        const int bin = (int)place;
        rv_image_plane(votes, bin % bins)[i] = strength * (1 - (place - (float)bin));
        rv_image_plane(votes, (bin + 1) % bins)[i] = strength * (place - (float)bin);
    }
    return votes;
}

typedef struct {
    const float *histograms; /* SIFT_BINS for each pixel. */
    int cell;
    RvField *field;
} Sift;

static inline float length_of(const float *vector)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < SIFT_LENGTH; i++)
        sum += vector[i] * vector[i];
    return sqrtf(sum);
}

RV_VECTORISED static void describe_row(const void *job, int y)
{
    const Sift *sift = job;
    const int width = sift->field->width, reach = sift->cell * (CELLS - 1) / 2;
    for (int x = 0; x < width; x++) {
        float vector[SIFT_LENGTH];
        for (int cell = 0; cell < CELLS * CELLS; cell++) {
            const int column = rv_clamp_index(x - reach + cell % CELLS * sift->cell, width);
            const int row = rv_clamp_index(y - reach + cell / CELLS * sift->cell, sift->field->height);
            memcpy(vector + cell * SIFT_BINS, sift->histograms + ((gsize)row * width + column) * SIFT_BINS,
                   SIFT_BINS * sizeof(float));
        }
        /* Lowe's cap keeps one strong edge from drowning the rest. */
        const float cap = 0.2f * length_of(vector);
        for (int i = 0; i < SIFT_LENGTH; i++)
            vector[i] = rv_min(vector[i], cap);
        const float scale = RV_FIELD_UNIT / (length_of(vector) + 1e-6f);
        gint8 *out = sift->field->values + ((gsize)y * width + x) * SIFT_LENGTH;
        for (int i = 0; i < SIFT_LENGTH; i++)
            out[i] = (gint8)(int)rv_min(scale * vector[i] + 0.5f, 127);
    }
}

RvField *rv_dense_sift(const RvImage *luminance, int cell)
{
    g_autoptr(RvImage) votes = orientations(luminance, SIFT_BINS, 2 * RV_PI);
    g_autoptr(RvImage) pooled = rv_gaussian(votes, 0.45f * (float)cell);
    g_autofree float *histograms = g_new(float, rv_image_area(pooled) * SIFT_BINS);
    for (gsize i = 0; i < rv_image_area(pooled); i++)
        for (int bin = 0; bin < SIFT_BINS; bin++)
            histograms[i * SIFT_BINS + bin] = rv_image_plane(pooled, bin)[i];
    const Sift sift = {histograms, cell, rv_field_new(luminance->width, luminance->height, SIFT_LENGTH)};
    rv_parallel_rows(luminance->height, describe_row, &sift);
    return sift.field;
}

/* Writes the mean of each of CELLS × CELLS blocks of each channel to @out. */
static void average_blocks(const RvImage *image, float *out)
{
    const float share = (float)(CELLS * CELLS) / (float)rv_image_area(image);
    for (int c = 0; c < image->channels; c++)
        for (int y = 0; y < image->height; y++)
            for (int x = 0; x < image->width; x++)
                out[(c * CELLS + y * CELLS / image->height) * CELLS + x * CELLS / image->width] +=
                    share * rv_image_row(image, c, y)[x];
}

RvField *rv_hog(const RvImage *luminance)
{
    g_autoptr(RvImage) square = rv_image_resize(luminance, GLOBAL_SIDE, GLOBAL_SIDE, RV_FILTER_LINEAR);
    g_autoptr(RvImage) votes = orientations(square, HOG_BINS, RV_PI);
    g_autoptr(RvImage) blocks = rv_image_new(1, 1, HOG_BINS * CELLS * CELLS);
    average_blocks(votes, blocks->data);
    for (int i = 0; i < blocks->channels; i++)
        blocks->data[i] = sqrtf(blocks->data[i]);
    return rv_field_from_image(blocks);
}

/* Takes out the local brightness and contrast, so that light matters less than structure. */
static RvImage *whiten(const RvImage *luminance)
{
    RvImage *detail = rv_image_resize(luminance, GLOBAL_SIDE, GLOBAL_SIDE, RV_FILTER_LINEAR);
    g_autoptr(RvImage) local = rv_gaussian(detail, 8);
    for (gsize i = 0; i < rv_image_area(detail); i++) {
        detail->data[i] -= local->data[i];
        local->data[i] = rv_square(detail->data[i]);
    }
    g_autoptr(RvImage) power = rv_gaussian(local, 8);
    for (gsize i = 0; i < rv_image_area(detail); i++)
        detail->data[i] /= 0.05f + sqrtf(power->data[i]);
    return detail;
}

/* A Gabor filter is a Gaussian blur of the picture times a wave. */
static RvImage *gabor_energy(const RvImage *image, float angle)
{
    const float frequency = RV_PI / 2, across = frequency * cosf(angle), down = frequency * sinf(angle);
    g_autoptr(RvImage) waved = rv_image_new_like(image, 2);
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            const float phase = across * (float)x + down * (float)y, value = rv_image_row(image, 0, y)[x];
            rv_image_row(waved, 0, y)[x] = value * cosf(phase);
            rv_image_row(waved, 1, y)[x] = value * sinf(phase);
        }
    }
    g_autoptr(RvImage) response = rv_gaussian(waved, 2.2f);
    return rv_magnitude(response);
}

RvField *rv_gist(const RvImage *luminance)
{
    g_autoptr(RvImage) level = whiten(luminance);
    g_autoptr(RvImage) blocks = rv_image_new(1, 1, GIST_SCALES * GIST_ANGLES * CELLS * CELLS);
    for (int scale = 0; scale < GIST_SCALES; scale++) {
        for (int angle = 0; angle < GIST_ANGLES; angle++) {
            g_autoptr(RvImage) energy = gabor_energy(level, RV_PI * (float)angle / GIST_ANGLES);
            average_blocks(energy, blocks->data + (scale * GIST_ANGLES + angle) * CELLS * CELLS);
        }
        rv_image_replace(&level,
                         rv_image_resize(level, level->width / 2, level->height / 2, RV_FILTER_LINEAR));
    }
    return rv_field_from_image(blocks);
}

RvField *rv_pool_features(const RvImage *features)
{
    g_autoptr(RvImage) pooled = rv_image_resize(features, 4, 3, RV_FILTER_LINEAR);
    return rv_field_from_image(pooled);
}
