#include "rv-cli.h"

#include "rv-camera-roll.h"
#include "rv-disk-cache.h"
#include "rv-model-trial.h"
#include "rv-notes.h"
#include "rv-object-options.h"
#include "rv-output-file.h"
#include "rv-parallel.h"
#include "rv-timings.h"

#include <time.h>
#include <unistd.h>

void rv_cli_clear_progress(RvCli *cli)
{
    if (cli->shows_progress)
        g_printerr("\r\033[K");
    cli->shows_progress = FALSE;
}

static void print_progress(const char *activity, double fraction, gpointer data)
{
    RvCli *cli = data;
    const gboolean terminal = isatty(STDERR_FILENO), finished = fraction >= 1;
    const gint64 now = g_get_monotonic_time(), interval = terminal ? G_USEC_PER_SEC / 5 : 5 * G_USEC_PER_SEC;
    g_autofree char *text = rv_estimator_describe(&cli->estimator, activity, fraction);
    if (finished)
        rv_cli_clear_progress(cli);
    if (finished || now - cli->last_report < interval)
        return;
    cli->last_report = now;
    cli->shows_progress = terminal;
    g_printerr(terminal ? "\r\033[K%s" : "%s\n", text);
}

gboolean rv_cli_fail_option(const char *option, GError **error)
{
    return rv_fail(error, RV_ERROR_USAGE, _("%s cannot apply here"), option);
}

static gboolean say_what_maps_hold(const RvCli *cli, RvSettings *settings, GError **error)
{
    RvDepthIs depth_is;
    if (!rv_cli_read_depth_is(cli->depth_is, &depth_is, error))
        return FALSE;
    gboolean has_map = FALSE;
    for (RvMapUse use = 0; use < RV_N_MAP_USES; use++) {
        if (*rv_settings_text(settings, rv_parameters()->maps[use].file)) {
            rv_settings_set(settings, rv_parameters()->maps[use].holds, cli->depth_is);
            has_map = TRUE;
        }
    }
    return has_map || rv_fail(error, RV_ERROR_USAGE, _("--depth-is needs a map, as from --depth"));
}

static gboolean assign(const RvCli *cli, RvSettings *settings, GError **error)
{
    for (char **assignment = cli->assignments; assignment && *assignment; assignment++)
        if (!rv_settings_assign(settings, *assignment, error))
            return FALSE;
    return TRUE;
}

RvSettings *rv_cli_settings_for(RvCli *cli, const char *name, GError **error)
{
    const RvMethod *method = rv_methods;
    if (name)
        method = rv_method_find(name, error);
    else if (cli->project)
        method = cli->project->method;
    if (!method)
        return NULL;
    cli->method_used = method;
    g_autoptr(RvSettings) settings =
        cli->project ? rv_settings_copy(cli->project->settings) : rv_method_settings(method);
    if (cli->project && method != cli->project->method)
        rv_method_apply(method, settings);
    if (cli->effort && !rv_settings_parse(settings, rv_parameters()->working.effort, cli->effort, error))
        return NULL;
    if (cli->depth_file)
        rv_settings_set(settings, rv_parameters()->maps[RV_FINISHED_MAP].file, cli->depth_file);
    if (cli->library)
        rv_settings_set(settings, rv_parameters()->retrieval.library, cli->library);
    if (!assign(cli, settings, error) || !rv_cli_add_objects(settings, cli->boxes, cli->mattes, error))
        return NULL;
    if (cli->depth_is && !say_what_maps_hold(cli, settings, error))
        return NULL;
    return g_steal_pointer(&settings);
}

/* A source that is no longer where the project says has been moved, and is the one that is given. */
static gboolean is_own_source(const RvProject *project, const char *path)
{
    /* A folder of photos may start with the one that the project was made on. */
    const gboolean is_of_file = project->source && !rv_path_names_series(project->source) &&
                                rv_guess_medium(project->source) != RV_NO_MEDIUM;
    if (is_of_file && g_file_test(path, G_FILE_TEST_IS_DIR))
        return FALSE;
    if (!rv_source_exists(path) || !project->source || !rv_source_exists(project->source))
        return rv_source_exists(path);
    g_autofree char *own = rv_source_first_file(project->source);
    g_autofree char *given = rv_source_first_file(path);
    return !rv_check_differs(own, given, NULL);
}

static gboolean read_source_options(RvCli *cli, GError **error)
{
    if (cli->is_rgbd && cli->is_sphere)
        return rv_cli_fail_option("--sphere", error);
    if (cli->is_rgbd || cli->is_sphere)
        cli->source_options.holds = cli->is_rgbd ? RV_HOLDS_RGBD : RV_HOLDS_SPHERE;
    return !cli->rate || rv_rate_parse(cli->rate, &cli->source_options.rate, error);
}

