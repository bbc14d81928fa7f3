/* The commands that write a picture for every frame: depth and convert. */
#include "rv-batch.h"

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
    const RvProduct products[] = {{cli->output, "depth.nearness", TRUE},
                                  {uncertainty, "depth.uncertainty", TRUE}};
    return rv_batch_run(cli, products, uncertainty ? 2 : 1);
}

const RvCommand rv_depth_command = {
    "depth",
    N_("INPUT… -o OUT [--uncertainty OUT]"),
    N_("Write depth as 16-bit grey, white near: PNG, or lossless video as .mkv"),
    RV_TAKES_FRAMES | RV_TAKES_OUTPUT | RV_TAKES_SETTINGS | RV_TAKES_SOURCES,
    run_depth,
};

static RvExit run_convert(RvCli *cli, char **words)
{
    g_autofree char *format = NULL;
    g_autofree char *depth = NULL;
    const GOptionEntry options[] = {
        {"format", 0, 0, G_OPTION_ARG_STRING, &format, N_("How the two views are packed"), N_("NAME")},
        {"depth", 0, 0, G_OPTION_ARG_FILENAME, &depth,
         N_("Take this depth map, video or folder as it is, white near"), N_("FILE")},
        {0},
    };
    g_autoptr(GError) error = NULL;
    if (!rv_cli_parse(cli, words, options, 1, &error) || !rv_cli_set(cli, "stereo.format", format, &error) ||
        !rv_cli_set(cli, "depth.file", depth, &error))
        return rv_cli_report(error);
    return rv_batch_run(cli, &(RvProduct){cli->output, "stereo.picture", FALSE}, 1);
}

const RvCommand rv_convert_command = {
    "convert",
    N_("INPUT… -o OUT [--format NAME] [--depth FILE]"),
    N_("Write stereo pictures or videos, of the kind that OUT's ending names"),
    RV_TAKES_FRAMES | RV_TAKES_OUTPUT | RV_TAKES_SETTINGS | RV_TAKES_SOURCES,
    run_convert,
};
