#include "rv-measured-cue.h"
#include "rv-parallel.h"
#include "rv-sky.h"
#include "rv-spread.h"
#include "rv-statistics.h"

enum { COLOUR, GUIDE };
enum { SKY_DISTANCE = RV_CUE_MEASUREMENT, GROUND_DISTANCE, CLASSES, OPEN_SKY };
enum { COLUMNS, REGIONS, RAMP };
enum { SKY, GROUND, OTHER };
enum { STRIP = 176 };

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
     RV_RANGE(30, 0, 60), .unit = RV_UNIT_SIZE},
    {"contrast", N_("Region contrast"), N_("For regions: an edge this strong ends one."),
     RV_FIELD(NUMBER, contrast), RV_RANGE(60, 2, 255), .unit = RV_UNIT_LEVELS, .curved = TRUE},
    {0},
};

typedef struct {
    const Parameters *p;
    const RvImage *colour;
    float class_colours[2][3];

    RvImage *const *outputs;
} Height;

static void mean_colour(const RvImage *colour, float percent, gboolean at_bottom, float *mean)
{
    const int rows = MAX(1, rv_round(percent / 100 * (float)colour->height));
    for (int c = 0; c < 3; c++)
        mean[c] = rv_mean(rv_image_row(colour, c, at_bottom ? colour->height - rows : 0),
                          (gsize)rows * colour->width);
}

typedef struct {
    float sky, ground, other;
} ByClass;

/* Eq. 25 to 27, from a pixel's distances to the two colours. */
static inline ByClass find_chances(Parameters p, float to_sky, float to_ground)
{
    const float peak = 1 / (p.sigma * sqrtf(2 * RV_PI)), falloff = 0.5f / rv_square(p.sigma);
    const float sky = peak * rv_decay(falloff * to_sky * to_sky);
    const float ground = peak * rv_decay(falloff * to_ground * to_ground);
    const float other = 1 / p.other_range;
    const float share = 1 / (sky + ground + other);
    return (ByClass){sky * share, ground * share, other * share};
}

/* Eq. 6. */
static float ground_at(const Parameters *p, int y, int height)
{
    return rv_mix(p->horizon / RV_LEVELS, 1, height > 1 ? (float)y / (float)(height - 1) : 1);
}

/* Eq. 5, 7, 10 and 30 for a strip of columns, from the bottom up, because other things stand on what is
 * below. */
RV_VECTORISED static void estimate_strip(const void *job, int strip)
{
    const Height h = *(const Height *)job;
    const Parameters p = *h.p;
    const int first = strip * STRIP, count = MIN(STRIP, h.colour->width - first);
    float below[STRIP];
    for (int x = 0; x < STRIP; x++)
        below[x] = 1;
    for (int y = h.colour->height - 1; y >= 0; y--) {
        const float *red = rv_image_row(h.colour, 0, y) + first;
        const float *green = rv_image_row(h.colour, 1, y) + first;
        const float *blue = rv_image_row(h.colour, 2, y) + first;
        float *out[CLASSES + 1];
        for (int output = 0; output <= CLASSES; output++)
            out[output] = rv_image_row(h.outputs[output], 0, y) + first;
        for (int k = SKY; k <= GROUND; k++) {
            float *distance = out[SKY_DISTANCE + k];
#pragma omp simd
            for (int x = 0; x < count; x++)
                distance[x] = RV_LEVELS * sqrtf(rv_square(red[x] - h.class_colours[k][0]) +
                                                rv_square(green[x] - h.class_colours[k][1]) +
                                                rv_square(blue[x] - h.class_colours[k][2]));
        }
        const float ground = ground_at(&p, y, h.colour->height);
#pragma omp simd
        for (int x = 0; x < count; x++) {
            const ByClass chance = find_chances(p, out[SKY_DISTANCE][x], out[GROUND_DISTANCE][x]);
            const float likelier = rv_max(chance.sky, chance.ground);
            const float is_other = likelier < chance.other;
            const float is_ground = chance.ground > chance.sky;
            const float mean = chance.ground * ground + chance.other * below[x];
            out[RV_CUE_VARIANCE][x] = rv_square(RV_LEVELS) * (chance.sky * rv_square(mean) +
                                                              chance.ground * rv_square(ground - mean) +
                                                              chance.other * rv_square(below[x] - mean));
            out[RV_CUE_POSTERIOR][x] = rv_max(likelier, chance.other);
            out[CLASSES][x] = is_other * OTHER + (1 - is_other) * is_ground * GROUND;
            out[RV_CUE_NEARNESS][x] = below[x] = is_other * below[x] + (1 - is_other) * is_ground * ground;
        }
    }
}

