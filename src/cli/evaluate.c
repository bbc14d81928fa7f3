#include "rv-cli.h"
#include "rv-map-film.h"
#include "rv-output-file.h"
#include "rv-score.h"
#include "rv-statistics.h"

#include <json-glib/json-glib.h>

enum { C, MEDIAN_C, ABSREL, DELTA1, EDGES, SKILL, RATIO, SECONDS, N_FIGURES };

static const char *const figure_names[N_FIGURES] = {"c",     "median_c", "absrel", "delta1",
                                                    "edges", "skill",    "ratio",  "seconds"};

/* One method or variant, and how it has done so far. */
typedef struct {
    char *name;
    RvSettings *settings;
    GArray *cs;
    double sums[N_FIGURES];
} Entrant;

typedef struct {
    RvCli *cli;
    GArray *entrants;
    RvDepthIs depth_is;
    int every;
    gboolean has_several; /* Pictures or videos. */
} Contest;

static void clear_entrant(gpointer data)
{
    Entrant *entrant = data;
    g_free(entrant->name);
    rv_settings_free(entrant->settings);
    g_array_unref(entrant->cs);
}

static gboolean enter(Contest *contest, const char *method, const char *variant, GError **error)
{
    RvSettings *settings = rv_cli_settings_for(contest->cli, method, error);
    if (!settings)
        return FALSE;
    const Entrant entrant = {
        .name = g_strjoin(" ", method ? method : contest->cli->method_used->id, variant, NULL),
        .settings = settings,
        .cs = g_array_new(FALSE, FALSE, sizeof(float))};
    g_array_append_val(contest->entrants, entrant);
    g_auto(GStrv) assignments = NULL;
    if (variant && !g_shell_parse_argv(variant, NULL, &assignments, error))
        return FALSE;
    for (char **assignment = assignments; assignment && *assignment; assignment++)
        if (!rv_settings_assign(settings, *assignment, error))
            return FALSE;
    return TRUE;
}

static gboolean enter_all(Contest *contest, char **variants, GError **error)
{
    g_auto(GStrv) methods = g_strsplit(contest->cli->method ? contest->cli->method : "", ",", -1);
    for (int i = 0; i == 0 || (methods[i - 1] && methods[i]); i++) {
        if (!enter(contest, methods[i], NULL, error))
            return FALSE;
        for (char **variant = variants; variant && *variant; variant++)
            if (!enter(contest, methods[i], *variant, error))
                return FALSE;
    }
    /* On a video, each entrant holds its own window of key frames. */
    rv_cache_free(contest->cli->evaluator.cache);
    contest->cli->evaluator.cache =
        rv_cache_new(contest->entrants->len * rv_film_cache_budget(contest->cli->settings));
    return TRUE;
}

/* The stages' own times, so that a result that another entrant left in the cache still counts. */
static double seconds_of(RvCache *cache, const RvPlan *plan, const RvStep *last)
{
    double seconds = 0;
    for (guint i = 0; i < plan->steps->len; i++) {
        const RvStep *step = plan->steps->pdata[i];
        g_autoptr(RvResult) result =
            !step->absence && step->frame == plan->frame && rv_step_needs_key(last, step->key)
                ? rv_cache_find(cache, step->key)
                : NULL;
        seconds += result ? result->seconds : 0;
    }
    return seconds;
}

static gboolean score_entrant(RvCli *cli, Entrant *entrant, const RvSource *source, int frame,
                              const RvImage *truth, GError **error)
{
    g_autoptr(RvPlan) plan = rv_plan_new(entrant->settings, source, frame);
    rv_cli_tell_of_missing(cli, plan);
    g_autoptr(RvLayer) depth = rv_evaluate_layer(&cli->evaluator, plan, rv_layers()->depth, error);
    g_autoptr(RvLayer) uncertainty =
        depth ? rv_evaluate_layer(&cli->evaluator, plan, rv_layers()->depth_uncertainty, error) : NULL;
    RvScore score;
    if (!uncertainty || !(rv_score(truth, depth->image, uncertainty->image, &score) ||
                          rv_fail(error, RV_ERROR_FAILED, _("The true depth is unknown everywhere"))))
        return FALSE;
    const double seconds =
        seconds_of(cli->evaluator.cache, plan, rv_plan_add(plan, rv_layers()->depth, RV_FULL_SIZE));
    /* The uncertainty is twice the deviation. */
    const double figures[N_FIGURES] = {score.c,     0,           score.absrel,          score.delta1,
                                       score.edges, score.skill, 2 * score.error_ratio, seconds};
    for (int i = 0; i < N_FIGURES; i++)
        entrant->sums[i] += figures[i];
    g_array_append_vals(entrant->cs, &(float){(float)score.c}, 1);
    return TRUE;
}

