#include "rv-cli.h"
#include "rv-output-file.h"
#include "rv-standings.h"

typedef struct {
    char *depth_is, *depth_folder, *predictions, *predictions_are, *uncertainty, *per_picture;
    char **variants;
    int every;
    gboolean json, intervals;
} Options;

static void clear_options(Options *o)
{
    char *texts[] = {o->depth_is,        o->depth_folder, o->predictions,
                     o->predictions_are, o->uncertainty,  o->per_picture};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(o->variants);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

static gboolean enter(RvCli *cli, RvContest *contest, const char *method, const char *variant, GError **error)
{
    RvSettings *settings = rv_cli_settings_for(cli, method, error);
    if (!settings)
        return FALSE;
    rv_contest_enter(
        contest, (RvEntrant){.name = g_strjoin(" ", method ? method : cli->method_used->id, variant, NULL),
                             .settings = settings});
    g_auto(GStrv) assignments = NULL;
    if (variant && !g_shell_parse_argv(variant, NULL, &assignments, error))
        return FALSE;
    for (char **assignment = assignments; assignment && *assignment; assignment++)
        if (!rv_settings_assign(settings, *assignment, error))
            return FALSE;
    return TRUE;
}

static gboolean enter_methods(RvCli *cli, RvContest *contest, char **variants, GError **error)
{
    g_auto(GStrv) methods = g_strsplit(cli->method ? cli->method : "", ",", -1);
    for (int i = 0; i == 0 || (methods[i - 1] && methods[i]); i++) {
        if (!enter(cli, contest, methods[i], NULL, error))
            return FALSE;
        for (char **variant = variants; variant && *variant; variant++)
            if (!enter(cli, contest, methods[i], *variant, error))
                return FALSE;
    }
    /* On a video, each entrant holds its own window of key frames. */
    rv_cache_free(cli->evaluator.cache);
    cli->evaluator.cache = rv_cache_new(contest->entrants->len * rv_film_cache_budget(cli->settings));
    return TRUE;
}

static gboolean check_folder(const char *path, GError **error)
{
    return !path || g_file_test(path, G_FILE_TEST_IS_DIR) ||
           rv_fail_on(error, path, _("This is not a folder"));
}

static gboolean enter_predictions(const Options *o, RvContest *contest, GError **error)
{
    if (!o->predictions)
        return (!o->uncertainty && !o->predictions_are) ||
               rv_fail(error, RV_ERROR_USAGE, _("--uncertainty and --predictions-are need --predictions"));
    RvDepthIs holds = RV_DEPTH_UNSAID;
    if (!rv_cli_read_depth_is(o->predictions_are, &holds, NULL))
        return rv_fail(error, RV_ERROR_USAGE, _("--predictions-are takes distance or nearness"));
    if (!check_folder(o->predictions, error) || !check_folder(o->uncertainty, error))
        return FALSE;
    rv_contest_enter(contest, (RvEntrant){.name = g_strdup("predictions"),
                                          .predictions = g_strdup(o->predictions),
                                          .uncertainty = g_strdup(o->uncertainty),
                                          .holds = holds});
    return TRUE;
}

static gboolean check_output(const RvCli *cli, const char *path, GError **error)
{
    if (path && !rv_has_ending(path, "csv") && !rv_has_ending(path, "json"))
        return rv_fail(error, RV_ERROR_USAGE, _("--per-picture takes a name that ends in .csv or .json"));
    return !path || cli->overwrite || rv_check_free(path, error);
}

static void print_figure(double figure)
{
    if (isnan(figure))
        g_print(" %8s", "-");
    else
        g_print(" %8.3f", figure);
}

static void print_table(const RvContest *contest)
{
    g_print("%8s %8s %8s", "pictures", "c", "median_c");
    for (int measure = 1; measure < RV_N_MEASURES; measure++)
        g_print(" %8s", rv_measure_names[measure]);
    g_print("  method\n");
    for (guint i = 0; i < contest->entrants->len; i++) {
        const RvEntrant *entrant = rv_contest_entrant(contest, i);
        g_print("%8u", rv_entrant_count_scored(entrant));
        for (int measure = 0; measure < RV_N_MEASURES; measure++) {
            print_figure(rv_entrant_mean(entrant, measure));
            if (measure == RV_MEASURE_C)
                print_figure(rv_entrant_median(entrant, measure));
        }
        g_print("  %s\n", entrant->name);
    }
}

static void print_intervals(const RvContest *contest)
{
    g_print("\n%8s %8s %8s %8s  method\n", "measure", "mean", "low", "high");
    for (guint i = 1; i < contest->entrants->len; i++) {
        for (int measure = 0; measure < RV_MEASURE_RATIO; measure++) {
            const RvInterval gap = rv_entrant_difference(rv_contest_entrant(contest, i),
                                                         rv_contest_entrant(contest, 0), measure);
            g_print("%8s", rv_measure_names[measure]);
            print_figure(gap.mean);
            print_figure(gap.low);
            print_figure(gap.high);
            g_print("  %s - %s\n", rv_contest_entrant(contest, i)->name,
                    rv_contest_entrant(contest, 0)->name);
        }
    }
}

static JsonObject *describe_differences(const RvEntrant *entrant, const RvEntrant *first)
{
    JsonObject *differences = json_object_new();
    for (int measure = 0; measure < RV_MEASURE_RATIO; measure++) {
        const RvInterval gap = rv_entrant_difference(entrant, first, measure);
        JsonObject *interval = json_object_new();
        rv_json_set_figure(interval, "mean", gap.mean);
        rv_json_set_figure(interval, "low", gap.low);
        rv_json_set_figure(interval, "high", gap.high);
        json_object_set_object_member(differences, rv_measure_names[measure], interval);
    }
    return differences;
}

static void print_json(const RvContest *contest)
{
    g_autoptr(JsonNode) root = json_node_new(JSON_NODE_ARRAY);
    json_node_take_array(root, json_array_new());
    for (guint i = 0; i < contest->entrants->len; i++) {
        const RvEntrant *entrant = rv_contest_entrant(contest, i);
        JsonObject *row = json_object_new();
        json_object_set_string_member(row, "method", entrant->name);
        json_object_set_int_member(row, "pictures", rv_entrant_count_scored(entrant));
        json_object_set_int_member(row, "skipped", contest->pairs->len - rv_entrant_count_scored(entrant));
        rv_json_set_figure(row, "median_c", rv_entrant_median(entrant, RV_MEASURE_C));
        for (int measure = 0; measure < RV_N_MEASURES; measure++)
            rv_json_set_figure(row, rv_measure_names[measure], rv_entrant_mean(entrant, measure));
        if (i > 0)
            json_object_set_object_member(row, "difference",
                                          describe_differences(entrant, rv_contest_entrant(contest, 0)));
        json_array_add_object_element(json_node_get_array(root), row);
    }
    g_autofree char *text = json_to_string(root, TRUE);
    g_print("%s\n", text);
}

static void tell_of_missing(gpointer cli, RvPlan *plan)
{
    rv_cli_tell_of_missing(cli, plan);
}

static RvExit report(const Options *o, const RvContest *contest)
{
    for (guint i = 0; i < contest->problems->len; i++)
        rv_cli_report(&(GError){RV_ERROR, RV_ERROR_FAILED, contest->problems->pdata[i]});
    if (contest->problems->len > 0)
        g_printerr(_("Files that were left out: %u\n"), contest->problems->len);
    (o->json ? print_json : print_table)(contest);
    if (o->intervals && !o->json)
        print_intervals(contest);
    return contest->problems->len > 0 ? RV_EXIT_FAILED : RV_EXIT_DONE;
}

static RvExit run(RvCli *cli, char **words)
{
    g_auto(Options) o = {.every = 1};
    const GOptionEntry options[] = {
        RV_DEPTH_IS_OPTION(&o.depth_is),
        {"depth-folder", 0, 0, G_OPTION_ARG_FILENAME, &o.depth_folder,
         N_("Where the maps are, if not with the pictures"), N_("FOLDER")},
        {"also", 0, 0, G_OPTION_ARG_STRING_ARRAY, &o.variants,
         N_("Also score each method with these settings; may be repeated"), N_("'STAGE.PARAMETER=VALUE…'")},
        {"predictions", 0, 0, G_OPTION_ARG_FILENAME, &o.predictions,
         N_("Also score another program's maps, named like the pictures"), N_("FOLDER")},
        {"predictions-are", 0, 0, G_OPTION_ARG_STRING, &o.predictions_are,
         N_("Whether white in those is far or near"), "distance|nearness"},
        {"uncertainty", 0, 0, G_OPTION_ARG_FILENAME, &o.uncertainty,
         N_("Their uncertainty, in which white is least trusted"), N_("FOLDER")},
        {"every", 0, 0, G_OPTION_ARG_INT, &o.every, N_("Score only every Nth picture"), "N"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &o.json, N_("Print JSON instead of a table"), NULL},
        {"intervals", 0, 0, G_OPTION_ARG_NONE, &o.intervals,
         N_("Also print how each row differs from the first"), NULL},
        {"per-picture", 0, 0, G_OPTION_ARG_FILENAME, &o.per_picture,
         N_("Write each picture's measures to a .csv or .json file"), N_("FILE")},
        {"overwrite", 0, 0, G_OPTION_ARG_NONE, &cli->overwrite,
         N_("Replace existing files, but never an input"), NULL},
        {0},
    };
    g_autoptr(RvContest) contest = rv_contest_new();
    contest->planned = tell_of_missing;
    contest->data = cli;
    g_autoptr(GError) error = NULL;
    if (!rv_cli_parse(cli, words, options, 1, &error) ||
        ((cli->arguments[1] || o.every < 1) && !rv_cli_fail_usage(cli, &error)) ||
        !rv_cli_read_depth_is(o.depth_is, &contest->depth_is, &error) ||
        !check_output(cli, o.per_picture, &error) || !enter_methods(cli, contest, o.variants, &error) ||
        !enter_predictions(&o, contest, &error) ||
        !rv_contest_find_pairs(contest, cli->arguments[0], o.depth_folder, o.every, &error) ||
        !rv_contest_hold(contest, &cli->evaluator, &error))
        return rv_cli_report(error);
    const RvExit status = report(&o, contest);
    return !o.per_picture || rv_contest_write_grades(contest, o.per_picture, cli->overwrite, &error)
               ? status
               : rv_cli_report(error);
}

const RvCommand rv_evaluate_command = {
    .name = "evaluate",
    .synopsis = N_("FOLDER|VIDEO [--depth-is distance|nearness] [--method NAME,…]"),
    .summary = N_("Score methods on pictures or a video with true depth"),
    .takes = RV_TAKES_SETTINGS | RV_TAKES_METHODS,
    .run = run,
};
