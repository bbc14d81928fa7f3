#include "rv-align.h"
#include "rv-filters.h"
#include "rv-stages.h"

enum { COLOUR, NETWORK };
enum { NEARNESS, VARIANCE, STORED };

typedef struct {
    float deviation, reach;
} Parameters;

static const RvParameter parameters[] = {
    {"deviation", N_("Assumed error"), N_("The larger this is, the more the other cues count."),
     RV_FIELD(NUMBER, deviation), RV_RANGE(1, 0.1, 100), .unit = RV_UNIT_LEVELS, .curved = TRUE},
    {"reach", N_("Edges from the network"),
     N_("Detail that is finer than this comes from the network, where the two agree. At 0 the map stays as "
        "it is stored."),
     RV_FIELD(NUMBER, reach), RV_RANGE(1.2, 0, 5), .unit = RV_UNIT_SIZE},
    {0},
};

static gboolean plan(RvPlanning *planning, GError **error)
{
    rv_plan_reading_frame(planning, NULL);
    return rv_source_has(planning->source, RV_TRAIT_OWN_DEPTH) ||
           rv_fail(error, RV_ERROR_ABSENT, _("There is no depth inside this file"));
}

enum { OWN, GUIDE, OWN_SQUARED, GUIDE_SQUARED, PRODUCT, N_MOMENTS };
enum { GAIN, OFFSET, AGREEMENT, N_TERMS };

/* The straight line from @guide to @own around each pixel, and how well it fits. */
static RvImage *fit_locally(const RvImage *own, const RvImage *guide, float sigma)
{
    const gsize area = rv_image_area(own);
    g_autoptr(RvImage) values = rv_image_new_like(own, N_MOMENTS);
    for (gsize i = 0; i < area; i++) {
        const float a = own->data[i], b = guide->data[i], moments[] = {a, b, a * a, b * b, a * b};
        for (int c = 0; c < N_MOMENTS; c++)
            values->data[c * area + i] = moments[c];
    }
    g_autoptr(RvImage) means = rv_gaussian(values, sigma);
    g_autoptr(RvImage) terms = rv_image_new_like(own, N_TERMS);
    for (gsize i = 0; i < area; i++) {
        const float *m = means->data + i, a = m[OWN * area], b = m[GUIDE * area], noise = 1e-4f;
        const float own_variance = m[OWN_SQUARED * area] - a * a + noise;
        const float guide_variance = m[GUIDE_SQUARED * area] - b * b + noise;
        const float agreement =
            rv_smoothstep(0.6f, 0.85f, (m[PRODUCT * area] - a * b) / sqrtf(own_variance * guide_variance));
        const float gain = sqrtf(own_variance / guide_variance);
        terms->data[GAIN * area + i] = agreement * gain;
        terms->data[OFFSET * area + i] = agreement * (a - gain * b);
        terms->data[AGREEMENT * area + i] = agreement;
    }
    return rv_gaussian(terms, sigma / 2);
}

static RvImage *take_edges(const RvImage *own, const RvImage *network, float sigma)
{
    g_autoptr(RvImage) terms = fit_locally(own, network, sigma);
    RvImage *sharp = rv_image_new_like(own, 1);
    for (gsize i = 0; i < rv_image_area(own); i++)
        sharp->data[i] =
            rv_clamp(rv_image_plane(terms, GAIN)[i] * network->data[i] + rv_image_plane(terms, OFFSET)[i] +
                         (1 - rv_image_plane(terms, AGREEMENT)[i]) * own->data[i],
                     0, 1);
    return sharp;
}

/* Takes the NaNs out of @map, and returns 1 where it had none. They become its farthest, since distance is
 * what a sensor usually fails at. */
static RvImage *take_out_gaps(RvImage *map)
{
    RvImage *measured = rv_image_new_like(map, 1);
    float farthest = 1;
    for (gsize i = 0; i < rv_image_area(map); i++) {
        measured->data[i] = (float)!isnan(map->data[i]);
        farthest = fminf(farthest, map->data[i]);
    }
    for (gsize i = 0; i < rv_image_area(map); i++)
        map->data[i] = fmaxf(map->data[i], farthest);
    return measured;
}

/* With @network, on the scale that it has where @map is measured. */
static void fill_gaps(RvImage *map, const RvImage *measured, const RvImage *network)
{
    double count = 0, own = 0, guide = 0, own_squared = 0, guide_squared = 0;
    for (gsize i = 0; i < rv_image_area(map); i++) {
        const double weight = measured->data[i];
        count += weight;
        own += weight * map->data[i];
        guide += weight * network->data[i];
        own_squared += weight * rv_square(map->data[i]);
        guide_squared += weight * rv_square(network->data[i]);
    }
    const double own_spread = own_squared * count - own * own;
    const double guide_spread = guide_squared * count - guide * guide;
    const double gain = own_spread > 0 && guide_spread > 0 ? sqrt(own_spread / guide_spread) : 1;
    const double offset = (own - gain * guide) / fmax(count, 1);
    for (gsize i = 0; i < rv_image_area(map); i++)
        map->data[i] = rv_mix((float)(gain * network->data[i] + offset), map->data[i], measured->data[i]);
}

static gboolean run(RvRun *run, GError **error)
{
    const Parameters *p = run->parameters;
    const RvImage *size = run->images[COLOUR];
    g_autoptr(RvImage) map = rv_source_depth(run->source, run->frame, error);
    if (!map)
        return FALSE;
    g_autoptr(RvImage) cropped = rv_image_crop(map, run->result->region);
    g_autoptr(RvImage) inside = rv_image_copy(cropped);
    g_autoptr(RvImage) measured = take_out_gaps(inside);
    rv_image_replace(&measured, rv_image_resize_like(measured, size));
    RvImage **out = run->result->images;
    out[STORED] = rv_image_resize_like(inside, size);
    if (run->images[NETWORK])
        fill_gaps(out[STORED], measured, run->images[NETWORK]);
    rv_alignment_apply(rv_align_to_unit(out[STORED], NULL), out[STORED]);
    out[NEARNESS] = run->images[NETWORK] && p->reach > 0
                        ? take_edges(out[STORED], run->images[NETWORK], rv_image_length(size, p->reach))
                        : rv_image_ref(out[STORED]);
    out[VARIANCE] = rv_image_new_filled(size->width, size->height, rv_square(p->deviation));
    return TRUE;
}

const RvStageClass rv_embedded_class = {
    .id = "embedded",
    .title = N_("The photo's own depth"),
    .summary = N_("The depth that a phone has stored inside the photo, with fine edges from the network."),
    .equation = "D = a D_network + b,  a and b fitted to the stored map around each pixel",
    .weakness = N_("A phone measures little beyond a few metres, so the background may be one plane."),
    .inputs = (const RvInput[]){{"working.colour"}, {"network.nearness", .optional = TRUE}, {0}},
    .outputs = (const RvOutput[]){{"nearness", N_("Estimate"), RV_KIND_NEARNESS},
                                  {"variance", N_("Variance"), RV_KIND_VARIANCE, .unit = RV_UNIT_VARIANCE},
                                  {"stored", N_("As it is stored"), RV_KIND_NEARNESS},
                                  {0}},
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .plan = plan,
    .run = run,
};