/* For other sources a project is a preset: what was painted on its own would be wrong on them. */
static gboolean take_project(RvCli *cli, GError **error)
{
    const gboolean takes_sources = (cli->command->takes & RV_TAKES_SOURCES) != 0;
    if (takes_sources && !cli->project_file && cli->arguments[0] && !cli->arguments[1] &&
        rv_is_project_name(cli->arguments[0]))
        cli->project_file = g_steal_pointer(&cli->arguments[0]);
    if (!cli->project_file)
        return TRUE;
    if (!(cli->project = rv_project_read(cli->project_file, error)))
        return FALSE;
    if (takes_sources && !cli->arguments[0] && cli->project->source) {
        g_free(cli->arguments);
        cli->arguments = g_strdupv((char *[]){cli->project->source, NULL});
        cli->source_options = cli->project->options;
        return TRUE;
    }
    if (takes_sources && g_strv_length(cli->arguments) == 1 &&
        is_own_source(cli->project, cli->arguments[0])) {
        cli->source_options = cli->project->options;
        return TRUE;
    }
    cli->project->frame = cli->project->in = 0;
    cli->project->out = G_MAXINT;
    g_clear_pointer(&cli->project->fingerprint, g_free);
    if (rv_settings_forget_source(cli->project->settings))
        g_printerr(_(
            "relievo-cli: the project's objects, strokes, maps and chosen examples are left out: they apply "
            "only when its own source is the one input\n"));
    return TRUE;
}

static void add_common_options(RvCli *cli, GOptionContext *context)
{
    const GOptionEntry always[] = {
        {"threads", 0, 0, G_OPTION_ARG_INT, &cli->threads,
         N_("Use N threads instead of one for each processor"), "N"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &cli->arguments, NULL, NULL},
        {0},
    };
    const GOptionEntry output[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &cli->output,
         N_("The file to write, or a folder if it ends in /"), N_("OUT")},
        {"overwrite", 0, 0, G_OPTION_ARG_NONE, &cli->overwrite,
         N_("Replace existing files, but never an input"), NULL},
        {0},
    };
    const GOptionEntry settings[] = {
        {"method", 0, 0, G_OPTION_ARG_STRING, &cli->method, N_("How depth is found"), N_("NAME")},
        {"effort", 0, 0, G_OPTION_ARG_STRING, &cli->effort,
         N_("A draft is several times quicker; the best takes up to ten times as long"),
         "draft|standard|best"},
        {"no-cache", 0, 0, G_OPTION_ARG_NONE, &cli->bypasses_cache,
         N_("Neither read nor write the cache on disk"), NULL},
        {"timings", 0, 0, G_OPTION_ARG_NONE, &cli->prints_timings,
         N_("At the end, print each stage's count of runs and its processor time"), NULL},
        {"library", 0, 0, G_OPTION_ARG_FILENAME, &cli->library,
         N_("The library of examples: a folder, or “starter”"), N_("LIBRARY")},
        {"project", 0, 0, G_OPTION_ARG_FILENAME, &cli->project_file,
         N_("Take the settings from a project, and the input too if none is given"), N_("FILE")},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &cli->assignments, N_("Set a parameter; may be repeated"),
         N_("STAGE.PARAMETER=VALUE")},
        {0},
    };
    const GOptionEntry sources[] = {
        {"depth", 0, 0, G_OPTION_ARG_FILENAME, &cli->depth_file,
         N_("Take this depth map, video or folder as it is"), N_("FILE")},
        RV_DEPTH_IS_OPTION(&cli->depth_is),
        {"object", 0, 0, G_OPTION_ARG_STRING_ARRAY, &cli->boxes,
         N_("An object, by its box in fractions of the picture; may be repeated"), N_("FRAME:X0,Y0,X1,Y1")},
        {"matte", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &cli->mattes,
         N_("An object, by its matte: a picture, a video or a folder; may be repeated"), N_("FILE")},
        RV_SOURCE_OPTIONS(cli),
        RV_FORCE_OPTION(&cli->force),
        {0},
    };
    if (cli->command->takes & RV_TAKES_SOURCES)
        g_option_context_add_main_entries(context, sources, NULL);
    if (cli->command->takes & RV_TAKES_OUTPUT)
        g_option_context_add_main_entries(context, output, NULL);
    if (cli->command->takes & RV_TAKES_SETTINGS) {
        g_autofree char *choices = rv_cli_describe_choices(g_str_equal(cli->command->name, "convert"));
        g_option_context_add_main_entries(context, settings, NULL);
        g_option_context_set_description(context, choices);
    }
    if (cli->command->takes & RV_TAKES_FRAMES)
        rv_video_choices_add_options(&cli->video, context);
    g_option_context_add_main_entries(context, always, NULL);
}

