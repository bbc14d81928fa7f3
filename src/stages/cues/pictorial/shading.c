#include "rv-filters.h"
#include "rv-pictorial.h"
#include "rv-statistics.h"

enum { PIXELS = 20000, NEEDLE_STRIDE = 6 };

typedef struct {
    RvPictorialParameters common;
    float light, reach;
} Parameters;

static const RvParameter parameters[] = {
    {"light", N_("Assumed light"),
     N_("Where the light is taken to come from, clockwise from above. People assume above."),
     RV_FIELD(NUMBER, light), RV_RANGE(0, -180, 180), .unit = "°"},
    {"reach", N_("Reach"), N_("Slopes are added up over about this far."), RV_FIELD(NUMBER, reach),
     RV_RANGE(20, 2, 50), .unit = RV_UNIT_SIZE},
    RV_PICTORIAL_PARAMETERS(200),
    {0},
};

/* From 0 to 1, how nearly each pixel has the hue of its surroundings, so that its brightness is not paint. */
static RvImage *find_bare(const RvImage *colour, const RvImage *around)
{
    g_autoptr(RvImage) own = rv_luminance(colour);
    g_autoptr(RvImage) usual = rv_luminance(around);
    RvImage *bare = rv_image_new_like(colour, 1);
    for (gsize i = 0; i < rv_image_area(bare); i++) {
        float difference = 0;
        for (int c = 0; c < 3; c++)
            difference += rv_square((rv_image_plane(colour, c)[i] + 0.05f) / (own->data[i] + 0.05f) -
                                    (rv_image_plane(around, c)[i] + 0.05f) / (usual->data[i] + 0.05f));
        bare->data[i] = rv_decay(difference / rv_square(0.15f));
    }
    return bare;
}

/* A surface that faces the light comes nearer as it leads away from it. Each sum forgets what lies far off.
 */
static RvImage *add_up(const RvImage *slopes, float dx, float dy, float reach)
{
    RvImage *relief = rv_image_new_like(slopes, 1);
    for (int step = 1; (float)step < 2 * reach; step++) {
        const float weight = 1 - (float)step / (2 * reach);
        const int across = rv_round((float)step * dx), down = rv_round((float)step * dy);
        for (int y = MAX(0, -down); y < MIN(slopes->height, slopes->height - down); y++) {
            for (int x = MAX(0, -across); x < MIN(slopes->width, slopes->width - across); x++) {
                rv_image_row(relief, 0, y)[x] += weight * rv_image_row(slopes, 0, y + down)[x + across];
                rv_image_row(relief, 0, y + down)[x + across] -= weight * rv_image_row(slopes, 0, y)[x];
            }
        }
    }
    return relief;
}

static void draw_needles(RvImage *sketch, const RvImage *slopes, float dx, float dy)
{
    for (int y = NEEDLE_STRIDE / 2; y < slopes->height; y += NEEDLE_STRIDE) {
        for (int x = NEEDLE_STRIDE / 2; x < slopes->width; x += NEEDLE_STRIDE) {
            const float length = rv_clamp(20 * rv_image_at(slopes, 0, x, y), -4, 4);
            rv_drawing_line(sketch, rv_point_in(slopes, (float)x, (float)y),
                            rv_point_in(slopes, (float)x + length * dx, (float)y + length * dy), 0.15f,
                            length > 0 ? RV_INK_YELLOW : RV_INK_BLUE);
        }
    }
    rv_drawing_arrow(sketch, (RvPoint){0.5f + 0.48f * dx, 0.5f + 0.48f * dy},
                     (RvPoint){0.5f + 0.28f * dx, 0.5f + 0.28f * dy}, RV_INK_PINK);
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    const Parameters *p = run->parameters;
    g_autoptr(RvImage) colour = rv_image_shrink(run->images[RV_PICTORIAL_COLOUR], PIXELS);
    const gsize area = rv_image_area(colour);
    const float reach = rv_image_length(colour, p->reach);
    const float dx = sinf(p->light * RV_PI / 180);
    const float dy = -cosf(p->light * RV_PI / 180);
    g_autoptr(RvImage) around = rv_gaussian(colour, reach);
    g_autoptr(RvImage) bare = find_bare(colour, around);
    g_autoptr(RvImage) slopes = rv_luminance(colour);
    g_autoptr(RvImage) gradient = rv_gradient(slopes, 0);
    g_autoptr(RvImage) steps = rv_magnitude(gradient);
    const float usual = rv_mean(slopes->data, area);
    /* Shading changes gently. A sharp step is paint, a cast shadow or an outline. */
    float gentle = 0, all = 1e-6f;
    for (gsize i = 0; i < area; i++) {
        slopes->data[i] =
            bare->data[i] * rv_clamp(logf((slopes->data[i] + 0.05f) / (usual + 0.05f)), -0.5f, 0.5f);
        gentle += steps->data[i] < 0.03f ? bare->data[i] * steps->data[i] : 0;
        all += steps->data[i];
    }
    RvImage *sketch = rv_pictorial_begin_evidence(run);
    draw_needles(sketch, slopes, dx, dy);
    run->result->images[RV_PICTORIAL_MEASUREMENT] = rv_image_resize_like(slopes, sketch);
    g_autoptr(RvImage) streaky = add_up(slopes, dx, dy, reach);
    g_autoptr(RvImage) relief = rv_gaussian(streaky, rv_image_length(streaky, 1.5f));
    const float strength = sqrtf(rv_dot(slopes->data, slopes->data, area) / (float)area);
    rv_pictorial_store(run, relief,
                       rv_smoothstep(0.2f, 0.8f, gentle / all) * rv_smoothstep(0.01f, 0.05f, strength), NULL);
    return TRUE;
}

const RvStageClass rv_shading_class = {
    .id = "shading",
    .title = N_("Shading"),
    .summary = N_("What is brighter faces the light. Needles show which way the surface faces, and adding "
                  "those slopes up gives its relief."),
    .equation = "∂D / ∂l ∝ −ln(I / Ī),  l towards the light",
    .symbols = N_("∂D / ∂l: the slope of the nearness towards the light. I: brightness. Ī: its mean nearby. "
                  "∝: grows in proportion to."),
    .weakness = N_("Light from below turns bumps into dents, and grey paint looks like shade."),
    .reference = "Pentland, 1990",
    .inputs = (const RvInput[]){RV_PICTORIAL_INPUTS, {0}},
    .outputs = (const RvOutput[]){RV_PICTORIAL_OUTPUTS(N_("Light and slopes")),
                                  {"measurement", N_("Slope towards the light"), RV_KIND_SIGNED},
                                  {0}},
    .needs_input = rv_pictorial_needs_input,
    RV_PICTORIAL_CLASS,
};
