#include "config.h"
#include "rv-cli.h"
#include "rv-placement.h"
#include "rv-program.h"
#include "rv-still.h"
#include "rv-temporary-files.h"

static const RvCommand *const commands[] = {
    &rv_depth_command,   &rv_convert_command,  &rv_matte_command,     &rv_split_command,
    &rv_join_command,    &rv_info_command,     &rv_report_command,    &rv_layers_command,
    &rv_project_command, &rv_evaluate_command, &rv_library_command,   &rv_models_command,
    &rv_cache_command,   &rv_render_command,   &rv_parameters_command};

static char *describe_commands(void)
{
    GString *text =
        g_string_new(_("Turns photos and videos into stereo 3D.\n\nCommands (each has its own --help):\n"));
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        g_string_append_printf(text, "  relievo-cli %s %s\n      %s\n", commands[i]->name,
                               _(commands[i]->synopsis), _(commands[i]->summary));
    return g_string_free(text, FALSE);
}

static gpointer run_context(gpointer context)
{
    for (;;)
        g_main_context_iteration(context, TRUE);
    return NULL;
}

/* In a thread of its own, so that an interrupt does not wait for the work. */
static void tidy_up_when_interrupted(void)
{
    GMainContext *context = g_main_context_new();
    rv_watch_ending_signals(context, rv_temporary_files_remove_and_die);
    g_thread_unref(g_thread_new("relievo-signals", run_context, context));
}

int main(int argc, char **argv)
{
    rv_program_init();
    g_set_prgname("relievo-cli");
    rv_still_init();
    tidy_up_when_interrupted();
    const char *name = argc > 1 ? argv[1] : "";
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (g_str_equal(name, commands[i]->name)) {
            RvCli cli = {.command = commands[i]};
            const RvExit status = commands[i]->run(&cli, argv + 1);
            g_autofree char *note = rv_card_note();
            if (note)
                g_printerr("relievo-cli: %s\n", note);
            if (cli.prints_timings)
                rv_cli_print_timings();
            rv_cli_clear(&cli);
            return (int)status;
        }
    }
    if (g_str_equal(name, "--version")) {
        g_print("relievo-cli %s\n", VERSION);
        return RV_EXIT_DONE;
    }
    g_autofree char *help = describe_commands();
    if (g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, name)) {
        g_autofree char *choices = rv_cli_describe_choices(TRUE);
        g_print("%s\n%s", help, choices);
        return RV_EXIT_DONE;
    }
    if (*name)
        g_printerr(_("relievo-cli: there is no command “%s”\n\n"), name);
    g_printerr("%s", help);
    return RV_EXIT_USAGE;
}
