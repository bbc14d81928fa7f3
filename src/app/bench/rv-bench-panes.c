#include "rv-bench-panes.h"

#include "rv-statistics.h"

enum { COLUMNS = 3, PICTURE_PIXELS = 4000000 };

static const RvOutput colour_output = {.kind = RV_KIND_COLOUR}, amount_output = {.kind = RV_KIND_AMOUNT},
                      signed_output = {.kind = RV_KIND_SIGNED},
                      deviations_output = {.kind = RV_KIND_AMOUNT, .unit = N_("deviations")};

typedef struct {
    const RvPredictor *predictor;
    RvPrediction prediction;
    RvComparison comparison;
} Judged;

typedef struct {
    float low, high;
} Range;

static void clear_judged(Judged *judged)
{
    rv_prediction_clear(&judged->prediction);
    rv_comparison_clear(&judged->comparison);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Judged, clear_judged)

static gboolean judge(const RvSample *sample, const RvBenchRow *row, const RvEvaluator *evaluator,
                      Judged *judged, GError **error)
{
    judged->predictor = &row->predictor;
    if (!rv_sample_predict(sample, &row->predictor, evaluator, &judged->prediction, &(double){0}, error))
        return FALSE;
    judged->comparison = rv_sample_compare(sample, &row->predictor, &judged->prediction);
    return TRUE;
}

static Range range_of(const RvImage *map)
{
    const gsize area = rv_image_area(map);
    return (Range){rv_quantile(map->data, area, 0.01f), rv_quantile(map->data, area, 0.99f)};
}

/* Without a @map the pane stays empty, and without a @range it has the layer's own. */
static RvPane *add_pane(RvArrangement *arrangement, const char *title, const RvOutput *output,
                        const RvImage *map, const Range *range)
{
    g_autoptr(RvLayer) plain = map ? rv_layer_new(output->kind, map, NULL, RV_WHOLE) : NULL;
    g_autoptr(RvLayer) ranged =
        plain && range ? rv_layer_restyle(plain, range->low, range->high, FALSE) : NULL;
    rv_arrangement_set(arrangement, arrangement->count, ranged ? ranged : plain, output, title);
    return &arrangement->panes[arrangement->count - 1];
}

static void add_depth(RvArrangement *arrangement, const char *title, const RvImage *map, Range range)
{
    add_pane(arrangement, title, &amount_output, map, &range)->map = RV_MAP_MAGMA;
}

/* From nearness on the truth's scale to what the truth's file would hold. */
static RvImage *in_true_unit(const RvImage *nearness, const RvTruth *truth)
{
    RvImage *map = rv_image_copy(nearness);
    for (gsize i = 0; truth->kind == RV_TRUE_DISTANCE && i < rv_image_area(map); i++)
        map->data[i] = map->data[i] > 0 ? 1 / map->data[i] : NAN;
    return map;
}

static RvImage *difference_of(const RvImage *a, const RvImage *b)
{
    RvImage *difference = rv_image_copy(a);
    for (gsize i = 0; i < rv_image_area(a); i++)
        difference->data[i] -= b->data[i];
    return difference;
}

static void add_one(RvArrangement *arrangement, const Judged *judged, const RvImage *real)
{
    const RvPrediction *prediction = &judged->prediction;
    g_autoptr(RvImage) aligned = in_true_unit(judged->comparison.aligned, &judged->comparison.truth);
    g_autoptr(RvImage) error = difference_of(aligned, real);
    g_autoptr(RvImage) overconfidence = rv_comparison_overconfidence(&judged->comparison);
    const RvImage *uncertainty = prediction->uncertainty;
    const Range stated = uncertainty ? range_of(uncertainty) : (Range){0};
    g_autofree char *title = g_strdup_printf(prediction->is_distance ? _("%s, distance") : _("%s, nearness"),
                                             judged->predictor->name);
    add_depth(arrangement, title, prediction->values, range_of(prediction->values));
    add_pane(arrangement, _("Error, in the truth's unit"), &signed_output, error, NULL);
    add_pane(arrangement,
             uncertainty ? _(rv_uncertainty_meanings[prediction->uncertainty_is].label)
                         : _("No uncertainty given"),
             &amount_output, uncertainty, &stated);
    add_pane(arrangement, overconfidence ? _("Error, in deviations") : _("No deviation given"),
             &deviations_output, overconfidence, &(Range){0, 4});
}

static void add_two(RvArrangement *arrangement, const Judged both[2], const RvImage *real, Range range)
{
    const char *first = both[0].predictor->name, *second = both[1].predictor->name;
    g_autoptr(RvImage) a = in_true_unit(both[0].comparison.aligned, &both[0].comparison.truth);
    g_autoptr(RvImage) b = in_true_unit(both[1].comparison.aligned, &both[1].comparison.truth);
    g_autoptr(RvImage) change = difference_of(a, b);
    g_autoptr(RvImage) loss = rv_image_new_like(real, 1);
    for (gsize i = 0; i < rv_image_area(real); i++)
        loss->data[i] = fabsf(a->data[i] - real->data[i]) - fabsf(b->data[i] - real->data[i]);
    g_autofree char *change_title = g_strdup_printf("%s − %s", first, second);
    g_autofree char *loss_title = g_strdup_printf(_("Red where %s is worse"), first);
    add_pane(arrangement, loss_title, &signed_output, loss, NULL);
    add_depth(arrangement, first, a, range);
    add_depth(arrangement, second, b, range);
    add_pane(arrangement, change_title, &signed_output, change, NULL);
}

gboolean rv_bench_arrange(const RvBench *bench, RvBenchChoice choice, const RvEvaluator *evaluator,
                          RvArrangement *arrangement, GError **error)
{
    static const char *const truth_titles[] = {[RV_TRUE_DISTANCE] = N_("True distance"),
                                               [RV_TRUE_NEARNESS] = N_("True nearness"),
                                               [RV_TRUE_DISPARITY] = N_("True disparity, in pixels")};
    g_auto(RvSample) sample = {&bench->set};
    g_auto(Judged) judged = {0};
    g_auto(Judged) rival = {0};
    if (!rv_sample_open(&sample, bench->pairs->pdata[choice.pair], error) ||
        !judge(&sample, rv_bench_row(bench, choice.row), evaluator, &judged, error) ||
        (choice.rival >= 0 && !judge(&sample, rv_bench_row(bench, choice.rival), evaluator, &rival, error)))
        return FALSE;
    g_autoptr(RvPicture) picture = rv_source_small_frame(sample.source, sample.frame, PICTURE_PIXELS, error);
    if (!picture)
        return FALSE;
    *arrangement = (RvArrangement){
        .columns = COLUMNS, .width = sample.source->extent.width, .height = sample.source->extent.height};
    g_autoptr(RvLayer) photo = rv_layer_new(RV_KIND_COLOUR, NULL, picture, RV_WHOLE);
    g_autofree char *name = rv_pair_describe(sample.pair);
    rv_arrangement_set(arrangement, 0, photo, &colour_output, name);
    g_autoptr(RvImage) real = in_true_unit(sample.truth.nearness, &sample.truth);
    const Range range = range_of(real);
    add_depth(arrangement, _(truth_titles[sample.truth.kind]), real, range);
    if (choice.rival < 0)
        add_one(arrangement, &judged, real);
    else
        add_two(arrangement, (const Judged[]){judged, rival}, real, range);
    return TRUE;
}
