/* The reference of stages, written from their tables as Markdown, which also reads well in a terminal. */
#include "rv-cli.h"

static void print_parameter(const RvSettings *settings, RvSetting setting)
{
    const RvParameter *parameter = setting.parameter;
    g_autofree char *value = rv_settings_format(settings, setting);
    g_autofree char *range = rv_parameter_describe_range(parameter);
    g_print("- `%s.%s=%s`", setting.stage->id, parameter->id, value);
    if (*range)
        g_print(" (%s%s%s)", range, parameter->unit ? " " : "", parameter->unit ? _(parameter->unit) : "");
    g_print("\n  %s\n", _(parameter->help));
}

static gboolean is_of_numbered_cue(const RvStage *stage, const RvOutput *output)
{
    for (RvPipeline cue = stage->cues; *cue; cue++)
        if ((*cue)->number && g_str_has_prefix(output->id, (*cue)->id))
            return TRUE;
    return FALSE;
}

static void print_stage(const RvSettings *settings, const RvStage *stage)
{
    g_print("\n## %s (`%s`)\n\n%s", _(stage->title), stage->id, _(stage->class->summary));
    if (stage->class->reference)
        g_print(" (%s)", stage->class->reference);
    if (stage->class->weakness)
        g_print(" %s", _(stage->class->weakness));
    if (stage->class->equation)
        g_print("\n\n    %s", stage->class->equation);
    if (stage->class->symbols)
        g_print("\n\n%s", _(stage->class->symbols));
    g_print("\n\n%s", _("Layers:"));
    for (const RvOutput *output = stage->outputs; output->id; output++)
        if (!is_of_numbered_cue(stage, output))
            g_print("%s `%s`", output == stage->outputs ? "" : ",", output->id);
    g_print(".\n");
    if (stage->parameters)
        g_print("\n");
    for (const RvParameter *parameter = stage->parameters; parameter && parameter->id; parameter++)
        if (!rv_setting_subject((RvSetting){stage, parameter})->number)
            print_parameter(settings, (RvSetting){stage, parameter});
}

static RvExit run(RvCli *cli, char **words)
{
    g_autoptr(GError) error = NULL;
    if (!rv_cli_parse(cli, words, NULL, 0, &error))
        return rv_cli_report(error);
    g_print(_("# Stages and parameters\n\nThis is the output of `relievo-cli parameters`, which shows the "
              "values of any `--method`.\n"
              "A picture's size is √(width × height). Levels run from 0 to 255.\n"));
    g_print(_("All that is listed for `imported` is there for `imported-2` to `imported-%d` too.\n"),
            RV_MOST_IMPORTED_MAPS);
    for (RvPipeline stage = rv_pipeline(); *stage; stage++)
        if (!(*stage)->number)
            print_stage(cli->settings, *stage);
    return RV_EXIT_DONE;
}

const RvCommand rv_parameters_command = {
    .name = "parameters",
    .synopsis = N_("[--method NAME]"),
    .summary = N_("List the stages with their layers and parameters"),
    .takes = RV_TAKES_SETTINGS,
    .run = run,
};
