/* What the commands share: options, settings and reporting. */
#pragma once

#include "rv-evaluate.h"
#include "rv-pipeline.h"

typedef enum { RV_EXIT_DONE, RV_EXIT_FAILED, RV_EXIT_USAGE } RvExit;

typedef struct RvCommand RvCommand;

typedef struct {
    const RvCommand *command;
    char **arguments; /* What is not an option. */
    char *output;
    gboolean overwrite;
    int threads;
    char *method;
    char **assignments;

    RvSettings *settings;
    RvEvaluator evaluator;
    gboolean told_of_lack;
    gint64 last_report;
} RvCli;

typedef enum { RV_TAKES_OUTPUT = 1, RV_TAKES_SETTINGS = 2 } RvCommonOptions;

struct RvCommand {
    const char *name, *synopsis, *summary;
    RvCommonOptions takes;
    RvExit (*run)(RvCli *cli, char **words);
};

extern const RvCommand rv_depth_command, rv_convert_command, rv_layers_command, rv_render_command,
    rv_parameters_command;

/* Reads the common options and @own from @words, and makes the settings. Needs @least arguments. */
gboolean rv_cli_parse(RvCli *cli, char **words, const GOptionEntry *own, guint least, GError **error);
void rv_cli_clear(RvCli *cli);

/* Sets a parameter from an option that stands for it, if that was given. */
gboolean rv_cli_set(RvCli *cli, const char *name, const char *value, GError **error);

/* Prints @error and returns the exit status for it. */
RvExit rv_cli_report(const GError *error);

/* A plan for one frame. The first time, it says what the depth must do without. */
RvPlan *rv_cli_plan(RvCli *cli, const RvSource *source, int frame);

/* The methods and formats, for the help. */
char *rv_cli_describe_choices(void);
