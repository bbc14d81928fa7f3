#include "rv-cli.h"
#include "rv-device.h"
#include "rv-download.h"
#include "rv-model-trial.h"
#include "rv-networks.h"

static const char *describe_place(void)
{
    if (rv_networks_are_on_card())
        return _("the graphics card");
    const RvArithmetic arithmetic = rv_device_arithmetic();
    if (arithmetic.integers)
        return "CPU, int8";
    return arithmetic.bfloat16 ? "CPU, bf16" : "CPU, f32";
}

static void list(void)
{
    rv_models_try_new();
    g_autofree char *folder = rv_models_folder();
    for (const RvModel *model = rv_models; model < rv_models + RV_N_MODELS; model++) {
        g_autofree char *size = g_format_size(model->bytes);
        g_print("%-15s %-14s %s, %s, %s\n%15s %s\n", model->id,
                rv_model_check_installed(model, NULL) ? _("installed") : _("not installed"), model->title,
                size, model->licence, "", _(model->purpose));
        g_autoptr(GError) fault = NULL;
        if (rv_model_check_installed(model, NULL) && !rv_model_check_usable(model, &fault))
            g_print("%15s %s\n", "", fault->message);
    }
    g_print(_("DINOv2 runs on: %s\n"), describe_place());
    g_print(_("Folder: %s\n"), folder);
}

static gboolean fetch(const RvCli *cli, const char *id, GError **error)
{
    const RvModel *model = rv_model_find(id, error);
    if (!model)
        return FALSE;
    if (!cli->overwrite && rv_model_check_installed(model, NULL))
        return (rv_model_is_tried(model) && rv_model_check_usable(model, NULL)) || rv_model_try(model, error);
    g_autofree char *size = g_format_size(model->bytes);
    g_printerr(_("Downloading %s (%s, %s)\n"), model->title, size, model->licence);
    return rv_model_fetch(model, &cli->evaluator.progress, error) && rv_model_try(model, error);
}

static gboolean act(const RvCli *cli, const char *verb, const char *object, GError **error)
{
    if (g_str_equal(verb, "fetch") && object)
        return fetch(cli, object, error);
    if (cli->overwrite)
        return rv_cli_fail_option("--overwrite", error);
    if (g_str_equal(verb, "add") && object) {
        const RvModel *model = rv_model_add(object, error);
        return model && rv_model_try(model, error);
    }
    if (g_str_equal(verb, "folder") && object)
        return rv_models_choose_folder(*object ? object : NULL, error);
    if (g_str_equal(verb, "folder")) {
        g_autofree char *folder = rv_models_folder();
        g_print("%s\n", folder);
    } else if (g_str_equal(verb, "list") && !object) {
        list();
    } else {
        return rv_cli_fail_usage(cli, error);
    }
    return TRUE;
}

static RvExit run(RvCli *cli, char **words)
{
    const GOptionEntry options[] = {{"overwrite", 0, 0, G_OPTION_ARG_NONE, &cli->overwrite,
                                     N_("Fetch a model even if it is installed"), NULL},
                                    {0}};
    g_autoptr(GError) error = NULL;
    if (!rv_cli_parse(cli, words, options, 0, &error))
        return rv_cli_report(error);
    char **given = cli->arguments;
    const gboolean done = g_strv_length(given) > 2
                              ? rv_cli_fail_usage(cli, &error)
                              : act(cli, given[0] ? given[0] : "list", given[0] ? given[1] : NULL, &error);
    return done ? RV_EXIT_DONE : rv_cli_report(error);
}

const RvCommand rv_models_command = {
    .name = "models",
    .synopsis = N_("[list | fetch NAME | add FILE | folder [FOLDER]]"),
    .summary = N_("List the pretrained models, download one, install a copy, or choose where they are kept"),
    .takes = 0,
    .run = run,
};
