/* What the commands share: options, settings and reporting. */
#pragma once

#include "rv-estimator.h"
#include "rv-evaluate.h"
#include "rv-pairs.h"
#include "rv-project.h"
#include "rv-video-choices.h"

typedef enum { RV_EXIT_DONE, RV_EXIT_FAILED, RV_EXIT_USAGE } RvExit;

typedef struct RvCommand RvCommand;

typedef struct {
    const RvCommand *command;
    char **arguments; /* What is not an option. */
    char *output;
    gboolean overwrite;
    int threads;
    char *method, *effort, *library, *project_file, *depth_file, *depth_is;
    gboolean force, is_rgbd, is_sphere, bypasses_cache, prints_timings;
    char *rate;
    char **assignments, **boxes, **mattes;

    RvVideoChoices video;

    RvSourceOptions source_options;
    RvProject *project;
    const RvMethod *method_used;
    RvSettings *settings;
    RvEvaluator evaluator;
    gboolean told_of_missing, shows_progress;
    gint64 last_report;
    RvEstimator estimator;
} RvCli;

typedef enum {
    RV_TAKES_OUTPUT = 1,
    RV_TAKES_SETTINGS = 2,
    RV_TAKES_METHODS = 4, /* Several, separated by commas. */
    RV_TAKES_SOURCES = 8, /* Its arguments are photos or videos, which a project may stand in for. */
    RV_TAKES_FRAMES = 16,
} RvCommonOptions;

struct RvCommand {
    const char *name, *synopsis, *summary;
    RvCommonOptions takes;
    RvExit (*run)(RvCli *cli, char **words);
};

extern const RvCommand rv_depth_command, rv_matte_command, rv_convert_command, rv_join_command,
    rv_layers_command, rv_evaluate_command, rv_project_command, rv_library_command, rv_models_command,
    rv_render_command, rv_parameters_command, rv_cache_command, rv_split_command, rv_info_command,
    rv_report_command;

/* Reads the common options and @own from @words, and makes the settings. Needs @least arguments. */
gboolean rv_cli_parse(RvCli *cli, char **words, const GOptionEntry *own, guint least, GError **error);
void rv_cli_clear(RvCli *cli);

/* The table that --timings asks for. */
void rv_cli_print_timings(void);

/* Fails with the command's synopsis. */
gboolean rv_cli_fail_usage(const RvCli *cli, GError **error);

/* Fails with RV_ERROR_USAGE, saying that @option cannot apply. */
gboolean rv_cli_fail_option(const char *option, GError **error);

/* Takes the line of progress off a terminal, before a message. */
void rv_cli_clear_progress(RvCli *cli);

gboolean rv_cli_is_projects_source(const RvCli *cli, const char *path);
/* Opens an input, and fails with RV_ERROR_DOUBTFUL if the project's edits are not its own, unless forced. */
RvSource *rv_cli_open(const RvCli *cli, const char *path, GError **error);
/* Prints what should be known of the source and the edits. */
void rv_cli_tell_of_plan(RvPlan *plan, const char *input);

/* clang-format off */
#define RV_DEPTH_IS_OPTION(text) \
    {"depth-is", 0, 0, G_OPTION_ARG_STRING, text, N_("Whether white in the maps is far or near"), \
     "distance|nearness"}
#define RV_FORCE_OPTION(flag) \
    {"force", 0, 0, G_OPTION_ARG_NONE, flag, \
     N_("Go on with an input that is damaged, stereo already, or not the one expected"), NULL}
/* clang-format on */

/* clang-format off */
#define RV_SOURCE_OPTIONS(cli) \
    {"rate", 0, 0, G_OPTION_ARG_STRING, &(cli)->rate, \
     N_("The frames a second of numbered pictures, such as 25 or 24000/1001"), N_("RATE")}, \
    {"rgbd", 0, 0, G_OPTION_ARG_NONE, &(cli)->is_rgbd, N_("The input is colour beside its depth"), NULL}, \
    {"sphere", 0, 0, G_OPTION_ARG_NONE, &(cli)->is_sphere, \
     N_("The input is an equirectangular sphere, although it does not say so"), NULL}
/* clang-format on */

/* @text is NULL if the option was not given. */
gboolean rv_cli_read_depth_is(const char *text, RvDepthIs *depth_is, GError **error);

/* Prints each of @notes about the file at @path. */
void rv_cli_print_notes(const char *path, const GPtrArray *notes);

/* Prints @error and returns the exit status for it. */
RvExit rv_cli_report(const GError *error);

/* What the options ask for, with the method @name, or if that is NULL the project's or the default. */
RvSettings *rv_cli_settings_for(RvCli *cli, const char *name, GError **error);

/* The first time, says what the depth must do without. */
void rv_cli_tell_of_missing(RvCli *cli, RvPlan *plan);

/* A plan for one frame, which does that too. */
RvPlan *rv_cli_plan(RvCli *cli, const RvSource *source, int frame);

/* The methods and formats, for the help. */
char *rv_cli_describe_choices(gboolean with_formats);