/* A map that is the truth itself holds what the truth holds. */
static gboolean check_map(const Contest *contest, RvSettings *settings, RvMapUse use, const RvSource *source,
                          const RvPair *pair, GError **error)
{
    const RvSetting holds = rv_parameters()->maps[use].holds;
    const char *path = rv_settings_text(settings, rv_parameters()->maps[use].file);
    g_autofree char *own = *path ? rv_map_find(path, source, NULL) : NULL;
    if (own && contest->has_several && g_str_equal(own, path)) {
        rv_fail(
            error, RV_ERROR_USAGE,
            _("One map cannot serve several pictures. Give a folder with a map for each, under its name"));
        return rv_blame(error, path);
    }
    g_autofree char *map = own ? rv_map_find_frame(path, source, MAX(pair->frame, 0), NULL) : NULL;
    if (map && !rv_check_differs(map, pair->depth, NULL) &&
        rv_settings_number(settings, holds) == RV_DEPTH_UNSAID)
        rv_settings_set_number(settings, holds, contest->depth_is);
    return TRUE;
}

static gboolean score_pair(const Contest *contest, const RvPair *pair, RvSource **source, GError **error)
{
    if (rv_pair_is_ambiguous(pair) && contest->depth_is == RV_DEPTH_UNSAID)
        return rv_fail_ambiguous(contest->cli->arguments[0], error);
    g_autofree char *path = g_canonicalize_filename(pair->picture, NULL);
    if (!*source || !g_str_equal((*source)->path, path)) {
        rv_source_unref(*source);
        *source = rv_source_open(pair->picture, error);
    }
    g_autoptr(RvImage) truth = *source ? rv_depth_file_read(pair->depth, contest->depth_is, error) : NULL;
    if (!truth || !rv_pair_check_shape(pair, truth, (*source)->extent.width, (*source)->extent.height,
                                       (*source)->reader->stretch, error))
        return FALSE;
    if (pair->frame >= (*source)->extent.frames)
        return rv_fail_on(error, pair->depth, _("The video has no such frame"));
    for (guint i = 0; i < contest->entrants->len; i++) {
        Entrant *entrant = &g_array_index(contest->entrants, Entrant, i);
        if (!check_map(contest, entrant->settings, RV_FINISHED_MAP, *source, pair, error) ||
            !check_map(contest, entrant->settings, RV_IMPORTED_MAP, *source, pair, error))
            return FALSE;
        if (!score_entrant(contest->cli, entrant, *source, MAX(pair->frame, 0), truth, error))
            return rv_blame(error, pair->picture);
    }
    return TRUE;
}

static gboolean has_several_sources(const GPtrArray *pairs)
{
    const char *first = NULL;
    for (guint i = 0; i < pairs->len; i++) {
        const RvPair *pair = pairs->pdata[i];
        if (pair->depth && first && !g_str_equal(pair->picture, first))
            return TRUE;
        first = pair->depth ? pair->picture : first;
    }
    return FALSE;
}

static gboolean hold(Contest *contest, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) pairs = rv_pairs_find_frames(folder, error);
    if (pairs && pairs->len == 0 && g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        g_ptr_array_unref(pairs);
        pairs = rv_pairs_find(folder, NULL, error);
    }
    g_autoptr(RvSource) source = NULL;
    int seen = 0;
    contest->has_several = pairs && has_several_sources(pairs);
    for (guint i = 0; pairs && i < pairs->len; i++) {
        const RvPair *pair = pairs->pdata[i];
        if (pair->depth && seen++ % contest->every == 0 && !score_pair(contest, pair, &source, error))
            return FALSE;
        rv_progress_report(&contest->cli->evaluator.progress, _("Scoring"), (i + 1.0) / pairs->len);
    }
    if (pairs && seen == 0)
        return rv_fail_on(error, folder, _("No picture here has a depth map"));
    return pairs != NULL;
}

