#include "rv-bench-printing.h"
#include "rv-cli.h"
#include "rv-output-file.h"

typedef struct {
    char *depth_is, *depth_folder, *per_picture;
    char **variants, **predictions, **predictions_are, **uncertainty, **uncertainty_is;
    int every;
    double depth_scale;
    gboolean json, intervals, is_metric, is_side_by_side;
} Options;

static void clear_options(Options *o)
{
    g_free(o->depth_is);
    g_free(o->depth_folder);
    g_free(o->per_picture);
    char **lists[] = {o->variants, o->predictions, o->predictions_are, o->uncertainty, o->uncertainty_is};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        g_strfreev(lists[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

static gboolean add_method(RvCli *cli, RvBench *bench, const char *method, const char *variant,
                           GError **error)
{
    g_autoptr(RvSettings) settings = rv_cli_settings_for(cli, method, error);
    g_auto(GStrv) assignments = NULL;
    if (!settings || (variant && !g_shell_parse_argv(variant, NULL, &assignments, error)))
        return FALSE;
    for (char **assignment = assignments; assignment && *assignment; assignment++)
        if (!rv_settings_assign(settings, *assignment, error))
            return FALSE;
    g_autofree char *name = g_strjoin(" ", method ? method : cli->method_used->id, variant, NULL);
    rv_bench_add(bench, &(RvPredictor){.name = name, .settings = settings});
    return TRUE;
}

static gboolean add_methods(RvCli *cli, const Options *o, RvBench *bench, GError **error)
{
    if (g_strcmp0(cli->method, "none") == 0)
        return (o->predictions && !o->variants) ||
               rv_fail(error, RV_ERROR_USAGE, _("--method none needs --predictions, and takes no --also"));
    g_auto(GStrv) methods = g_strsplit(cli->method ? cli->method : "", ",", -1);
    for (int i = 0; i == 0 || (methods[i - 1] && methods[i]); i++) {
        if (!add_method(cli, bench, methods[i], NULL, error))
            return FALSE;
        for (char **variant = o->variants; variant && *variant; variant++)
            if (!add_method(cli, bench, methods[i], *variant, error))
                return FALSE;
    }
    /* On a video, each method holds its own window of key frames. */
    rv_cache_free(cli->evaluator.cache);
    cli->evaluator.cache = rv_cache_new(bench->rows->len * rv_video_cache_budget(cli->settings));
    return TRUE;
}

static guint count_of(char **list)
{
    return list ? g_strv_length(list) : 0;
}

/* An option that is given once holds for all the predictions. */
static const char *value_for(char **list, guint index)
{
    return list ? list[MIN(index, count_of(list) - 1)] : NULL;
}

static gboolean check_counts(const Options *o, GError **error)
{
    const guint count = count_of(o->predictions);
    if (count == 0 && (o->uncertainty || o->predictions_are || o->is_metric))
        return rv_fail(error, RV_ERROR_USAGE,
                       _("--uncertainty, --predictions-are and --metric need --predictions"));
    if (o->uncertainty_is && !o->uncertainty)
        return rv_fail(error, RV_ERROR_USAGE, _("--uncertainty-is needs --uncertainty"));
    if (o->uncertainty && count_of(o->uncertainty) != count)
        return rv_fail(error, RV_ERROR_USAGE,
                       _("Give one --uncertainty for each --predictions, in the same order. An empty name "
                         "stands for none"));
    const guint meanings[] = {count_of(o->predictions_are), count_of(o->uncertainty_is)};
    for (gsize i = 0; i < G_N_ELEMENTS(meanings); i++)
        if (meanings[i] > 1 && meanings[i] != count)
            return rv_fail(
                error, RV_ERROR_USAGE,
                _("Give --predictions-are and --uncertainty-is once, or once for each --predictions"));
    return TRUE;
}

static gboolean read_uncertainty_is(const char *text, RvUncertaintyIs *meaning, GError **error)
{
    for (*meaning = 0; text && rv_uncertainty_meanings[*meaning].id; ++*meaning)
        if (g_str_equal(text, rv_uncertainty_meanings[*meaning].id))
            return TRUE;
    return !text ||
           rv_fail(
               error, RV_ERROR_USAGE,
               _("--uncertainty-is takes deviation, twice-deviation, variance, log-variance or confidence"));
}

static gboolean add_predictions(const Options *o, RvBench *bench, GError **error)
{
    for (guint i = 0; i < count_of(o->predictions); i++) {
        g_autofree char *name = count_of(o->predictions) > 1 ? g_filename_display_name(o->predictions[i])
                                                             : g_strdup("predictions");
        RvPredictor predictor = {.name = name,
                                 .maps = o->predictions[i],
                                 .uncertainty =
                                     o->uncertainty && *o->uncertainty[i] ? o->uncertainty[i] : NULL};
        if (!rv_cli_read_depth_is(value_for(o->predictions_are, i), &predictor.holds, NULL))
            return rv_fail(error, RV_ERROR_USAGE, _("--predictions-are takes distance or nearness"));
        if (!read_uncertainty_is(value_for(o->uncertainty_is, i), &predictor.uncertainty_is, error) ||
            !rv_predictor_check(&predictor, error))
            return FALSE;
        rv_bench_add(bench, &predictor);
    }
    return TRUE;
}

static gboolean read_set(const RvCli *cli, const Options *o, RvTestSet *set, GError **error)
{
    if (cli->arguments[1] || o->every < 1)
        return rv_cli_fail_usage(cli, error);
    if (!(o->depth_scale > 0 && isfinite(o->depth_scale)) || (o->depth_scale != 1 && !o->is_metric))
        return rv_fail(error, RV_ERROR_USAGE, _("--depth-scale needs --metric, and a number above 0"));
    *set = (RvTestSet){.path = cli->arguments[0],
                       .depth_folder = o->depth_folder,
                       .is_side_by_side = o->is_side_by_side,
                       .metric_scale = o->is_metric ? o->depth_scale : 0,
                       .every = o->every};
    return rv_cli_read_depth_is(o->depth_is, &set->depth_is, error);
}

static gboolean check_output(const RvCli *cli, const char *path, GError **error)
{
    if (path && !rv_has_ending(path, "csv") && !rv_has_ending(path, "json"))
        return rv_fail(error, RV_ERROR_USAGE, _("--per-picture takes a name that ends in .csv or .json"));
    return !path || cli->overwrite || rv_check_free(path, error);
}

static void tell_of_missing(gpointer cli, RvPlan *plan)
{
    rv_cli_tell_of_missing(cli, plan);
}

static RvExit report(const Options *o, const RvBench *bench)
{
    for (guint i = 0; i < bench->problems->len; i++)
        rv_cli_report(&(GError){RV_ERROR, RV_ERROR_FAILED, bench->problems->pdata[i]});
    if (bench->problems->len > 0)
        g_printerr(_("Files that were left out: %u\n"), bench->problems->len);
    for (guint i = 0; i < bench->notes->len; i++)
        g_printerr("%s\n", (const char *)bench->notes->pdata[i]);
    if (o->json)
        rv_print_bench_json(bench);
    else
        rv_print_bench_table(bench);
    if (o->intervals && !o->json)
        rv_print_bench_intervals(bench);
    return bench->problems->len > 0 ? RV_EXIT_FAILED : RV_EXIT_DONE;
}

static RvExit run(RvCli *cli, char **words)
{
    g_auto(Options) o = {.every = 1, .depth_scale = 1};
    const GOptionEntry options[] = {
        RV_DEPTH_IS_OPTION(&o.depth_is),
        {"depth-folder", 0, 0, G_OPTION_ARG_FILENAME, &o.depth_folder,
         N_("Where the maps are, if not with the pictures"), N_("FOLDER")},
        {"also", 0, 0, G_OPTION_ARG_STRING_ARRAY, &o.variants,
         N_("Also score each method with these settings; may be repeated"), N_("'STAGE.PARAMETER=VALUE…'")},
        {"predictions", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &o.predictions,
         N_("Also score another program's maps, named like the pictures; may be repeated"), N_("FOLDER")},
        {"predictions-are", 0, 0, G_OPTION_ARG_STRING_ARRAY, &o.predictions_are,
         N_("Whether white in those is far or near"), "distance|nearness"},
        {"uncertainty", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &o.uncertainty,
         N_("Their uncertainty, in their own unit"), N_("FOLDER")},
        {"uncertainty-is", 0, 0, G_OPTION_ARG_STRING_ARRAY, &o.uncertainty_is,
         N_("deviation, twice-deviation (the default), variance, log-variance or confidence"), N_("KIND")},
        {"metric", 0, 0, G_OPTION_ARG_NONE, &o.is_metric,
         N_("Score the predictions as they are, without fitting a scale and a shift"), NULL},
        {"depth-scale", 0, 0, G_OPTION_ARG_DOUBLE, &o.depth_scale,
         N_("How many of the truth's units make one of the predictions'"), "N"},
        {"side-by-side", 0, 0, G_OPTION_ARG_NONE, &o.is_side_by_side,
         N_("The pictures are stereo pairs, with the left eye on the left"), NULL},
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
    g_autoptr(GError) error = NULL;
    RvTestSet set = {0};
    if (!rv_cli_parse(cli, words, options, 1, &error) || !read_set(cli, &o, &set, &error) ||
        !check_counts(&o, &error) || !check_output(cli, o.per_picture, &error))
        return rv_cli_report(error);
    g_autoptr(RvBench) bench = rv_bench_new(&set);
    bench->planned = tell_of_missing;
    bench->data = cli;
    if (!add_methods(cli, &o, bench, &error) || !add_predictions(&o, bench, &error) ||
        !rv_bench_run(bench, NULL, &cli->evaluator, &error))
        return rv_cli_report(error);
    const RvExit status = report(&o, bench);
    if (o.per_picture && !rv_bench_write_scores(bench, o.per_picture, cli->overwrite, &error))
        return rv_cli_report(error);
    return status;
}

const RvCommand rv_evaluate_command = {
    .name = "evaluate",
    .synopsis = N_("FOLDER|VIDEO [--depth-is distance|nearness] [--method NAME,…]"),
    .summary = N_("Score methods and models against true depth or stereo photos"),
    .takes = RV_TAKES_SETTINGS | RV_TAKES_METHODS,
    .run = run,
};
