/* The commands that write a picture for every frame: depth, matte and convert. */
#include "rv-converting.h"
#include "rv-object-options.h"

static RvExit run_depth(RvCli *cli, char **words)
{
    g_autofree char *uncertainty = NULL;
    const GOptionEntry options[] = {
        {"uncertainty", 0, 0, G_OPTION_ARG_FILENAME, &uncertainty,
         N_("Also write twice the predicted deviation"), N_("OUT")},
        {0},
    };
    g_autoptr(GError) error = NULL;
    if (!rv_cli_parse(cli, words, options, 1, &error))
        return rv_cli_report(error);
    const RvProduct products[] = {
        {.out = cli->output, .layer = rv_layers()->depth, .as_map = TRUE},
        {.out = uncertainty, .layer = rv_layers()->depth_uncertainty, .as_map = TRUE}};
    return rv_cli_convert(cli, products, uncertainty ? 2 : 1);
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
    return rv_cli_convert(cli, &(RvProduct){.out = cli->output, .layer = rv_layers()->matte, .as_map = TRUE},
                          1);
}

const RvCommand rv_matte_command = {
    .name = "matte",
    .synopsis = N_("INPUT… --object FRAME:X0,Y0,X1,Y1 -o OUT"),
    .summary = N_("Write the objects' matte as 16-bit grey, white on them: PNG, or lossless video as .mkv"),
    .takes = RV_TAKES_FRAMES | RV_TAKES_OUTPUT | RV_TAKES_SETTINGS | RV_TAKES_SOURCES,
    .run = run_matte,
};

/* A number is a track, unless a file is called so. */
static gboolean choose_subtitles(RvSettings *settings, const char *choice, GError **error)
{
    const gboolean is_track = g_ascii_string_to_unsigned(choice, 10, 0, G_MAXINT, NULL, NULL) &&
                              !g_file_test(choice, G_FILE_TEST_IS_REGULAR);
    return rv_settings_parse(settings,
                             is_track ? rv_parameters()->subtitles.track : rv_parameters()->subtitles.file,
                             choice, error);
}

static RvExit run_convert(RvCli *cli, char **words)
{
    g_autofree char *format = NULL;
    g_autofree char *audience = NULL;
    g_autofree char *subtitles = NULL;
    g_autofree char *encoding = NULL;
    gboolean tone_map = FALSE, swaps_eyes = FALSE;
    const GOptionEntry options[] = {
        {"for", 0, 0, G_OPTION_ARG_STRING, &audience,
         N_("Suit the result to a headset, vision-pro, television, glasses, youtube, looking-glass or "
            "compositor"),
         N_("NAME")},
        {"format", 0, 0, G_OPTION_ARG_STRING, &format, N_("How the two views are packed"), N_("NAME")},
        {"swap-eyes", 0, 0, G_OPTION_ARG_NONE, &swaps_eyes, N_("Let the two views change places"), NULL},
        {"tone-map", 0, 0, G_OPTION_ARG_NONE, &tone_map,
         N_("Write 8-bit sRGB, even where the file could keep HDR or a profile"), NULL},
        {"subtitles", 0, 0, G_OPTION_ARG_FILENAME, &subtitles,
         N_("Draw this subtitle track, counted from 1, or this file into both eyes"), N_("N|FILE")},
        {"subtitle-encoding", 0, 0, G_OPTION_ARG_STRING, &encoding,
         N_("The code page of that file, such as windows-1251"), N_("NAME")},
        {0},
    };
    g_autoptr(GError) error = NULL;
    if (!rv_cli_parse(cli, words, options, 1, &error))
        return rv_cli_report(error);
    RvProduct product = {.out = cli->output, .layer = rv_layers()->stereo};
    if ((format && !rv_settings_parse(cli->settings, rv_parameters()->stereo.format, format, &error)) ||
        (audience && !(product.audience = rv_audience_find(audience, &error))) ||
        (subtitles && !choose_subtitles(cli->settings, subtitles, &error)))
        return rv_cli_report(error);
    if (encoding && !*rv_settings_text(cli->settings, rv_parameters()->subtitles.file)) {
        rv_cli_fail_option("--subtitle-encoding", &error);
        return rv_cli_report(error);
    }
    if (encoding)
        rv_settings_set(cli->settings, rv_parameters()->subtitles.encoding, encoding);
    if (tone_map)
        rv_settings_set_number(cli->settings, rv_parameters()->stereo.tone_map, TRUE);
    if (swaps_eyes)
        rv_settings_set_number(cli->settings, rv_parameters()->stereo.swap, TRUE);
    product.format = format ? rv_format_chosen(cli->settings) : NULL;
    return rv_cli_convert(cli, &product, 1);
}

const RvCommand rv_convert_command = {
    .name = "convert",
    .synopsis = N_("INPUT… -o OUT [--for NAME] [--format NAME] [--depth FILE]"),
    .summary = N_("Write stereo pictures or videos, of the kind that OUT's ending names"),
    .takes = RV_TAKES_FRAMES | RV_TAKES_OUTPUT | RV_TAKES_SETTINGS | RV_TAKES_SOURCES,
    .run = run_convert,
};
