#include "rv-two-colours.h"

#include "rv-filters.h"

enum { COUNT, COLOUR, PRODUCTS = COLOUR + 3 };
static const int pairs[6][2] = {{0, 0}, {1, 1}, {2, 2}, {1, 2}, {0, 2}, {0, 1}};

void rv_add_colour_sample(RvImage *moments, gsize block, const float colour[3], float weight)
{
    rv_image_plane(moments, COUNT)[block] += weight;
    for (int c = 0; c < 3; c++)
        rv_image_plane(moments, COLOUR + c)[block] += weight * colour[c];
    for (int p = 0; p < 6; p++)
        rv_image_plane(moments, PRODUCTS + p)[block] += weight * colour[pairs[p][0]] * colour[pairs[p][1]];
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
 * precision. */
static void discriminate(RvImage *const sides[2], gsize block, float noise, RvImage *evidence)
{
    float outside[3], inside[3], difference[3], direction[3], covariance[6] = {noise, noise, noise};
    if (!describe_side(sides[0], block, outside, covariance) ||
        !describe_side(sides[1], block, inside, covariance))
        return;
    for (int c = 0; c < 3; c++)
        difference[c] = inside[c] - outside[c];
    solve(covariance, difference, direction);
    for (int c = 0; c < 3; c++) {
        rv_image_plane(evidence, c)[block] = direction[c];
        rv_image_plane(evidence, RV_SIDE_CONSTANT)[block] -= direction[c] * (inside[c] + outside[c]) / 2;
        rv_image_plane(evidence, RV_SIDE_PRECISION)[block] += direction[c] * difference[c];
    }
}

RvImage *rv_tell_sides_apart(RvImage *sides[2], float sigma, float noise)
{
    RvImage *evidence = rv_image_new_like(sides[0], RV_SIDE_TERMS);
    for (int side = 0; side < 2; side++)
        rv_image_replace(&sides[side], rv_gaussian(sides[side], sigma));
    for (gsize block = 0; block < rv_image_area(evidence); block++)
        discriminate(sides, block, noise, evidence);
    for (int side = 0; side < 2; side++)
        rv_image_unref(sides[side]);
    return evidence;
}
