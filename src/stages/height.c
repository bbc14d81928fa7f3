#include "rv-measured-cue.h"
#include "rv-parallel.h"
#include "rv-sky.h"
#include "rv-spread.h"
#include "rv-statistics.h"

enum { COLOUR, GUIDE };
enum { SKY_DISTANCE = RV_CUE_MEASUREMENT, GROUND_DISTANCE, CLASSES, OPEN_SKY };
enum { COLUMNS, REGIONS, RAMP };
enum { SKY, GROUND, OTHER, N_CLASSES };

typedef struct {
    int style;
    float top, bottom, sigma, other_range, horizon, reach, contrast;
} Parameters;

static const RvChoice styles[] = {{"columns", N_("By columns (Li et al.)")},
                                  {"regions", N_("By regions")},
                                  {"ramp", N_("A bare ramp")},
                                  {0}};

static const RvParameter parameters[] = {
    {"style", N_("Style"),
     N_("Regions leave no streaks: the sky is far, and the rest is a ramp evened out within each region."),
     RV_FIELD(CHOICE, style), .choices = styles},
    {"top", N_("Sky band"), N_("The mean colour of this much of the top is the colour of sky or ceiling."),
     RV_FIELD(NUMBER, top), RV_RANGE(20, 1, 50), .unit = N_("% of height")},
    {"bottom", N_("Ground band"),
     N_("The mean colour of this much of the bottom is the colour of ground or floor."),
     RV_FIELD(NUMBER, bottom), RV_RANGE(20, 1, 50), .unit = N_("% of height")},
    {"sigma", N_("Colour tolerance"), N_("σH: how far a colour may lie from that of its class."),
     RV_FIELD(NUMBER, sigma), RV_RANGE(8, 1, 80), .unit = RV_UNIT_LEVELS, .curved = TRUE},
    {"other-range", N_("Range of other colours"),
     N_("For anything else the colour distance is uniform up to this, by default the diagonal of the colour "
        "cube."),
     RV_FIELD(NUMBER, other_range), RV_RANGE(441.673, 50, 2000), .unit = RV_UNIT_LEVELS, .curved = TRUE},
    {"horizon", N_("Farthest ground"), N_("c: the depth value of ground in the top row."),
     RV_FIELD(NUMBER, horizon), RV_RANGE(64, 0, 255), .unit = RV_UNIT_LEVELS},
    {"reach", N_("Reach"), N_("For regions: how far the ramp is evened out."), RV_FIELD(NUMBER, reach),
     RV_RANGE(15, 0, 60), .unit = RV_UNIT_SIZE},
    {"contrast", N_("Region contrast"), N_("For regions: an edge this strong ends one."),
     RV_FIELD(NUMBER, contrast), RV_RANGE(60, 2, 255), .unit = RV_UNIT_LEVELS, .curved = TRUE},
    {0},
};

typedef struct {
    const Parameters *p;
    const RvImage *colour;
    float class_colours[2][3];
    RvImage *chances; /* A channel for each class. */
    RvImage *const *outputs;
} Height;

static void mean_colour(const RvImage *colour, float percent, gboolean at_bottom, float *mean)
{
    const int rows = MAX(1, rv_round(percent / 100 * (float)colour->height));
    for (int c = 0; c < 3; c++)
        mean[c] = rv_mean(rv_image_row(colour, c, at_bottom ? colour->height - rows : 0),
                          (gsize)rows * colour->width);
}

/* Eq. 25 to 27, from a pixel's distances to the two colours. */
static void find_chances(const Parameters *p, RvImage *const *outputs, gsize pixel, float chances[N_CLASSES])
{
    const float peak = 1 / (p->sigma * sqrtf(2 * RV_PI));
    for (int k = SKY; k <= GROUND; k++)
        chances[k] = peak * rv_decay(0.5f * rv_square(outputs[SKY_DISTANCE + k]->data[pixel] / p->sigma));
    chances[OTHER] = 1 / p->other_range;
    const float share = 1 / (chances[SKY] + chances[GROUND] + chances[OTHER]);
    for (int k = 0; k < N_CLASSES; k++)
        chances[k] *= share;
}

