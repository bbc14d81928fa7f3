#include "rv-score.h"

#include "rv-moments.h"

const RvMeasureInfo rv_measures[] = {
    [RV_MEASURE_C] = {"c", "C", 1},
    [RV_MEASURE_ABSREL] = {"absrel", "AbsRel", 0},
    [RV_MEASURE_DELTA1] = {"delta1", "δ₁", 1},
    [RV_MEASURE_EDGES] = {"edges", N_("Edges"), 1},
    [RV_MEASURE_SKILL] = {"skill", N_("Skill"), 1},
    [RV_MEASURE_RATIO] = {"ratio", N_("Error ratio"), 1},
    [RV_MEASURE_SECONDS] = {"seconds", N_("Seconds"), 0},
    [RV_MEASURE_ORDER] = {"order", N_("Order"), 1},
    [RV_MEASURE_AUSE] = {"ause", "AUSE", 0},
    [RV_MEASURE_NLL] = {"nll", "NLL", -1e6},
    [RV_MEASURE_COVER68] = {"cover68", N_("In 68 %"), 0.68},
    [RV_MEASURE_COVER95] = {"cover95", N_("In 95 %"), 0.95},
    [RV_MEASURE_MISSING] = {"missing", N_("Missing"), 0},
};

/* Pixels are ranked in bins on a logarithmic scale around their mean, so neither the unit nor rounding errors
 * rank them. */
enum { BINS_PER_OCTAVE = 512, MIDDLE_BIN = 24 * BINS_PER_OCTAVE, BINS = 2 * MIDDLE_BIN + 1 };
/* Areas leave out the most trusted 2 %, where few pixels decide. */
enum { AREA_STEPS = 1000, FIRST_AREA_STEP = 20 };

/* In deviations of the truth: a smaller step is no outline. */
static const double least_ordered_step = 0.25;
/* In deviations of the prediction: a smaller step takes no side. */
static const double largest_tie = 0.01;

typedef struct {
    double count, error;
} Bin;

RvScore rv_score_blank(void)
{
    RvScore score;
    for (int measure = 0; measure < RV_N_MEASURES; measure++)
        score.figures[measure] = NAN;
    for (int curve = 0; curve < RV_N_CURVES; curve++)
        for (int step = 0; step < RV_SCORE_STEPS; step++)
            score.curves[curve][step] = NAN;
    return score;
}

/* Returns the sums of all bins. */
static Bin rank(const RvImage *errors, const RvImage *distrust, Bin *bins)
{
    Bin all = {0};
    double distrust_sum = 0;
    for (gsize i = 0; i < rv_image_area(errors); i++) {
        if (isnan(errors->data[i]))
            continue;
        all = (Bin){all.count + 1, all.error + fabsf(errors->data[i])};
        distrust_sum += fabsf(distrust->data[i]);
    }
    const double mean = distrust_sum / all.count;
    for (gsize i = 0; i < rv_image_area(errors); i++) {
        if (isnan(errors->data[i]))
            continue;
        const float place = BINS_PER_OCTAVE * log2f((float)(fabsf(distrust->data[i]) / mean));
        Bin *bin = &bins[MIDDLE_BIN + lrintf(fminf(fmaxf(place, -MIDDLE_BIN), MIDDLE_BIN))];
        *bin = (Bin){bin->count + 1, bin->error + fabsf(errors->data[i])};
    }
    return all;
}

/* Fills in the curve, and returns its mean height. Tied pixels share their errors, so a flat map scores as
 * chance. */
static double sparsify(const RvImage *errors, const RvImage *distrust, float curve[RV_SCORE_STEPS])
{
    enum { FINENESS = AREA_STEPS / RV_SCORE_STEPS };
    g_autofree Bin *bins = g_new0(Bin, BINS);
    const Bin all = rank(errors, distrust, bins);
    Bin passed = {0};
    double area = 0;
    int next = 0;
    for (int step = 1; step <= AREA_STEPS; step++) {
        const double kept = all.count * step / AREA_STEPS;
        for (; next < BINS - 1 && passed.count + bins[next].count < kept; next++)
            passed = (Bin){passed.count + bins[next].count, passed.error + bins[next].error};
        const double error = passed.error + bins[next].error * (kept - passed.count) / bins[next].count;
        const double height = all.error > 0 ? error / kept / (all.error / all.count) : 1;
        if (step % FINENESS == 0)
            curve[step / FINENESS - 1] = (float)height;
        if (step >= FIRST_AREA_STEP)
            area += step == FIRST_AREA_STEP || step == AREA_STEPS ? height / 2 : height;
    }
    return area / (AREA_STEPS - FIRST_AREA_STEP);
}

static void score_ranking(const RvComparison *c, RvScore *score)
{
    const double found = sparsify(c->error, c->deviation, score->curves[RV_CURVE_SPARSIFICATION]);
    const double ideal = sparsify(c->error, c->error, score->curves[RV_CURVE_ORACLE]);
    score->figures[RV_MEASURE_AUSE] = found - ideal;
    score->figures[RV_MEASURE_SKILL] = ideal < 1 ? (1 - found) / (1 - ideal) : 0;
}

