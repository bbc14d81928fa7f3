#include "rv-filters.h"
#include "rv-pictorial.h"
#include "rv-spread.h"
#include "rv-statistics.h"

enum { PIXELS = 40000 };

typedef struct {
    RvPictorialParameters common;
    float patch;
} Parameters;

static const RvParameter parameters[] = {
    {"patch", N_("Patch"),
     N_("Every patch of this radius is taken to hold something that would be black in clear air."),
     RV_FIELD(NUMBER, patch), RV_RANGE(1.5, 0, 6), .unit = RV_UNIT_SIZE},
    RV_PICTORIAL_PARAMETERS(140),
    {0},
};

/* The least channel over @air within a square around each pixel. */
static RvImage *dark_channel(const RvImage *colour, const float air[3], int radius)
{
    RvImage *dark = rv_image_new_filled(colour->width, colour->height, 1);
    for (int c = 0; c < 3; c++)
        for (gsize i = 0; i < rv_image_area(dark); i++)
            dark->data[i] = rv_min(dark->data[i], rv_image_plane(colour, c)[i] / air[c]);
    for (int down = 0; down < 2; down++) {
        g_autoptr(RvImage) before = rv_image_copy(dark);
        for (int y = 0, i = 0; y < dark->height; y++)
            for (int x = 0; x < dark->width; x++, i++)
                for (int step = -radius; step <= radius; step++)
                    dark->data[i] =
                        rv_min(dark->data[i], rv_image_at(before, 0, x + step * !down, y + step * down));
    }
    return dark;
}

/* The mean colour of the haziest hundredth of the picture, which is marked. */
static void find_air(const RvImage *colour, const RvImage *dark, float air[3], RvImage *sketch)
{
    const float level = rv_quantile(dark->data, rv_image_area(dark), 0.99f);
    float count = 0;
    for (int y = 0; y < dark->height; y++) {
        for (int x = 0; x < dark->width; x++) {
            if (rv_image_at(dark, 0, x, y) < level)
                continue;
            count++;
            for (int c = 0; c < 3; c++)
                air[c] = rv_mix(air[c], rv_max(rv_image_at(colour, c, x, y), 0.05f), 1 / count);
            const RvPoint at = rv_point_in(dark, (float)x, (float)y);
            rv_drawing_line(sketch, at, at, 0.15f, RV_INK_PINK);
        }
    }
    const RvPoint corner = {0.08f, 0.88f};
    rv_drawing_line(sketch, corner, corner, 5, (RvInk){air[0], air[1], air[2]});
    rv_drawing_ring(sketch, corner, 5, RV_INK_PINK);
}

static void draw_contours(RvImage *sketch, const RvImage *transmission)
{
    for (int y = 0; y < transmission->height; y++) {
        for (int x = 0; x < transmission->width; x++) {
            const int band = (int)(5 * rv_image_at(transmission, 0, x, y));
            const RvPoint at = rv_point_in(transmission, (float)x, (float)y);
            if (band != (int)(5 * rv_image_at(transmission, 0, x + 1, y)) ||
                band != (int)(5 * rv_image_at(transmission, 0, x, y + 1)))
                rv_drawing_line(sketch, at, at, 0.25f, RV_INK_YELLOW);
        }
    }
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    g_autoptr(RvImage) colour = rv_image_shrink(run->images[RV_PICTORIAL_COLOUR], PIXELS);
    g_autoptr(RvImage) guide = rv_image_resize_like(run->images[RV_PICTORIAL_GUIDE], colour);
    const int radius = rv_round(rv_image_length(colour, ((const Parameters *)run->parameters)->patch));
    const gsize area = rv_image_area(colour);
    RvImage *sketch = rv_pictorial_begin_evidence(run);
    float air[] = {1, 1, 1};
    g_autoptr(RvImage) plain_dark = dark_channel(colour, air, radius);
    find_air(colour, plain_dark, air, sketch);
    g_autoptr(RvImage) veil = dark_channel(colour, air, radius);
    g_autoptr(RvImage) transmission = rv_spread(veil, guide, rv_image_length(guide, 6), 0.25f);
    rv_image_rescale(transmission, -0.95f, 1);
    draw_contours(sketch, transmission);
    run->result->images[RV_PICTORIAL_MEASUREMENT] = rv_image_resize_like(transmission, sketch);

    /* Haze is bright, and takes contrast away where it lies. */
    g_autoptr(RvImage) luminance = rv_luminance(colour);
    g_autoptr(RvImage) gradient = rv_gradient(luminance, 0);
    g_autoptr(RvImage) slope = rv_magnitude(gradient);
    g_autoptr(RvImage) contrast = rv_gaussian(slope, rv_image_length(slope, 3));
    const float range =
        rv_quantile(transmission->data, area, 0.9f) - rv_quantile(transmission->data, area, 0.1f);
    const float confidence =
        rv_smoothstep(0.1f, 0.5f, range) * rv_smoothstep(0.3f, 0.7f, (air[0] + air[1] + air[2]) / 3) *
        rv_smoothstep(-0.6f, 0.5f, (float)rv_correlation(contrast->data, transmission->data, area));
    for (gsize i = 0; i < area; i++)
        transmission->data[i] = 1 / (0.7f - logf(rv_max(transmission->data[i], 0.01f)));
    rv_pictorial_store(run, transmission, confidence, NULL);
    return TRUE;
}

const RvStageClass rv_haze_class = {
    .id = "haze",
    .title = N_("Haze"),
    .summary = N_("The air adds its own light to far things, so that nothing there is dark. The disc shows "
                  "that light, and the contours its transmission."),
    .equation = "I = t J + (1 − t) A;  t = 1 − min(I / A);  distance ∝ −ln t",
    .symbols = N_("I: the colour seen. J: the thing's own colour. A: the light of the air. t: the share of J "
                  "that gets through. ∝: grows in proportion to."),
    .weakness = N_("Snow and white walls are pale at any distance."),
    .reference = "He, Sun and Tang, 2009",
    .inputs = (const RvInput[]){RV_PICTORIAL_INPUTS, {0}},
    .outputs = (const RvOutput[]){RV_PICTORIAL_OUTPUTS(N_("Airlight")),
                                  {"measurement", N_("Transmission"), RV_KIND_WEIGHT},
                                  {0}},
    .needs_input = rv_pictorial_needs_input,
    RV_PICTORIAL_CLASS,
};
