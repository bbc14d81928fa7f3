#include "rv-cli.h"
#include "rv-shots.h"
#include "rv-video-export.h"

enum { MOST_PARTS = 10000 };

/* A part that starts at a cut shares no key frame and no track with the one before. A long shot is parted
 * where a piece of the encoding ends. */
static int choose_start(const GArray *shots, double ideal, double length)
{
    int best = -1;
    for (guint i = 1; i < shots->len; i++) {
        const int cut = g_array_index(shots, RvSpan, i).first;
        if (fabs(cut - ideal) < (best < 0 ? length / 2 : fabs(best - ideal)))
            best = cut;
    }
    if (best >= 0)
        return best;
    if (length < RV_PIECE_FRAMES)
        return (int)lround(ideal);
    return (int)lround(ideal / RV_PIECE_FRAMES) * RV_PIECE_FRAMES;
}

static gboolean split(RvCli *cli, int parts, GError **error)
{
    if (cli->arguments[1] || parts < 1 || parts > MOST_PARTS)
        return rv_cli_fail_usage(cli, error);
    g_autoptr(RvSource) source = rv_cli_open(cli, cli->arguments[0], error);
    if (source && !source->is_video)
        return rv_fail(error, RV_ERROR_USAGE, _("A still picture has no shots"));
    g_autoptr(RvPlan) plan = source ? rv_plan_new(cli->settings, source, 0) : NULL;
    g_autoptr(GArray) shots =
        plan ? rv_list_shots(&cli->evaluator, plan, (RvSpan){0, source->extent.frames - 1}, error) : NULL;
    if (!shots)
        return FALSE;
    const int frames = source->extent.frames;
    const int offset = source->reader->first_number >= frames ? source->reader->first_number : 0;
    const double length = (double)frames / parts;
    for (int part = 1, first = 0; part <= parts; part++) {
        const int next = part == parts ? frames : MIN(choose_start(shots, part * length, length), frames);
        if (next > first)
            g_print("%d-%d\n", offset + first, offset + next - 1);
        first = MAX(first, next);
    }
    return TRUE;
}

static RvExit run(RvCli *cli, char **words)
{
    int parts = 0;
    const GOptionEntry options[] = {
        {"parts", 0, 0, G_OPTION_ARG_INT, &parts, N_("Make at most N parts, of about one length"), "N"}, {0}};
    g_autoptr(GError) error = NULL;
    return rv_cli_parse(cli, words, options, 1, &error) && split(cli, parts, &error) ? RV_EXIT_DONE
                                                                                     : rv_cli_report(error);
}

const RvCommand rv_split_command = {
    .name = "split",
    .synopsis = N_("INPUT --parts N"),
    .summary = N_("Print ranges for --frames that part a video at its cuts, one to a line"),
    .takes = RV_TAKES_SETTINGS | RV_TAKES_SOURCES,
    .run = run,
};