static void score_calibration(const RvComparison *c, RvScore *score)
{
    RvMoments sizes = {0};
    double within[RV_SCORE_STEPS] = {0}, likelihood = 0;
    for (gsize i = 0; i < rv_image_area(c->error); i++) {
        if (isnan(c->error->data[i]))
            continue;
        const double deviation = rv_comparison_deviation_at(c, i), z = fabsf(c->error->data[i]) / deviation;
        rv_moments_add(&sizes, c->error->data[i], deviation);
        likelihood += z * z / 2 + log(deviation / c->spread);
        within[(int)fmin(RV_SCORE_STEPS * erf(z / G_SQRT2), RV_SCORE_STEPS - 1)]++;
    }
    float *coverage = score->curves[RV_CURVE_COVERAGE];
    double covered = 0;
    for (int step = 0; step < RV_SCORE_STEPS; step++) {
        covered += within[step];
        coverage[step] = (float)(covered / sizes.count);
    }
    score->figures[RV_MEASURE_RATIO] = sqrt(sizes.xx / sizes.yy);
    score->figures[RV_MEASURE_NLL] = likelihood / sizes.count + log(2 * G_PI) / 2;
    score->figures[RV_MEASURE_COVER68] = coverage[68 - 1];
    score->figures[RV_MEASURE_COVER95] = coverage[95 - 1];
}

static void score_distances(const RvComparison *c, RvScore *score)
{
    RvMoments sums = {0};
    for (gsize i = 0; i < rv_image_area(c->error); i++) {
        /* The sky has no distance. */
        if (isnan(c->error->data[i]) || c->truth.nearness->data[i] <= 0)
            continue;
        const double ratio = c->truth.nearness->data[i] / rv_max(c->aligned->data[i], c->farthest);
        rv_moments_add(&sums, fabs(ratio - 1), ratio < 1.25 && ratio > 1 / 1.25);
    }
    score->figures[RV_MEASURE_ABSREL] = sums.x / sums.count;
    score->figures[RV_MEASURE_DELTA1] = sums.y / sums.count;
}

typedef struct {
    double least_true_step, largest_tie;
    RvMoments sizes;
    double outlines, right;
} Steps;

static void add_step(Steps *steps, const RvComparison *c, gsize from, gsize to)
{
    const double real = c->truth.nearness->data[to] - c->truth.nearness->data[from];
    const double guess = c->nearness->data[to] - c->nearness->data[from];
    if (isnan(real))
        return;
    rv_moments_add(&steps->sizes, guess, real);
    if (fabs(real) <= steps->least_true_step)
        return;
    steps->outlines++;
    if (fabs(guess) <= steps->largest_tie)
        steps->right += 0.5;
    else if (guess * real > 0)
        steps->right++;
}

static void score_steps(const RvComparison *c, const RvMoments *whole, RvScore *score)
{
    const int width = c->nearness->width;
    const int height = c->nearness->height;
    const int gap = MAX(1, (int)rint(width / 100.0));
    const double spread = rv_deviation_from_sums(whole->count, whole->x, whole->xx);
    Steps steps = {.least_true_step =
                       least_ordered_step * rv_deviation_from_sums(whole->count, whole->y, whole->yy),
                   .largest_tie = spread > 0 ? largest_tie * spread : INFINITY};
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            const gsize here = (gsize)y * width + x;
            if (x + gap < width)
                add_step(&steps, c, here, here + gap);
            if (y + gap < height)
                add_step(&steps, c, here, here + (gsize)gap * width);
        }
    }
    score->figures[RV_MEASURE_EDGES] = spread > 0 ? rv_moments_correlation(&steps.sizes) : 0;
    score->figures[RV_MEASURE_ORDER] = steps.outlines > 0 ? steps.right / steps.outlines : NAN;
}

RvScore rv_score(const RvComparison *comparison)
{
    RvScore score = rv_score_blank();
    const RvImage *truth = comparison->truth.nearness;
    RvMoments whole = {0};
    for (gsize i = 0; i < rv_image_area(truth); i++)
        if (!isnan(truth->data[i]))
            rv_moments_add(&whole, comparison->nearness->data[i], truth->data[i]);
    score.figures[RV_MEASURE_C] = rv_moments_correlation(&whole);
    score.figures[RV_MEASURE_MISSING] = comparison->missing;
    score_steps(comparison, &whole, &score);
    if (comparison->truth.kind != RV_TRUE_DISPARITY)
        score_distances(comparison, &score);
    if (comparison->deviation)
        score_ranking(comparison, &score);
    if (comparison->deviation && !comparison->is_ordinal && comparison->spread > 0)
        score_calibration(comparison, &score);
    return score;
}