gboolean rv_cli_fail_usage(const RvCli *cli, GError **error)
{
    return rv_fail(error, RV_ERROR_USAGE, _("Usage: relievo-cli %s %s"), cli->command->name,
                   _(cli->command->synopsis));
}

static gboolean uses_examples(const RvSettings *settings)
{
    return rv_settings_number(settings, rv_parameters()->fusion.examples) > 0 ||
           rv_settings_number(settings, rv_parameters()->fusion.transfer) > 0;
}

gboolean rv_cli_parse(RvCli *cli, char **words, const GOptionEntry *own, guint least, GError **error)
{
    const RvCommand *command = cli->command;
    g_autofree char *synopsis = g_strconcat(command->name, " ", _(command->synopsis), NULL);
    g_autoptr(GOptionContext) context = g_option_context_new(synopsis);
    g_option_context_set_summary(context, _(command->summary));
    if (own)
        g_option_context_add_main_entries(context, own, NULL);
    add_common_options(cli, context);
    g_auto(GStrv) copy = g_strdupv(words);
    if (!g_option_context_parse_strv(context, &copy, error))
        return FALSE;
    if (!cli->arguments)
        cli->arguments = g_new0(char *, 1);
    if (!take_project(cli, error) || !read_source_options(cli, error))
        return FALSE;
    if (g_strv_length(cli->arguments) < least ||
        ((command->takes & RV_TAKES_OUTPUT) && (!cli->output || !*cli->output)))
        return rv_cli_fail_usage(cli, error);
    if (cli->threads < 0 || cli->threads > 1024)
        return rv_fail(error, RV_ERROR_USAGE, _("--threads takes 1 to 1024"));
    rv_parallel_set_threads(cli->threads);
    if (cli->prints_timings)
        rv_timings_turn_on();
    if (cli->bypasses_cache)
        rv_disk_cache_bypass();
    cli->last_report = g_get_monotonic_time();
    if (!(cli->settings =
              rv_cli_settings_for(cli, command->takes & RV_TAKES_METHODS ? NULL : cli->method, error)))
        return FALSE;
    if (cli->library && (command->takes & RV_TAKES_SOURCES) && !uses_examples(cli->settings))
        return rv_fail(error, RV_ERROR_USAGE, _("--library cannot apply to a method that uses no examples"));
    if (command->takes & (RV_TAKES_SOURCES | RV_TAKES_METHODS))
        rv_models_try_new();
    cli->evaluator = (RvEvaluator){.cache = rv_cache_new(rv_video_cache_budget(cli->settings)),
                                   .progress = {print_progress, cli}};
    /* Scores come with times, which the disk would flatter. */
    if (!(command->takes & RV_TAKES_METHODS))
        rv_pipeline_use_disk(cli->evaluator.cache);
    return TRUE;
}

/* For programs to read, so it is not translated. */
void rv_cli_print_timings(void)
{
    g_autoptr(GArray) timings = rv_timings_list();
    struct timespec clock;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &clock);
    const gint64 all = clock.tv_sec * G_GINT64_CONSTANT(1000) + clock.tv_nsec / 1000000;
    gint64 rest = all;
    g_printerr("%-16s %8s %10s\n", "work", "count", "ms");
    for (guint i = 0; i < timings->len; i++) {
        const RvTiming *timing = &g_array_index(timings, RvTiming, i);
        const gint64 milliseconds = timing->nanoseconds / 1000000;
        g_printerr("%-16s %8" G_GINT64_FORMAT " %10" G_GINT64_FORMAT "\n", timing->name, timing->count,
                   milliseconds);
        rest -= milliseconds;
    }
    g_printerr("%-16s %8d %10" G_GINT64_FORMAT "\n", "(rest)", 1, rest);
    g_printerr("%-16s %8d %10" G_GINT64_FORMAT "\n", "(all)", 1, all);
}

void rv_cli_clear(RvCli *cli)
{
    g_strfreev(cli->arguments);
    g_strfreev(cli->assignments);
    g_strfreev(cli->boxes);
    g_strfreev(cli->mattes);
    g_free(cli->output);
    g_free(cli->method);
    g_free(cli->effort);
    g_free(cli->library);
    g_free(cli->project_file);
    g_free(cli->depth_file);
    g_free(cli->depth_is);
    g_free(cli->rate);
    rv_video_choices_clear(&cli->video);
    g_clear_pointer(&cli->project, rv_project_free);
    g_clear_pointer(&cli->settings, rv_settings_free);
    g_clear_pointer(&cli->evaluator.cache, rv_cache_free);
}

gboolean rv_cli_read_depth_is(const char *text, RvDepthIs *depth_is, GError **error)
{
    if (!g_strcmp0(text, "distance"))
        *depth_is = RV_DEPTH_DISTANCE;
    else if (!g_strcmp0(text, "nearness"))
        *depth_is = RV_DEPTH_NEARNESS;
    else
        *depth_is = RV_DEPTH_UNSAID;
    return !text || *depth_is != RV_DEPTH_UNSAID ||
           rv_fail(error, RV_ERROR_USAGE, _("--depth-is takes distance or nearness"));
}

