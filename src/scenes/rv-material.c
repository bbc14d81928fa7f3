/* Procedural surfaces. */
#include "rv-srgb.h"
#include "rv-world.h"

float rv_cell_random(int i, int j)
{
    guint32 bits = (guint32)i * 0x9E3779B1U + (guint32)j * 0x85EBCA77U + 0x165667B1U;
    bits = (bits ^ (bits >> 15)) * 0x2C1B3C6DU;
    bits = (bits ^ (bits >> 12)) * 0x297A2D39U;
    return (float)((bits ^ (bits >> 15)) >> 8) / (float)(1 << 24);
}

static int cell_of(float position)
{
    return (int)floorf(rv_clamp(position, -1e8f, 1e8f));
}

static float fraction(float position)
{
    return position - floorf(position);
}

static float smooth_noise(float u, float v)
{
    const int i = cell_of(u), j = cell_of(v);
    const float across = rv_smoothstep(0, 1, fraction(u));
    return rv_mix(rv_mix(rv_cell_random(i, j), rv_cell_random(i + 1, j), across),
                  rv_mix(rv_cell_random(i, j + 1), rv_cell_random(i + 1, j + 1), across),
                  rv_smoothstep(0, 1, fraction(v)));
}

float rv_noise(float u, float v, float footprint)
{
    float sum = 0.5f, amplitude = 0.5f;
    for (int octave = 0; octave < 7 && footprint < 1; octave++) {
        sum += amplitude * (smooth_noise(u, v) - 0.5f) * rv_min(1, 2 - 2 * footprint);
        /* Turning each octave hides the grid. */
        const float turned = 1.84f * u + 1.38f * v + 7.3f;
        v = 1.84f * v - 1.38f * u + 1.9f;
        u = turned;
        footprint *= 2.3f;
        amplitude *= 0.72f;
    }
    return rv_clamp(sum, 0, 1);
}

static float mirrored(float position)
{
    return fabsf(2 * fraction(position / 2 + 0.25f) - 1);
}

static RvVec photo_colour(const RvPicture *photo, float u, float v)
{
    const int x = rv_clamp_index((int)(mirrored(u) * (float)photo->width), photo->width);
    const int y = rv_clamp_index((int)(mirrored(v) * (float)photo->height), photo->height);
    const RvPixel pixel = rv_picture_get(photo, x, y);
    const float *linear = rv_srgb_tables()->to_linear;
    return (RvVec){linear[(int)pixel.colour[0]], linear[(int)pixel.colour[1]], linear[(int)pixel.colour[2]]};
}

/* How much of the accent colour shows. */
static float accent_share(RvPattern pattern, float u, float v, float footprint)
{
    const int i = cell_of(u), j = cell_of(v);
    const float fu = fraction(u), fv = fraction(v);
    switch (pattern) {
    case RV_PATTERN_MOTTLED:
        return rv_smoothstep(0.25f, 0.75f, rv_noise(u, v, footprint));
    case RV_PATTERN_BLOTCHES:
        return rv_smoothstep(0.5f, 0.54f, rv_noise(u, v, rv_max(footprint, 0.12f)));
    case RV_PATTERN_CHECKS:
        return (float)((i + j) & 1);
    case RV_PATTERN_TILES:
        return fu < 0.05f || fv < 0.05f ? 1 : 0.2f * rv_cell_random(i, j);
    case RV_PATTERN_PLANKS:
        return fraction(4 * u) < 0.06f ? 1
                                       : 0.4f * rv_cell_random(cell_of(4 * u), cell_of(v / 3)) +
                                             0.5f * rv_noise(24 * u, v, 12 * footprint);
    case RV_PATTERN_STRIPES:
        return fv < 0.4f ? 1 : 0;
    case RV_PATTERN_BRICKS: {
        const float along = u + 0.5f * (float)(cell_of(3 * v) & 1);
        return fraction(3 * v) < 0.15f || fraction(along) < 0.05f
                   ? 1
                   : 0.35f * rv_cell_random(cell_of(along), cell_of(3 * v));
    }
    case RV_PATTERN_SPOTS:
        return hypotf(fu - 0.5f, fv - 0.5f) < 0.15f + 0.3f * rv_cell_random(i, j) ? 1 : 0;
    case RV_PATTERN_WINDOWS:
        return fabsf(fu - 0.5f) < 0.27f && fabsf(fv - 0.5f) < 0.3f && fabsf(fu - 0.5f) > 0.015f
                   ? 0.8f + 0.2f * rv_cell_random(i, j)
                   : 0;
    default:
        return 0;
    }
}

RvVec rv_material_colour(const RvMaterial *material, float u, float v, float footprint)
{
    u /= material->period;
    v /= material->period;
    footprint /= material->period;
    if (material->photo)
        return photo_colour(material->photo, u, v);

    RvVec colour =
        rv_vec_mix(material->colour, material->accent, accent_share(material->pattern, u, v, footprint));
    if (material->pattern == RV_PATTERN_PATCHWORK) {
        const int j = cell_of(v), i = cell_of(u * (1 + 4 * rv_cell_random(j, 3)));
        const RvVec dye = {rv_cell_random(i, j), rv_cell_random(i + 91, j), rv_cell_random(i, j + 57)};
        colour = rv_vec_mix(colour, rv_vec_mul(dye, dye), 0.7f);
    }
    const float wear = material->pattern == RV_PATTERN_PLAIN ? 0.15f : 0.7f;
    return rv_vec_scale(colour, 1 + wear * (rv_noise(u / 6 + 11, v / 6, footprint / 6) - 0.5f));
}
