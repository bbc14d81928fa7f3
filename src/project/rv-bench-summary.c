#include "rv-bench-summary.h"

#include "rv-csv.h"
#include "rv-output-file.h"

enum { RESAMPLINGS = 2000 };

static int compare_doubles(gconstpointer a, gconstpointer b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double rv_bench_figure(const RvBenchRow *row, guint pair, RvMeasure measure)
{
    return rv_bench_score(row, pair)->is_scored ? rv_bench_score(row, pair)->score.figures[measure] : NAN;
}

/* Sorted, and less those of @other, unless that is NULL. */
static GArray *list_figures(const RvBenchRow *row, const RvBenchRow *other, RvMeasure measure)
{
    GArray *figures = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < row->scores->len; i++) {
        const double figure =
            rv_bench_figure(row, i, measure) - (other ? rv_bench_figure(other, i, measure) : 0);
        if (!isnan(figure))
            g_array_append_val(figures, figure);
    }
    g_array_sort(figures, compare_doubles);
    return figures;
}

/* Of as many drawn from them with replacement, unless @random is NULL. */
static double mean_of(const GArray *figures, GRand *random)
{
    double sum = 0;
    for (guint i = 0; i < figures->len; i++)
        sum += g_array_index(figures, double,
                             random ? (guint)g_rand_int_range(random, 0, (int)figures->len) : i);
    return figures->len ? sum / figures->len : NAN;
}

guint rv_bench_count_scored(const RvBenchRow *row)
{
    guint count = 0;
    for (guint i = 0; i < row->scores->len; i++)
        count += (guint)rv_bench_score(row, i)->is_scored;
    return count;
}

double rv_bench_mean(const RvBenchRow *row, RvMeasure measure)
{
    g_autoptr(GArray) figures = list_figures(row, NULL, measure);
    return mean_of(figures, NULL);
}

double rv_bench_median(const RvBenchRow *row, RvMeasure measure)
{
    g_autoptr(GArray) figures = list_figures(row, NULL, measure);
    return figures->len ? (g_array_index(figures, double, (figures->len - 1) / 2) +
                           g_array_index(figures, double, figures->len / 2)) /
                              2
                        : NAN;
}

RvInterval rv_bench_difference(const RvBenchRow *row, const RvBenchRow *other, RvMeasure measure)
{
    g_autoptr(GArray) figures = list_figures(row, other, measure);
    if (figures->len < 2)
        return (RvInterval){mean_of(figures, NULL), NAN, NAN};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    double means[RESAMPLINGS];
    for (int i = 0; i < RESAMPLINGS; i++)
        means[i] = mean_of(figures, random);
    qsort(means, RESAMPLINGS, sizeof *means, compare_doubles);
    return (RvInterval){mean_of(figures, NULL), means[RESAMPLINGS / 40],
                        means[RESAMPLINGS - 1 - RESAMPLINGS / 40]};
}

RvScore rv_bench_mean_score(const RvBenchRow *row)
{
    RvScore mean;
    for (int measure = 0; measure < RV_N_MEASURES; measure++)
        mean.figures[measure] = rv_bench_mean(row, measure);
    for (int curve = 0; curve < RV_N_CURVES; curve++) {
        for (int step = 0; step < RV_SCORE_STEPS; step++) {
            double sum = 0, count = 0;
            for (guint i = 0; i < row->scores->len; i++) {
                const RvBenchScore *score = rv_bench_score(row, i);
                if (score->is_scored && !isnan(score->score.curves[curve][step])) {
                    sum += score->score.curves[curve][step];
                    count++;
                }
            }
            mean.curves[curve][step] = count > 0 ? (float)(sum / count) : NAN;
        }
    }
    return mean;
}

void rv_json_set_figure(JsonObject *object, const char *name, double figure)
{
    if (isfinite(figure))
        json_object_set_double_member(object, name, figure);
    else
        json_object_set_null_member(object, name);
}

static void add_row(JsonArray *rows, GString *csv, const RvPair *pair, const char *method,
                    const RvBenchScore *score)
{
    g_autofree char *name = rv_pair_describe(pair);
    JsonObject *row = json_object_new();
    json_object_set_string_member(row, "picture", name);
    json_object_set_string_member(row, "method", method);
    rv_csv_add_text(csv, name);
    rv_csv_add_text(csv, method);
    for (int measure = 0; measure < RV_N_MEASURES; measure++) {
        rv_json_set_figure(row, rv_measures[measure].id, score->score.figures[measure]);
        rv_csv_add_number(csv, score->score.figures[measure]);
    }
    json_array_add_object_element(rows, row);
    rv_csv_end_row(csv);
}

gboolean rv_bench_write_scores(const RvBench *bench, const char *path, gboolean overwrite, GError **error)
{
    g_autoptr(JsonNode) root = json_node_new(JSON_NODE_ARRAY);
    json_node_take_array(root, json_array_new());
    g_autoptr(GString) text = g_string_new("picture,method,");
    for (int measure = 0; measure < RV_N_MEASURES; measure++)
        g_string_append_printf(text, "%s,", rv_measures[measure].id);
    rv_csv_end_row(text);
    for (guint i = 0; i < bench->pairs->len; i++) {
        for (guint k = 0; k < bench->rows->len; k++) {
            const RvBenchRow *row = rv_bench_row(bench, k);
            if (rv_bench_score(row, i)->is_scored)
                add_row(json_node_get_array(root), text, bench->pairs->pdata[i], row->predictor.name,
                        rv_bench_score(row, i));
        }
    }
    if (rv_has_ending(path, "json")) {
        g_autofree char *json = json_to_string(root, TRUE);
        g_string_printf(text, "%s\n", json);
    }
    return rv_write_bytes(path, overwrite, text->str, text->len, error);
}