void rv_cli_print_notes(const char *path, const GPtrArray *notes)
{
    g_autofree char *shown = g_filename_display_name(path);
    g_autoptr(GHashTable) said = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < notes->len; i++)
        if (g_hash_table_add(said, notes->pdata[i]))
            g_printerr("relievo-cli: %s: %s\n", shown, (const char *)notes->pdata[i]);
}

gboolean rv_cli_is_projects_source(const RvCli *cli, const char *path)
{
    return cli->project && cli->project->source && is_own_source(cli->project, path);
}

RvSource *rv_cli_open(const RvCli *cli, const char *path, GError **error)
{
    const gboolean is_meant_as_video = cli->source_options.rate > 0 || rv_cli_is_projects_source(cli, path);
    if (!is_meant_as_video && !rv_check_not_camera_roll(path, error))
        return NULL;
    g_autoptr(RvSource) source = cli->project
                                     ? rv_project_open_source(cli->project, path, cli->source_options, error)
                                     : rv_source_open_as(path, cli->source_options, error);
    if (source && cli->rate && !rv_source_has(source, RV_TRAIT_SEQUENCE)) {
        rv_fail(error, RV_ERROR_USAGE, _("--rate applies only to numbered pictures"));
        return NULL;
    }
    if (!source && rv_is_project_name(path) && rv_source_exists(path)) {
        g_clear_error(error);
        rv_fail_on(
            error, path,
            _("A project must be the only input. To use its settings on others, give it with --project"));
    }
    if (!source && cli->project && g_strcmp0(path, cli->project->source) == 0 && !rv_source_exists(path))
        g_prefix_error(error, _("If the project's source has moved, give it as the input, with --project. "));
    if (!source || (cli->project && !cli->force && !rv_project_check_source(cli->project, source, error)))
        return NULL;
    if (!rv_cli_check_boxes(cli->boxes, source, error)) {
        rv_blame(error, path);
        return NULL;
    }
    return g_steal_pointer(&source);
}

void rv_cli_tell_of_plan(RvPlan *plan, const char *input)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    rv_source_add_notes(plan->source, notes);
    rv_add_edit_notes(plan, notes);
    rv_cli_print_notes(input, notes);
}

RvExit rv_cli_report(const GError *error)
{
    const gboolean usage =
        error->domain == G_OPTION_ERROR || g_error_matches(error, RV_ERROR, RV_ERROR_USAGE);
    const char *hint = "";
    if (g_error_matches(error, RV_ERROR, RV_ERROR_EXISTS))
        hint = _("; --overwrite replaces it");
    else if (g_error_matches(error, RV_ERROR, RV_ERROR_DOUBTFUL))
        hint = _("; --force goes on all the same");
    g_autofree char *message = g_utf8_make_valid(error->message, -1);
    g_printerr("relievo-cli: %s%s\n", message, hint);
    return usage ? RV_EXIT_USAGE : RV_EXIT_FAILED;
}

void rv_cli_tell_of_missing(RvCli *cli, RvPlan *plan)
{
    const RvStep *depth = rv_plan_add(plan, rv_layers()->depth, RV_FULL_SIZE);
    if (depth->absence || cli->told_of_missing)
        return;
    g_autofree char *passed_over =
        rv_step_needs_stage(depth, rv_layers()->network.stage) ? rv_models_note() : NULL;
    if (depth->missing)
        g_printerr(_("relievo-cli: going on with the other cues. %s\n"), depth->missing->message);
    if (passed_over)
        g_printerr("relievo-cli: %s\n", passed_over);
    cli->told_of_missing = depth->missing || passed_over;
}

RvPlan *rv_cli_plan(RvCli *cli, const RvSource *source, int frame)
{
    RvPlan *plan = rv_plan_new(cli->settings, source, frame);
    rv_cli_tell_of_missing(cli, plan);
    return plan;
}

char *rv_cli_describe_choices(gboolean with_formats)
{
    GString *text = g_string_new(_("Methods (the first is the default):\n"));
    for (const RvMethod *method = rv_methods; method->id; method++)
        g_string_append_printf(text, "  %-15s %s\n", method->id, _(method->summary));
    if (with_formats) {
        g_string_append(text, _("\nFormats (the first is the default):\n"));
        for (const RvChoice *format = rv_parameters()->stereo.format.parameter->choices; format->id; format++)
            g_string_append_printf(text, "  %-15s %s\n", format->id, _(format->label));
    }
    g_string_append(text, _("\n“relievo-cli parameters” lists the parameters for --set.\n"));
    return g_string_free(text, FALSE);
}
