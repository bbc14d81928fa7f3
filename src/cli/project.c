#include "rv-cli.h"
#include "rv-project.h"

static RvExit run(RvCli *cli, char **words)
{
    g_autoptr(GError) error = NULL;
    if (!rv_cli_parse(cli, words, NULL, 1, &error) || (cli->arguments[1] && !rv_cli_fail_usage(cli, &error)))
        return rv_cli_report(error);
    g_autoptr(RvSource) source = rv_source_open(cli->arguments[0], &error);
    if (source)
        rv_project_write(&(RvProject){source->path, cli->project ? cli->project->frame : 0, cli->method_used,
                                      cli->settings},
                         cli->output, cli->overwrite, &error);
    return error ? rv_cli_report(error) : RV_EXIT_DONE;
}

const RvCommand rv_project_command = {
    "project",
    N_("INPUT -o FILE.relievo"),
    N_("Save a source and its settings as a project"),
    RV_TAKES_OUTPUT | RV_TAKES_SETTINGS | RV_TAKES_SOURCES,
    run,
};