/* Eq. 10. */
RV_VECTORISED static void classify_row(const void *job, int y)
{
    const Height *h = job;
    const gsize first = (gsize)y * h->colour->width, end = first + h->colour->width,
                area = rv_image_area(h->colour);
    const float *red = h->colour->data, *green = red + area, *blue = green + area;
    float *classes = h->outputs[CLASSES]->data, *all_chances = h->chances->data;
    for (int k = SKY; k <= GROUND; k++) {
        float *distance = h->outputs[SKY_DISTANCE + k]->data;
        const float *mean = h->class_colours[k];
#pragma omp simd
        for (gsize i = first; i < end; i++)
            distance[i] = RV_LEVELS * sqrtf(rv_square(red[i] - mean[0]) + rv_square(green[i] - mean[1]) +
                                            rv_square(blue[i] - mean[2]));
    }
    for (gsize i = first; i < end; i++) {
        float chances[N_CLASSES];
        find_chances(h->p, h->outputs, i, chances);
        classes[i] = rv_max(chances[SKY], chances[GROUND]) < chances[OTHER] ? OTHER
                     : chances[SKY] >= chances[GROUND]                      ? SKY
                                                                            : GROUND;
        for (int k = 0; k < N_CLASSES; k++)
            all_chances[k * area + i] = chances[k];
    }
}

/* Eq. 5 to 7: the depth that each class would give. Other things stand on what is below them. */
static inline void find_values(const Parameters *p, const RvImage *nearness, int x, int y,
                               float values[N_CLASSES])
{
    const int last = nearness->height - 1;
    values[SKY] = 0;
    values[GROUND] = rv_mix(p->horizon / RV_LEVELS, 1, last > 0 ? (float)y / (float)last : 1);
    values[OTHER] = y < last ? rv_image_row(nearness, 0, y + 1)[x] : 1;
}

/* Eq. 30. Rows go from the bottom up. */
static void estimate_row(const Height *h, int y)
{
    RvImage *const *out = h->outputs;
    for (int x = 0; x < h->colour->width; x++) {
        const gsize i = (gsize)y * h->colour->width + x;
        const int chosen = (int)out[CLASSES]->data[i];
        float values[N_CLASSES], mean = 0, variance = 0;
        find_values(h->p, out[RV_CUE_NEARNESS], x, y, values);
        for (int k = 0; k < N_CLASSES; k++)
            mean += rv_image_plane(h->chances, k)[i] * values[k];
        for (int k = 0; k < N_CLASSES; k++)
            variance += rv_image_plane(h->chances, k)[i] * rv_square(RV_LEVELS * (values[k] - mean));
        out[RV_CUE_NEARNESS]->data[i] = values[chosen];
        out[RV_CUE_POSTERIOR]->data[i] = rv_image_plane(h->chances, chosen)[i];
        out[RV_CUE_VARIANCE]->data[i] = variance;
    }
}

static gboolean posterior(const void *parameters_, const RvResult *result, int x, int y,
                          float probability[256])
{
    const Parameters *p = parameters_;
    if (p->style != COLUMNS)
        return FALSE;
    const RvImage *nearness = result->images[RV_CUE_NEARNESS];
    float chances[N_CLASSES], values[N_CLASSES];
    find_chances(p, result->images, (gsize)y * nearness->width + x, chances);
    find_values(p, nearness, x, y, values);
    for (int k = 0; k < N_CLASSES; k++)
        probability[rv_to_byte(values[k])] += chances[k];
    return TRUE;
}

static gboolean reads(const void *parameters_, int input, int output G_GNUC_UNUSED)
{
    return input == COLOUR || ((const Parameters *)parameters_)->style == REGIONS;
}

static gboolean survey(RvSurvey *survey, GError **error G_GNUC_UNUSED)
{
    const int style = ((const Parameters *)survey->parameters)->style;
    survey->unmade =
        (style == COLUMNS ? 0 : RV_BIT(SKY_DISTANCE) | RV_BIT(GROUND_DISTANCE) | RV_BIT(CLASSES)) |
        (style == REGIONS ? 0 : RV_BIT(OPEN_SKY));
    return TRUE;
}

