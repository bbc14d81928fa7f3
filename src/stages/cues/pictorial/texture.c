#include "rv-filters.h"
#include "rv-pictorial.h"
#include "rv-statistics.h"

enum { OCTAVES = 4, CELLS = 3000, RINGS = 150 };

typedef struct {
    RvPictorialParameters common;
    float spread, flatness;
} Parameters;

static const RvParameter parameters[] = {
    {"spread", N_("Spread"), N_("The grain is measured over about this far."), RV_FIELD(NUMBER, spread),
     RV_RANGE(4, 1, 15), .unit = RV_UNIT_SIZE},
    {"flatness", N_("Flatness"),
     N_("At 1 the estimate is the plane that fits the grain best, and at 0 the grain itself."),
     RV_FIELD(NUMBER, flatness), RV_RANGE(0.5, 0, 1)},
    RV_PICTORIAL_PARAMETERS(200),
    {0},
};

/* The mean octave of the detail around each cell, and how much detail there is. */
static RvImage *measure_grain(const RvImage *luminance, float spread, RvImage **amount)
{
    g_autoptr(RvImage) finer = rv_image_copy(luminance);
    g_autoptr(RvImage) cells = rv_image_shrink(luminance, CELLS);
    RvImage *octaves = rv_image_new_like(cells, 1);
    *amount = rv_image_new_like(cells, 1);
    for (int octave = 0; octave < OCTAVES; octave++) {
        RvImage *coarser = rv_gaussian(luminance, rv_image_length(luminance, 0.2f * (float)(1 << octave)));
        /* The root keeps one strong outline from outweighing a field of texture. */
        for (gsize i = 0; i < rv_image_area(finer); i++)
            finer->data[i] = sqrtf(fabsf(finer->data[i] - coarser->data[i]));
        g_autoptr(RvImage) small = rv_image_resize_like(finer, cells);
        g_autoptr(RvImage) detail = rv_gaussian(small, rv_image_length(small, spread));
        for (gsize i = 0; i < rv_image_area(cells); i++) {
            const float energy = rv_square(rv_square(detail->data[i]));
            octaves->data[i] += (float)octave * energy;
            (*amount)->data[i] += energy;
        }
        rv_image_replace(&finer, coarser);
    }
    for (gsize i = 0; i < rv_image_area(cells); i++) {
        octaves->data[i] /= (*amount)->data[i] + 1e-12f;
        (*amount)->data[i] = rv_smoothstep(1, 6, RV_LEVELS * sqrtf((*amount)->data[i]));
    }
    return octaves;
}

typedef struct {
    float x, y, value; /* Weighted means. */
    float across, down;
    float fit; /* The share of the variance that it explains. */
} Plane;

static Plane fit_plane(const RvImage *values, const RvImage *weights)
{
    double total = 1e-9, means[3] = {0}, moments[3][3] = {{0}};
    for (int i = 0; i < (int)rv_image_area(values); i++) {
        const div_t place = div(i, values->width);
        const double terms[] = {place.rem, place.quot, values->data[i]};
        total += weights->data[i];
        for (int a = 0; a < 3; a++) {
            means[a] += weights->data[i] * terms[a];
            for (int b = 0; b < 3; b++)
                moments[a][b] += weights->data[i] * terms[a] * terms[b];
        }
    }
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++)
            moments[a][b] -= means[a] * means[b] / total - (a == b ? 1e-3 * total : 0);
    const double determinant = moments[0][0] * moments[1][1] - moments[0][1] * moments[0][1];
    const double across = (moments[1][1] * moments[0][2] - moments[0][1] * moments[1][2]) / determinant;
    const double down = (moments[0][0] * moments[1][2] - moments[0][1] * moments[0][2]) / determinant;
    return (Plane){.x = (float)(means[0] / total),
                   .y = (float)(means[1] / total),
                   .value = (float)(means[2] / total),
                   .across = (float)across,
                   .down = (float)down,
                   .fit = (float)((across * moments[0][2] + down * moments[1][2]) / moments[2][2])};
}

static void draw_grain(RvImage *sketch, const RvImage *octaves, const RvImage *amount, Plane plane)
{
    const int stride = MAX(1, rv_round(sqrtf((float)rv_image_area(octaves) / RINGS)));
    for (int y = stride / 2; y < octaves->height; y += stride)
        for (int x = stride / 2; x < octaves->width; x += stride)
            if (rv_image_at(amount, 0, x, y) > 0.3f)
                rv_drawing_ring(sketch, rv_point_in(octaves, (float)x, (float)y),
                                0.6f * exp2f(rv_image_at(octaves, 0, x, y)), RV_INK_YELLOW);
    const float reach = rv_image_length(octaves, 30) * plane.fit / (hypotf(plane.across, plane.down) + 1e-9f);
    const float dx = reach * plane.across;
    const float dy = reach * plane.down;
    rv_drawing_arrow(sketch, rv_point_in(octaves, plane.x + dx, plane.y + dy),
                     rv_point_in(octaves, plane.x - dx, plane.y - dy), RV_INK_PINK);
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const Parameters *p = run->parameters;
    g_autoptr(RvImage) luminance = rv_luminance(run->images[RV_PICTORIAL_COLOUR]);
    g_autoptr(RvImage) amount = NULL;
    g_autoptr(RvImage) octaves = measure_grain(luminance, p->spread, &amount);
    const Plane plane = fit_plane(octaves, amount);
    draw_grain(rv_pictorial_begin_evidence(run), octaves, amount, plane);
    run->result->images[RV_PICTORIAL_MEASUREMENT] = rv_image_resize_like(octaves, luminance);
    for (int y = 0, i = 0; y < octaves->height; y++)
        for (int x = 0; x < octaves->width; x++, i++)
            octaves->data[i] =
                rv_mix(plane.value + plane.across * ((float)x - plane.x) + plane.down * ((float)y - plane.y),
                       octaves->data[i], (1 - p->flatness) * amount->data[i]);
    const float textured = rv_mean(amount->data, rv_image_area(amount));
    rv_pictorial_store(run, octaves,
                       rv_smoothstep(0.1f, 0.7f, plane.fit) * rv_smoothstep(0.1f, 0.7f, textured), NULL);
    return TRUE;
}

const RvStageClass rv_texture_class = {
    .id = "texture",
    .title = N_("Texture gradient"),
    .summary = N_("A surface's grain gets finer and denser with distance. Rings show the grain, and the "
                  "arrow points away."),
    .equation = "D ∝ Σ k Eₖ / Σ Eₖ,  Eₖ the energy in octave k",
    .symbols = N_("D: nearness. k: a size of grain, each twice the one before. Eₖ: how much contrast has "
                  "that size. ∝: grows in proportion to."),
    .weakness =
        N_("It assumes one even texture. Gravel in front of boulders turns it round, and so does blur."),
    .inputs = (const RvInput[]){RV_PICTORIAL_INPUTS, {0}},
    .outputs = (const RvOutput[]){RV_PICTORIAL_OUTPUTS(N_("Grain and its gradient")),
                                  {"measurement", N_("Mean octave"), RV_KIND_AMOUNT},
                                  {0}},
    .needs_input = rv_pictorial_needs_input,
    RV_PICTORIAL_CLASS,
};
