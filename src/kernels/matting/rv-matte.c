#include "rv-matte.h"

#include "rv-filters.h"
#include "rv-parallel.h"
#include "rv-silhouette.h"

/* Sums over samples: of 1, of red, green and blue, and of their six products. */
enum { COUNT, COLOUR, PRODUCTS = COLOUR + 3, N_MOMENTS = PRODUCTS + 6 };
enum { CONSTANT = 3, N_TERMS };
static const int pairs[6][2] = {{0, 0}, {1, 1}, {2, 2}, {1, 2}, {0, 2}, {0, 1}};

/* In logits. The network draws its outlines a little inside the true ones, and leaves out the fringe. */
static const float growth = 0.8f;
/* In levels²: the least variance of a side's colours. */
static const float noise = 30;
/* Takes the last of each side's own texture out of the matte. */
static const float contrast = 1.2f;

typedef struct {
    const RvPicture *picture;
    RvRegion place;
    const RvImage *logits, *distance;
    const RvMatteOptions *options;
    RvImage *sides[2]; /* Moments of the outside and of the inside. */
    RvImage *terms;
} Fitting;

/* Four single pixels of each cell. Averaged ones would hide how much a texture varies at full size. */
static void sample_row(const void *job, int y)
{
    const Fitting *f = job;
    const RvRect area = rv_region_pixels(f->place, f->picture->width, f->picture->height);
    const float across = (float)area.width / (float)f->terms->width,
                down = (float)area.height / (float)f->terms->height;
    for (int x = 0; x < f->terms->width; x++) {
        const float distance = rv_image_row(f->distance, 0, y)[x];
        const float purity = 1e-3f + rv_smoothstep(0.1f, 0.5f, fabsf(distance) / f->options->reach);
        float *sums = rv_image_row(f->sides[distance > 0], 0, y) + x;
        const gsize plane = rv_image_area(f->terms);
        for (int corner = 0; corner < 4; corner++) {
            const int column = (int)(((float)x + (corner & 1 ? 0.75f : 0.25f)) * across);
            const int row = (int)(((float)y + (corner & 2 ? 0.75f : 0.25f)) * down);
            const RvPixel pixel = rv_picture_get(f->picture, area.x + column, area.y + row);
            sums[COUNT * plane] += purity;
            for (int c = 0; c < 3; c++)
                sums[(COLOUR + c) * plane] += purity * pixel.colour[c];
            for (int p = 0; p < 6; p++)
                sums[(PRODUCTS + p) * plane] +=
                    purity * pixel.colour[pairs[p][0]] * pixel.colour[pairs[p][1]];
        }
    }
}

/* Adds that side's covariance to @covariance. FALSE if it has no samples nearby. */
static gboolean describe_side(const RvImage *moments, gsize cell, float mean[3], float covariance[6])
{
    const float count = moments->data[cell];
    if (count < 1e-6f)
        return FALSE;
    for (int c = 0; c < 3; c++)
        mean[c] = rv_image_plane(moments, COLOUR + c)[cell] / count;
    for (int p = 0; p < 6; p++)
        covariance[p] +=
            rv_image_plane(moments, PRODUCTS + p)[cell] / count - mean[pairs[p][0]] * mean[pairs[p][1]];
    return TRUE;
}

/* By Cramer's rule, for a symmetric matrix in the order of the pairs. */
static void solve(const float m[6], const float vector[3], float solution[3])
{
    const double a = m[0], b = m[1], c = m[2], d = m[3], e = m[4], f = m[5];
    const double inverse[3][3] = {{b * c - d * d, d * e - c * f, d * f - b * e},
                                  {d * e - c * f, a * c - e * e, e * f - a * d},
                                  {d * f - b * e, e * f - a * d, a * b - f * f}};
    const double determinant = a * inverse[0][0] + f * inverse[0][1] + e * inverse[0][2];
    for (int i = 0; i < 3; i++)
        solution[i] =
            (float)((inverse[i][0] * vector[0] + inverse[i][1] * vector[1] + inverse[i][2] * vector[2]) /
                    determinant);
}

/* Fisher's discriminant of the two sides gives an alpha, and how well it parts them is that alpha's
 * precision. Fills in their product, and returns the precision. */
