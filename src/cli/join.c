#include "rv-cli.h"
#include "rv-export-inventory.h"
#include "rv-export.h"
#include "rv-formats.h"
#include "rv-output-file.h"
#include "rv-video-join.h"

static gboolean gather_parts(const RvCli *cli, const RvSource *source, GArray *pieces, RvPartKind *kind,
                             GError **error)
{
    for (char **part = cli->arguments + 1; *part; part++)
        if (!rv_check_differs(*part, cli->output, error) ||
            !rv_pieces_add_part(pieces, *part, source, kind, cli->force, error))
            return FALSE;
    return rv_pieces_check_complete(pieces, source, error);
}

static gboolean take_source_of_project(RvCli *cli, GError **error)
{
    if (!rv_is_project_name(cli->arguments[0]))
        return TRUE;
    if (!(cli->project = rv_project_read(cli->arguments[0], error)))
        return FALSE;
    if (!cli->project->source)
        return rv_cli_fail_usage(cli, error);
    g_free(cli->arguments[0]);
    cli->arguments[0] = g_strdup(cli->project->source);
    cli->source_options = cli->project->options;
    return TRUE;
}

static gboolean join(RvCli *cli, gboolean untagged, GError **error)
{
    RvEncoding unused;
    if (!rv_encoding_choose(&unused, cli->output, &(RvVideoOptions){0}, rv_format_video_layout(NULL),
                            &rv_srgb8, error) ||
        !rv_check_differs(cli->arguments[0], cli->output, error))
        return FALSE;
    rv_part_read_options(cli->arguments[1], &cli->source_options);
    g_autoptr(RvSource) source = rv_cli_open(cli, cli->arguments[0], error);
    if (!source)
        return FALSE;
    g_autoptr(GArray) pieces = rv_pieces_new();
    RvPartKind kind = {0};
    if (!source->is_video || !gather_parts(cli, source, pieces, &kind, error)) {
        if (!source->is_video)
            rv_cli_fail_usage(cli, error);
        else if (pieces->len == 0 && !g_error_matches(*error, RV_ERROR, RV_ERROR_DOUBTFUL))
            g_prefix_error(error, _("The first input must be the video that the parts were made from. "));
        return FALSE;
    }
    kind.is_tagged &= !untagged;
    kind.layout = rv_format_video_layout(rv_format_find(kind.layout.id));
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    if (!rv_video_join(&(RvJoin){.source = source,
                                 .pieces = pieces,
                                 .kind = kind,
                                 .progress = &cli->evaluator.progress,
                                 .notes = notes},
                       NULL, cli->output, cli->overwrite, error))
        return FALSE;
    rv_join_add_notes(source, cli->output, notes);
    rv_source_add_notes(source, notes);
    rv_cli_print_notes(cli->output, notes);
    return TRUE;
}

static RvExit run(RvCli *cli, char **words)
{
    gboolean untagged = FALSE;
    const GOptionEntry options[] = {
        RV_NO_TAGS_OPTION(&untagged), RV_SOURCE_OPTIONS(cli), RV_FORCE_OPTION(&cli->force), {0}};
    g_autoptr(GError) error = NULL;
    return rv_cli_parse(cli, words, options, 2, &error) && take_source_of_project(cli, &error) &&
                   join(cli, untagged, &error)
               ? RV_EXIT_DONE
               : rv_cli_report(error);
}

const RvCommand rv_join_command = {
    .name = "join",
    .synopsis = N_("INPUT PART… -o OUT"),
    .summary = N_("Join the parts of a video that --frames has made, with the input's sound"),
    .takes = RV_TAKES_OUTPUT,
    .run = run,
};