static int compare_floats(gconstpointer a, gconstpointer b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static double figure_of(const Entrant *entrant, int figure)
{
    const guint count = entrant->cs->len;
    if (figure != MEDIAN_C)
        return entrant->sums[figure] / count;
    g_array_sort(entrant->cs, compare_floats);
    return (g_array_index(entrant->cs, float, (count - 1) / 2) +
            g_array_index(entrant->cs, float, count / 2)) /
           2;
}

static void print_table(const GArray *entrants)
{
    g_print("%8s", "pictures");
    for (int figure = 0; figure < N_FIGURES; figure++)
        g_print(" %8s", figure_names[figure]);
    g_print("  method\n");
    for (guint i = 0; i < entrants->len; i++) {
        const Entrant *entrant = &g_array_index(entrants, Entrant, i);
        g_print("%8u", entrant->cs->len);
        for (int figure = 0; figure < N_FIGURES; figure++)
            g_print(" %8.3f", figure_of(entrant, figure));
        g_print("  %s\n", entrant->name);
    }
}

static void print_json(const GArray *entrants)
{
    g_autoptr(JsonNode) root = json_node_new(JSON_NODE_ARRAY);
    json_node_take_array(root, json_array_new());
    for (guint i = 0; i < entrants->len; i++) {
        const Entrant *entrant = &g_array_index(entrants, Entrant, i);
        JsonObject *row = json_object_new();
        json_object_set_string_member(row, "method", entrant->name);
        json_object_set_int_member(row, "pictures", entrant->cs->len);
        for (int figure = 0; figure < N_FIGURES; figure++)
            json_object_set_double_member(row, figure_names[figure], figure_of(entrant, figure));
        json_array_add_object_element(json_node_get_array(root), row);
    }
    g_autofree char *text = json_to_string(root, TRUE);
    g_print("%s\n", text);
}

static RvExit run(RvCli *cli, char **words)
{
    g_autofree char *depth_is = NULL;
    g_auto(GStrv) variants = NULL;
    g_autoptr(GArray) entrants = g_array_new(FALSE, FALSE, sizeof(Entrant));
    g_array_set_clear_func(entrants, clear_entrant);
    gboolean json = FALSE;
    Contest contest = {.cli = cli, .entrants = entrants, .every = 1};
    const GOptionEntry options[] = {
        RV_DEPTH_IS_OPTION(&depth_is),
        {"also", 0, 0, G_OPTION_ARG_STRING_ARRAY, &variants,
         N_("Also score each method with these settings; may be repeated"), N_("'STAGE.PARAMETER=VALUE…'")},
        {"every", 0, 0, G_OPTION_ARG_INT, &contest.every, N_("Score only every Nth picture"), "N"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, N_("Print JSON instead of a table"), NULL},
        {0},
    };
    g_autoptr(GError) error = NULL;
    if (!rv_cli_parse(cli, words, options, 1, &error) ||
        ((cli->arguments[1] || contest.every < 1) && !rv_cli_fail_usage(cli, &error)) ||
        !rv_cli_read_depth_is(depth_is, &contest.depth_is, &error) ||
        !enter_all(&contest, variants, &error) || !hold(&contest, cli->arguments[0], &error))
        return rv_cli_report(error);
    (json ? print_json : print_table)(entrants);
    return RV_EXIT_DONE;
}

const RvCommand rv_evaluate_command = {
    .name = "evaluate",
    .synopsis = N_("FOLDER|VIDEO [--depth-is distance|nearness] [--method NAME,…]"),
    .summary = N_("Score methods on pictures or a video with true depth"),
    .takes = RV_TAKES_SETTINGS | RV_TAKES_METHODS,
    .run = run,
};
