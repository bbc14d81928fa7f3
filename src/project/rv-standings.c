#include "rv-standings.h"

#include "rv-csv.h"
#include "rv-output-file.h"

enum { RESAMPLINGS = 2000 };

static int compare_doubles(gconstpointer a, gconstpointer b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double figure_of(const RvEntrant *entrant, guint pair, RvMeasure measure)
{
    return rv_entrant_grade(entrant, pair)->is_scored ? rv_entrant_grade(entrant, pair)->figures[measure]
                                                      : NAN;
}

/* Sorted, and less those of @other, unless that is NULL. */
static GArray *list_figures(const RvEntrant *entrant, const RvEntrant *other, RvMeasure measure)
{
    GArray *figures = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < entrant->grades->len; i++) {
        const double figure = figure_of(entrant, i, measure) - (other ? figure_of(other, i, measure) : 0);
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

guint rv_entrant_count_scored(const RvEntrant *entrant)
{
    guint count = 0;
    for (guint i = 0; i < entrant->grades->len; i++)
        count += (guint)rv_entrant_grade(entrant, i)->is_scored;
    return count;
}

double rv_entrant_mean(const RvEntrant *entrant, RvMeasure measure)
{
    g_autoptr(GArray) figures = list_figures(entrant, NULL, measure);
    return mean_of(figures, NULL);
}

double rv_entrant_median(const RvEntrant *entrant, RvMeasure measure)
{
    g_autoptr(GArray) figures = list_figures(entrant, NULL, measure);
    return figures->len ? (g_array_index(figures, double, (figures->len - 1) / 2) +
                           g_array_index(figures, double, figures->len / 2)) /
                              2
                        : NAN;
}

RvInterval rv_entrant_difference(const RvEntrant *entrant, const RvEntrant *other, RvMeasure measure)
{
    g_autoptr(GArray) figures = list_figures(entrant, other, measure);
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

char *rv_pair_describe(const RvPair *pair)
{
    g_autofree char *name = g_filename_display_basename(pair->picture);
    return pair->frame < 0 ? g_strdup(name) : g_strdup_printf("%s #%d", name, pair->frame);
}

void rv_json_set_figure(JsonObject *object, const char *name, double figure)
{
    if (isfinite(figure))
        json_object_set_double_member(object, name, figure);
    else
        json_object_set_null_member(object, name);
}

static void add_row(JsonArray *rows, GString *csv, const RvPair *pair, const char *method,
                    const RvGrade *grade)
{
    g_autofree char *name = rv_pair_describe(pair);
    JsonObject *row = json_object_new();
    json_object_set_string_member(row, "picture", name);
    json_object_set_string_member(row, "method", method);
    rv_csv_add_text(csv, name);
    rv_csv_add_text(csv, method);
    for (int measure = 0; measure < RV_N_MEASURES; measure++) {
        rv_json_set_figure(row, rv_measure_names[measure], grade->figures[measure]);
        rv_csv_add_number(csv, grade->figures[measure]);
    }
    json_array_add_object_element(rows, row);
    rv_csv_end_row(csv);
}

gboolean rv_contest_write_grades(const RvContest *contest, const char *path, gboolean overwrite,
                                 GError **error)
{
    g_autoptr(JsonNode) root = json_node_new(JSON_NODE_ARRAY);
    json_node_take_array(root, json_array_new());
    g_autoptr(GString) text = g_string_new("picture,method,");
    for (int measure = 0; measure < RV_N_MEASURES; measure++)
        g_string_append_printf(text, "%s,", rv_measure_names[measure]);
    rv_csv_end_row(text);
    for (guint i = 0; i < contest->pairs->len; i++) {
        for (guint k = 0; k < contest->entrants->len; k++) {
            const RvEntrant *entrant = rv_contest_entrant(contest, k);
            if (rv_entrant_grade(entrant, i)->is_scored)
                add_row(json_node_get_array(root), text, contest->pairs->pdata[i], entrant->name,
                        rv_entrant_grade(entrant, i));
        }
    }
    if (rv_has_ending(path, "json")) {
        g_autofree char *json = json_to_string(root, TRUE);
        g_string_printf(text, "%s\n", json);
    }
    return rv_write_bytes(path, overwrite, text->str, text->len, error);
}
