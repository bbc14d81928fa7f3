#include "rv-cli.h"
#include "rv-export.h"

static gboolean write_output(RvCli *cli, RvPlan *plan, RvLayerId id, int position, GError **error)
{
    const RvStep *step = rv_plan_add(plan, id, RV_FULL_SIZE);
    if (!rv_step_makes(step, id.output))
        return TRUE;
    int count = 1;
    if (!id.stage->class->full_size) {
        g_autoptr(RvResult) result = rv_evaluate(&cli->evaluator, step, error);
        if (!result)
            return FALSE;
        count = rv_result_count_layers(result, id);
    }
    for (; id.channel < count; id.channel++) {
        g_autofree char *name = rv_layer_id_name(id);
        g_autofree char *file =
            g_strdup_printf("%02d-%s.%s", position, name, cli->video.type ? cli->video.type : "png");
        g_autofree char *path = g_build_filename(cli->output, file, NULL);
        if (!rv_export(&cli->evaluator, plan,
                       &(RvExport){.layer = id, .as_map = FALSE, .path = path, .overwrite = cli->overwrite},
                       error))
            return FALSE;
    }
    return TRUE;
}

static gboolean write_layers(RvCli *cli, RvSource *source, int frame, GError **error)
{
    if (!rv_source_check_frame(source, frame, error) || !(cli->force || rv_source_check_plain(source, error)))
        return FALSE;
    g_autoptr(RvPlan) plan = rv_cli_plan(cli, source, frame);
    const RvStep *stereo = rv_plan_add(plan, rv_layers()->stereo, RV_FULL_SIZE);
    if (stereo->absence)
        return rv_fail(error, RV_ERROR_FAILED, "%s", stereo->absence->message);
    /* The cues that a network leaves without a vote still belong to the method. */
    g_autoptr(RvSettings) unspared = rv_settings_copy(cli->settings);
    rv_settings_set_number(unspared, rv_parameters()->fusion.spare_cues, FALSE);
    g_autoptr(RvPlan) whole_plan = rv_plan_new(unspared, source, frame);
    const RvStep *whole = rv_plan_add(whole_plan, rv_layers()->stereo, RV_FULL_SIZE);
    int position = 0;
    for (RvPipeline stage = rv_pipeline(); *stage; stage++) {
        if (!rv_step_needs_stage(whole, *stage) && !(*stage)->class->is_diagnostic)
            continue;
        position++;
        for (int output = 0; (*stage)->outputs[output].id; output++)
            if (!write_output(cli, plan, (RvLayerId){*stage, output}, position, error))
                return FALSE;
    }
    rv_cli_tell_of_plan(plan, cli->arguments[0]);
    return TRUE;
}

static RvExit run(RvCli *cli, char **words)
{
    int frame = 0;
    const GOptionEntry options[] = {
        {"frame", 0, 0, G_OPTION_ARG_INT, &frame, N_("The video's frame, counted from 0"), "N"},
        {"type", 0, 0, G_OPTION_ARG_STRING, &cli->video.type,
         N_("png shows each layer; exr and npy keep its numbers"), N_("ENDING")},
        {0}};
    g_autoptr(GError) error = NULL;
    if (!rv_cli_parse(cli, words, options, 1, &error) ||
        (cli->arguments[1] && !rv_fail(&error, RV_ERROR_USAGE, _("This command takes one input"))))
        return rv_cli_report(error);
    g_autoptr(RvSource) source = rv_cli_open(cli, cli->arguments[0], &error);
    if (source && !write_layers(cli, source, frame, &error))
        rv_blame(&error, cli->arguments[0]);
    return error ? rv_cli_report(error) : RV_EXIT_DONE;
}

const RvCommand rv_layers_command = {
    .name = "layers",
    .synopsis = N_("INPUT -o FOLDER [--frame N]"),
    .summary = N_("Write every layer of the method's stages as a picture"),
    .takes = RV_TAKES_OUTPUT | RV_TAKES_SETTINGS | RV_TAKES_SOURCES,
    .run = run,
};