/* As a share of the height: the last row with some sky in it, or 0. */
static float find_horizon(const RvImage *sky)
{
    int rows = sky->height * 2 / 3;
    while (rows > 0 && rv_mean(rv_image_row(sky, 0, rows - 1), sky->width) < 0.03f)
        rows--;
    return (float)rows / (float)sky->height;
}

static void estimate_from_ramp(RvRun *run)
{
    const Parameters *p = run->parameters;
    const RvImage *guide = run->images[GUIDE];
    RvImage *nearness = rv_image_new_like(run->images[COLOUR], 1), *variance = rv_image_new_like(nearness, 1);
    for (int y = 0; y < nearness->height; y++)
        for (int x = 0; x < nearness->width; x++)
            rv_image_row(nearness, 0, y)[x] = ((float)y + 0.5f) / (float)nearness->height;
    if (p->style == REGIONS) {

        g_autoptr(RvImage) even =
            rv_spread(nearness, guide, rv_image_length(guide, p->reach), p->contrast / RV_LEVELS);
        const RvImage *sky = run->result->images[OPEN_SKY] = rv_find_sky(guide);
        /* Above the horizon, things are little nearer than the sky. */
        const float horizon = find_horizon(sky), skyline = 0.04f;
        for (gsize i = 0; i < rv_image_area(sky); i++) {
            const float height = (nearness->data[i] + even->data[i]) / 2;
            nearness->data[i] = (1 - sky->data[i]) * rv_mix(skyline + 0.15f * height, 1,
                                                            rv_max(height - horizon, 0) / (1 - horizon));
        }
    }
    /* Far things crowd together in nearness, so errors are larger in front. */
    for (gsize i = 0; i < rv_image_area(variance); i++)
        variance->data[i] = RV_BLIND_VARIANCE * rv_mix(0.5f, 1, nearness->data[i]);
    rv_store_gaussian(run->result, nearness, variance);
}

static gboolean run(RvRun *run, GError **error G_GNUC_UNUSED)
{
    if (((const Parameters *)run->parameters)->style != COLUMNS) {
        estimate_from_ramp(run);
        return TRUE;
    }
    const RvImage *colour = run->images[COLOUR];
    g_autoptr(RvImage) chances = rv_image_new_like(colour, N_CLASSES);
    Height height = {
        .p = run->parameters, .colour = colour, .chances = chances, .outputs = run->result->images};
    for (int output = 0; output <= CLASSES; output++)
        run->result->images[output] = rv_image_new_like(colour, 1);
    mean_colour(colour, height.p->top, FALSE, height.class_colours[SKY]);
    mean_colour(colour, height.p->bottom, TRUE, height.class_colours[GROUND]);
    rv_parallel_rows(colour->height, classify_row, &height);
    for (int y = colour->height - 1; y >= 0; y--)
        estimate_row(&height, y);
    return TRUE;
}

static const char *const class_labels[] = {N_("Sky or ceiling"), N_("Ground or floor"), N_("Other"), NULL};

static const RvOutput outputs[] = {
    RV_ESTIMATE_OUTPUTS,
    {"sky-distance", N_("Distance to the sky's colour"), RV_KIND_AMOUNT, RV_UNIT_LEVELS},
    {"ground-distance", N_("Distance to the ground's colour"), RV_KIND_AMOUNT, RV_UNIT_LEVELS},
    {"classes", N_("Classes"), RV_KIND_LABEL, .labels = class_labels},
    {"sky", N_("Open sky"), RV_KIND_MASK},
    {0},
};

const RvStage rv_height_stage = {
    .id = "height",
    .title = N_("Height"),
    .summary = N_("Sky is far, ground comes nearer towards the bottom, and everything else is as near as "
                  "what it stands on."),
    .equation = "D = 0 (sky);  c + (255 − c) y / y_max (ground);  D below (other)",
    .weakness = N_(
        "It fails on anything that hangs, flies or is seen from above, and is sure of itself all the same."),
    .reference = "Li et al., eq. 5–7, 10, 25–27, 30",
    .inputs = (const RvInput[]){{"working.colour"}, {"guidance.colour"}, {0}},
    .outputs = outputs,
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .reads = reads,
    .survey = survey,
    .run = run,
    .posterior = posterior,
};
