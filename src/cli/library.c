#include "rv-cli.h"
#include "rv-import.h"
#include "rv-label.h"
#include "rv-model-trial.h"
#include "rv-retrieval.h"
#include "rv-starter.h"

typedef struct {
    char *depth_is, *depth_folder;
    gboolean label, model_labelled;
} Options;

static RvImage *label_photo(const RvPicture *photo, gpointer cli, GError **error)
{
    return rv_label_photo(((RvCli *)cli)->settings, photo, error);
}

static void report_skipped(const GError *reason, gpointer cli G_GNUC_UNUSED)
{
    rv_cli_report(reason);
}

/* Before anything is made, so that a wrong command leaves no trace. */
static gboolean check_sources(char **sources, const RvImport *import, GError **error)
{
    for (; *sources; sources++) {
        RvImportContents contents;
        if (!rv_import_look_into(*sources, import->depth_folder, &contents, error))
            return FALSE;
        if (contents.ambiguous && import->depth_is == RV_DEPTH_UNSAID)
            return rv_fail_ambiguous(*sources, error);
        if (contents.with_depth == 0 && !import->label)
            return rv_fail_on(error, *sources,
                              _("No picture here has a depth map. --depth-folder says where they are, and "
                                "--label lets the network make them"));
    }
    return TRUE;
}

static RvExit add(RvCli *cli, const Options *options, const char *name, char **sources)
{
    if (options->label)
        rv_models_try_new();
    RvImport import = {.depth_folder = options->depth_folder,
                       .model_labelled = options->model_labelled,
                       .label = options->label ? label_photo : NULL,
                       .skipped = report_skipped,
                       .data = cli,
                       .progress = cli->evaluator.progress};
    g_autoptr(GError) error = NULL;
    if (!rv_cli_read_depth_is(options->depth_is, &import.depth_is, &error) ||
        !check_sources(sources, &import, &error))
        return rv_cli_report(error);
    if (g_str_equal(name, RV_STARTER) || !*name) {
        rv_fail(&error, RV_ERROR_USAGE,
                _("The starter library is a cache, and may be cleared. Keep your examples in a folder of "
                  "your own"));
        return rv_cli_report(error);
    }
    g_autoptr(RvLibrary) library = rv_library_open(name, TRUE, &error);
    for (; !error && *sources; sources++)
        rv_import(library, *sources, &import, &error);
    if (error || !rv_library_describe_all(library, &import.progress, &error))
        return rv_cli_report(error);
    g_printerr(_("Added: %d. Already there: %d. Skipped: %d."), import.added, import.known, import.failed);
    g_printerr("\n");
    return import.failed ? RV_EXIT_FAILED : RV_EXIT_DONE;
}

static void print_examples(const GPtrArray *examples)
{
    for (guint i = 0; i < examples->len; i++) {
        const RvExample *example = examples->pdata[i];
        g_print(RV_EXAMPLE_ID_FORMAT "\t%s\t%s\n", example->id, rv_origin_name(example->origin),
                example->name);
    }
}

static gboolean find_example(const GPtrArray *examples, const char *word, RvExampleId *id, GError **error)
{
    RvExampleId named = -1;
    rv_example_id_parse(word, &named);
    int found = 0;
    for (guint i = 0; i < examples->len; i++) {
        const RvExample *example = examples->pdata[i];
        if (example->id == named || g_str_equal(example->name, word)) {
            *id = example->id;
            found++;
        }
    }
    return found == 1 || rv_fail(error, RV_ERROR_FAILED,
                                 found ? _("Several examples are called “%s”; give the id of one")
                                       : _("There is no example “%s”"),
                                 word);
}

static gboolean remove_examples(RvLibrary *library, const GPtrArray *examples, char **words, GError **error)
{
    const guint count = g_strv_length(words);
    g_autofree RvExampleId *ids = g_new(RvExampleId, count);
    for (guint i = 0; i < count; i++)
        if (!find_example(examples, words[i], &ids[i], error))
            return FALSE;
    return rv_library_remove(library, ids, count, error);
}

static RvExit act(RvCli *cli, const Options *options)
{
    const char *verb = cli->arguments[0], *name = cli->arguments[1];
    char **rest = cli->arguments + 2;
    g_autoptr(GError) error = NULL;
    if (cli->method || cli->library) {
        rv_cli_fail_option(cli->method ? "--method" : "--library", &error);
        return rv_cli_report(error);
    }
    if (g_str_equal(verb, "add") && *rest)
        return add(cli, options, name, rest);
    if (!g_str_equal(verb, *rest ? "remove" : "list")) {
        rv_cli_fail_usage(cli, &error);
        return rv_cli_report(error);
    }
    if (options->depth_is || options->depth_folder || options->label || options->model_labelled) {
        rv_fail(&error, RV_ERROR_USAGE, _("These options apply only to “library add”"));
        return rv_cli_report(error);
    }
    g_autoptr(RvLibrary) library = rv_library_open_named(name, &cli->evaluator.progress, &error);
    g_autoptr(GPtrArray) examples = library ? rv_library_list(library, &error) : NULL;
    if (examples && *rest)
        remove_examples(library, examples, rest, &error);
    else if (examples)
        print_examples(examples);
    return error ? rv_cli_report(error) : RV_EXIT_DONE;
}

static RvExit run(RvCli *cli, char **words)
{
    Options o = {0};
    const GOptionEntry entries[] = {
        RV_DEPTH_IS_OPTION(&o.depth_is),
        {"depth-folder", 0, 0, G_OPTION_ARG_FILENAME, &o.depth_folder,
         N_("Where the maps are, if not with the pictures"), N_("FOLDER")},
        {"label", 0, 0, G_OPTION_ARG_NONE, &o.label, N_("Let the network label photos that have no map"),
         NULL},
        {"model-labelled", 0, 0, G_OPTION_ARG_NONE, &o.model_labelled,
         N_("Mark the maps as made by a network"), NULL},
        {0},
    };
    g_autoptr(GError) error = NULL;
    const RvExit status = rv_cli_parse(cli, words, entries, 2, &error) ? act(cli, &o) : rv_cli_report(error);
    g_free(o.depth_is);
    g_free(o.depth_folder);
    return status;
}

const RvCommand rv_library_command = {
    .name = "library",
    .synopsis = N_("add LIBRARY SOURCE… | list LIBRARY | remove LIBRARY EXAMPLE…"),
    .summary = N_("Keep a library of RGB-D examples. A source is a folder, or NYU's .mat file"),
    .takes = RV_TAKES_SETTINGS,
    .run = run,
};
