#include "rv-bench-printing.h"

static void print_figure(double figure)
{
    if (isnan(figure))
        g_print(" %8s", "-");
    else
        g_print(" %8.3f", figure);
}

void rv_print_bench_table(const RvBench *bench)
{
    g_print("%8s %8s %8s", "pictures", "c", "median_c");
    for (int measure = 1; measure < RV_N_MEASURES; measure++)
        g_print(" %8s", rv_measures[measure].id);
    g_print("  method\n");
    for (guint i = 0; i < bench->rows->len; i++) {
        const RvBenchRow *row = rv_bench_row(bench, i);
        g_print("%8u", rv_bench_count_scored(row));
        for (int measure = 0; measure < RV_N_MEASURES; measure++) {
            print_figure(rv_bench_mean(row, measure));
            if (measure == RV_MEASURE_C)
                print_figure(rv_bench_median(row, measure));
        }
        g_print("  %s\n", row->predictor.name);
    }
}

/* Those of which more is either better or worse. */
static gboolean is_compared(RvMeasure measure)
{
    return measure < RV_MEASURE_RATIO || (measure >= RV_MEASURE_ORDER && measure <= RV_MEASURE_NLL);
}

void rv_print_bench_intervals(const RvBench *bench)
{
    g_print("\n%8s %8s %8s %8s  method\n", "measure", "mean", "low", "high");
    for (guint i = 1; i < bench->rows->len; i++) {
        for (int measure = 0; measure < RV_N_MEASURES; measure++) {
            if (!is_compared(measure))
                continue;
            const RvInterval gap =
                rv_bench_difference(rv_bench_row(bench, i), rv_bench_row(bench, 0), measure);
            g_print("%8s", rv_measures[measure].id);
            print_figure(gap.mean);
            print_figure(gap.low);
            print_figure(gap.high);
            g_print("  %s - %s\n", rv_bench_row(bench, i)->predictor.name,
                    rv_bench_row(bench, 0)->predictor.name);
        }
    }
}

static JsonObject *describe_differences(const RvBenchRow *row, const RvBenchRow *first)
{
    JsonObject *differences = json_object_new();
    for (int measure = 0; measure < RV_N_MEASURES; measure++) {
        if (!is_compared(measure))
            continue;
        const RvInterval gap = rv_bench_difference(row, first, measure);
        JsonObject *interval = json_object_new();
        rv_json_set_figure(interval, "mean", gap.mean);
        rv_json_set_figure(interval, "low", gap.low);
        rv_json_set_figure(interval, "high", gap.high);
        json_object_set_object_member(differences, rv_measures[measure].id, interval);
    }
    return differences;
}

static void add_curves(JsonObject *object, const RvScore *score)
{
    static const char *const names[RV_N_CURVES] = {"sparsification", "oracle", "coverage"};
    for (int curve = 0; curve < RV_N_CURVES; curve++) {
        JsonArray *points = isnan(score->curves[curve][0]) ? NULL : json_array_new();
        for (int step = 0; points && step < RV_SCORE_STEPS; step++)
            json_array_add_double_element(points, score->curves[curve][step]);
        json_object_set_array_member(object, names[curve], points);
    }
}

void rv_print_bench_json(const RvBench *bench)
{
    g_autoptr(JsonNode) root = json_node_new(JSON_NODE_ARRAY);
    json_node_take_array(root, json_array_new());
    for (guint i = 0; i < bench->rows->len; i++) {
        const RvBenchRow *row = rv_bench_row(bench, i);
        JsonObject *object = json_object_new();
        json_object_set_string_member(object, "method", row->predictor.name);
        json_object_set_int_member(object, "pictures", rv_bench_count_scored(row));
        json_object_set_int_member(object, "skipped", bench->pairs->len - rv_bench_count_scored(row));
        rv_json_set_figure(object, "median_c", rv_bench_median(row, RV_MEASURE_C));
        for (int measure = 0; measure < RV_N_MEASURES; measure++)
            rv_json_set_figure(object, rv_measures[measure].id, rv_bench_mean(row, measure));
        if (i > 0)
            json_object_set_object_member(object, "difference",
                                          describe_differences(row, rv_bench_row(bench, 0)));
        const RvScore mean = rv_bench_mean_score(row);
        add_curves(object, &mean);
        json_array_add_object_element(json_node_get_array(root), object);
    }
    g_autofree char *text = json_to_string(root, TRUE);
    g_print("%s\n", text);
}