static gboolean posterior(const void *values, const RvResult *result, int x, int y, float probability[256])
{
    const Parameters *p = values;
    if (p->style != COLUMNS)
        return FALSE;
    const RvImage *nearness = result->images[RV_CUE_NEARNESS];
    const ByClass chance = find_chances(*p, rv_image_at(result->images[SKY_DISTANCE], 0, x, y),
                                        rv_image_at(result->images[GROUND_DISTANCE], 0, x, y));
    probability[0] += chance.sky;
    probability[rv_to_byte(ground_at(p, y, nearness->height))] += chance.ground;
    probability[rv_to_byte(y + 1 < nearness->height ? rv_image_at(nearness, 0, x, y + 1) : 1)] +=
        chance.other;
    return TRUE;
}

static gboolean needs_input(const RvPlanning *planning, int input)
{
    return input == COLOUR || ((const Parameters *)planning->parameters)->style == REGIONS;
}

static gboolean plan(RvPlanning *planning, GError **error G_GNUC_UNUSED)
{
    const int style = ((const Parameters *)planning->parameters)->style;
    planning->omits[SKY_DISTANCE] = style != COLUMNS;
    planning->omits[GROUND_DISTANCE] = style != COLUMNS;
    planning->omits[CLASSES] = style != COLUMNS;
    planning->omits[OPEN_SKY] = style != REGIONS;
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
        run->result->images[OPEN_SKY] = rv_find_sky(guide);
        const RvImage *sky = run->result->images[OPEN_SKY];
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

    Height height = {.p = run->parameters, .colour = colour, .outputs = run->result->images};
    for (int output = 0; output <= CLASSES; output++)
        run->result->images[output] = rv_image_new_like(colour, 1);
    mean_colour(colour, height.p->top, FALSE, height.class_colours[SKY]);
    mean_colour(colour, height.p->bottom, TRUE, height.class_colours[GROUND]);
    rv_parallel_rows((colour->width + STRIP - 1) / STRIP, estimate_strip, &height);
    return TRUE;
}

static const char *const class_labels[] = {N_("Sky or ceiling"), N_("Ground or floor"), N_("Other"), NULL};

static const RvOutput outputs[] = {
    RV_ESTIMATE_OUTPUTS,
    {"sky-distance", N_("Distance to the sky's colour"), RV_KIND_AMOUNT, .unit = RV_UNIT_LEVELS},
    {"ground-distance", N_("Distance to the ground's colour"), RV_KIND_AMOUNT, .unit = RV_UNIT_LEVELS},
    {"classes", N_("Classes"), RV_KIND_LABEL, .labels = class_labels},
    {"sky", N_("Open sky"), RV_KIND_MASK},
    {0},
};

const RvStageClass rv_height_class = {
    .id = "height",
    .title = N_("Height"),
    .summary = N_("Sky is far, ground comes nearer towards the bottom, and everything else is as near as "
                  "what it stands on."),
    .equation = "D = 0 (sky);  c + (255 − c) y / y_max (ground);  D below (other)",
    .symbols = N_("D: nearness, from 0 to 255. y: the row, counted from the top. y_max: the last row. c: the "
                  "nearness of the farthest ground."),
    .weakness = N_(
        "It fails on anything that hangs, flies or is seen from above, and is sure of itself all the same."),
    .reference = "Li et al., eq. 5–7, 10, 25–27, 30",
    .inputs = (const RvInput[]){{"working.colour"}, {"guidance.colour"}, {0}},
    .outputs = outputs,
    .parameters = parameters,
    .parameters_size = sizeof(Parameters),
    .needs_input = needs_input,
    .plan = plan,
    .run = run,
    .posterior = posterior,
};