static float ask_colour(const Fitting *f, gsize cell, float terms[N_TERMS])
{
    float outside[3], inside[3], difference[3], covariance[6] = {noise, noise, noise};
    if (!describe_side(f->sides[0], cell, outside, covariance) ||
        !describe_side(f->sides[1], cell, inside, covariance))
        return 0;
    for (int c = 0; c < 3; c++)
        difference[c] = inside[c] - outside[c];
    solve(covariance, difference, terms);
    float precision = 0;
    for (int c = 0; c < 3; c++) {
        precision += terms[c] * difference[c];
        terms[CONSTANT] -= terms[c] * outside[c];
    }
    return precision;
}

static void fit_row(const void *job, int y)
{
    const Fitting *f = job;
    for (int x = 0; x < f->terms->width; x++) {
        const gsize cell = (gsize)y * f->terms->width + x;
        const float distance = f->distance->data[cell] / f->options->reach;
        const float belief = f->options->belief * (1 - rv_smoothstep(0.5f, 1, fabsf(distance)));
        float terms[N_TERMS] = {0};
        const float precision = belief > 0 ? ask_colour(f, cell, terms) : 0;
        /* The mask's opinion runs past 0 and 1, so that weak evidence cannot move it where it is sure. Far
         * from the outline it is always sure. */
        const float opinion = 0.25f * f->logits->data[cell] + 0.6f * rv_clamp(distance, -1, 1);
        const float scale = contrast / (belief * precision + 1);
        for (int c = 0; c < 3; c++)
            rv_image_plane(f->terms, c)[cell] = scale * belief * terms[c];
        rv_image_plane(f->terms, CONSTANT)[cell] =
            0.5f + scale * (belief * (terms[CONSTANT] - precision / 2) + opinion);
    }
}

RvPatch rv_matte_fit(const RvImage *logits, const RvPicture *picture, const RvMatteOptions *options)
{
    const RvRect box = rv_silhouette_bounds(logits, 0, (int)(2 * options->reach) + 2);
    if (box.width == 0)
        return (RvPatch){0};
    g_autoptr(RvImage) part = rv_image_cut(logits, box);
    rv_image_rescale(part, 1, growth);
    g_autoptr(RvImage) distance = rv_silhouette_distance(part, 0);
    Fitting fitting = {.picture = picture,
                       .place = rv_rect_region(box, logits->width, logits->height),
                       .logits = part,
                       .distance = distance,
                       .options = options,
                       .sides = {rv_image_new_like(part, N_MOMENTS), rv_image_new_like(part, N_MOMENTS)},
                       .terms = rv_image_new_like(part, N_TERMS)};
    rv_parallel_rows(box.height, sample_row, &fitting);
    for (int side = 0; side < 2; side++)
        rv_image_replace(&fitting.sides[side], rv_gaussian(fitting.sides[side], 0.7f * options->reach));
    rv_parallel_rows(box.height, fit_row, &fitting);
    for (int side = 0; side < 2; side++)
        rv_image_unref(fitting.sides[side]);
    return (RvPatch){fitting.terms, fitting.place};
}

void rv_matte_row(const RvPatch *matte, const RvPicture *picture, int y, float *alpha)
{
    const int width = picture->width, height = picture->height;
    const RvRect area = rv_region_pixels(matte->place, width, height);
    memset(alpha, 0, width * sizeof *alpha);
    if (!matte->image || y < area.y || y >= area.y + area.height)
        return;
    const int colours = matte->image->channels - 1;
    g_autofree float *term = g_new(float, width);
    const guint8 *pixels = rv_picture_rgba8(picture, y);
    rv_patch_row(matte, colours, width, height, y, alpha);
    for (int c = 0; c < colours; c++) {
        rv_patch_row(matte, c, width, height, y, term);
        for (int x = area.x; x < area.x + area.width; x++)
            alpha[x] += term[x] * pixels[4 * x + c];
    }
    for (int x = area.x; x < area.x + area.width; x++)
        alpha[x] = rv_min(rv_max(alpha[x], 0), pixels[4 * x + 3] / RV_LEVELS);
}

typedef struct {
    const RvPatch *matte;
    const RvPicture *picture;
    RvImage *alpha;
} Adding;

static void add_row(const void *job, int y)
{
    const Adding *adding = job;
    float *sum = rv_image_row(adding->alpha, 0, y);
    g_autofree float *alpha = g_new(float, adding->alpha->width);
    rv_matte_row(adding->matte, adding->picture, y, alpha);
    for (int x = 0; x < adding->alpha->width; x++)
        sum[x] = rv_min(sum[x] + alpha[x], 1);
}

void rv_matte_add(const RvPatch *matte, const RvPicture *picture, RvImage *alpha)
{
    rv_parallel_rows(picture->height, add_row, &(Adding){matte, picture, alpha});
}
