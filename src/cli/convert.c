/* The commands that write a picture for every frame: depth, matte and convert. */
#include "rv-batch.h"
#include "rv-object-options.h"

static RvExit run_depth(RvCli *cli, char **words)
{
    g_autofree char *uncertainty = NULL;
    const GOptionEntry options[] = {
        {"uncertainty", 0, 0, G_OPTION_ARG_FILENAME, &uncertainty,
         N_("Also write uncertainty, white least trusted"), N_("OUT")},
        {0},
    };
    g_autoptr(GError) error = NULL;
    if (!rv_cli_parse(cli, words, options, 1, &error))
        return rv_cli_report(error);
    const RvProduct products[] = {
        {.out = cli->output, .layer = rv_layers()->depth, .as_map = TRUE},
        {.out = uncertainty, .layer = rv_layers()->depth_uncertainty, .as_map = TRUE}};
    return rv_batch_run(cli, products, uncertainty ? 2 : 1);
}

const RvCommand rv_depth_command = {
    .name = "depth",
    .synopsis = N_("INPUT… -o OUT [--uncertainty OUT]"),
    .summary = N_("Write depth as 16-bit grey, white near: PNG, or lossless video as .mkv"),
    .takes = RV_TAKES_FRAMES | RV_TAKES_OUTPUT | RV_TAKES_SETTINGS | RV_TAKES_SOURCES,
    .run = run_depth,
};

static RvExit run_matte(RvCli *cli, char **words)
{
    g_autoptr(GError) error = NULL;
    if (!rv_cli_parse(cli, words, NULL, 1, &error) || !rv_cli_check_matte(cli->settings, &error))
        return rv_cli_report(error);
    return rv_batch_run(cli, &(RvProduct){.out = cli->output, .layer = rv_layers()->matte, .as_map = TRUE},
                        1);
}

const RvCommand rv_matte_command = {
    .name = "matte",
    .synopsis = N_("INPUT… --object FRAME:X0,Y0,X1,Y1 -o OUT"),
    .summary = N_("Write the objects' matte as 16-bit grey, white on them: PNG, or lossless video as .mkv"),
    .takes = RV_TAKES_FRAMES | RV_TAKES_OUTPUT | RV_TAKES_SETTINGS | RV_TAKES_SOURCES,
    .run = run_matte,
};

static RvExit run_convert(RvCli *cli, char **words)
{
    g_autofree char *format = NULL;
    const GOptionEntry options[] = {
        {"format", 0, 0, G_OPTION_ARG_STRING, &format, N_("How the two views are packed"), N_("NAME")},
        {0},
    };
    g_autoptr(GError) error = NULL;
    if (!rv_cli_parse(cli, words, options, 1, &error))
        return rv_cli_report(error);
    if (format && !rv_settings_parse(cli->settings, rv_parameters()->stereo.format, format, &error))
        return rv_cli_report(error);
    return rv_batch_run(cli,
                        &(RvProduct){.out = cli->output,
                                     .layer = rv_layers()->stereo,
                                     .format = format ? rv_format_chosen(cli->settings) : NULL},
                        1);
}

const RvCommand rv_convert_command = {
    .name = "convert",
    .synopsis = N_("INPUT… -o OUT [--format NAME] [--depth FILE]"),
    .summary = N_("Write stereo pictures or videos, of the kind that OUT's ending names"),
    .takes = RV_TAKES_FRAMES | RV_TAKES_OUTPUT | RV_TAKES_SETTINGS | RV_TAKES_SOURCES,
    .run = run_convert,
};
