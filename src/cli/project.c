#include "rv-cli.h"
#include "rv-fingerprint.h"
#include "rv-project.h"

static gboolean save(RvCli *cli, const char *frames, GError **error)
{
    RvProject project = cli->project ? *cli->project : (RvProject){.out = G_MAXINT};
    if (frames && !rv_read_frames(frames, &project.in, &project.out, error))
        return FALSE;
    g_autoptr(RvSource) source = rv_cli_open(cli, cli->arguments[0], error);
    if (!source || (frames && !rv_source_check_frame(source, project.in, error)))
        return FALSE;
    if (frames && !source->is_video)
        return rv_fail(error, RV_ERROR_USAGE, _("--frames applies only to a video"));
    g_autofree char *fingerprint = rv_fingerprint_take(source, NULL);
    project.fingerprint = fingerprint;
    project.source = source->path;
    project.options = source->options;
    project.method = cli->method_used;
    project.settings = cli->settings;
    if (!rv_project_write(&project, cli->output, cli->overwrite, error))
        return FALSE;
    g_autoptr(RvPlan) plan = rv_plan_new(cli->settings, source, 0);
    rv_cli_tell_of_plan(plan, cli->arguments[0]);
    return TRUE;
}

static RvExit run(RvCli *cli, char **words)
{
    g_autofree char *frames = NULL;
    const GOptionEntry options[] = {
        {"frames", 0, 0, G_OPTION_ARG_STRING, &frames, N_("The in and out points of a video"), "A-B"}, {0}};
    g_autoptr(GError) error = NULL;
    if (!rv_cli_parse(cli, words, options, 1, &error) ||
        (cli->arguments[1] && !rv_cli_fail_usage(cli, &error)) || !save(cli, frames, &error))
        return rv_cli_report(error);
    return RV_EXIT_DONE;
}

const RvCommand rv_project_command = {
    .name = "project",
    .synopsis = N_("INPUT -o FILE.relievo"),
    .summary = N_("Save a source and its settings as a project"),
    .takes = RV_TAKES_OUTPUT | RV_TAKES_SETTINGS | RV_TAKES_SOURCES,
    .run = run,
};
