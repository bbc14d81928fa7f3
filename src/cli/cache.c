#include "rv-cli.h"
#include "rv-disk-cache.h"

static void describe(void)
{
    g_autofree char *folder = rv_disk_cache_folder();
    g_autofree char *used = g_format_size(rv_disk_cache_measure());
    g_autofree char *budget = g_format_size((guint64)(rv_disk_cache_budget() * RV_GIGABYTE));
    if (rv_disk_cache_is_on())
        g_print(_("The cache holds %s of %s.\n"), used, budget);
    else
        g_print(_("The cache is off.\n"));
    g_print(_("Folder: %s\n"), folder);
}

static gboolean act(const RvCli *cli, const char *verb, const char *object, GError **error)
{
    double gigabytes;
    if (g_str_equal(verb, "budget") && object)
        return rv_disk_cache_parse_budget(object, &gigabytes, error) &&
               rv_disk_cache_set_budget(gigabytes, error);
    if (object)
        return rv_cli_fail_usage(cli, error);
    if (g_str_equal(verb, "off"))
        return rv_disk_cache_set_budget(0, error);
    if (g_str_equal(verb, "on"))
        return rv_disk_cache_set_budget(rv_disk_cache_last_budget(), error);
    if (g_str_equal(verb, "clear"))
        rv_disk_cache_clear();
    else if (g_str_equal(verb, "show"))
        describe();
    else
        return rv_cli_fail_usage(cli, error);
    return TRUE;
}

static RvExit run(RvCli *cli, char **words)
{
    g_autoptr(GError) error = NULL;
    if (!rv_cli_parse(cli, words, NULL, 0, &error))
        return rv_cli_report(error);
    char **given = cli->arguments;
    const gboolean done = g_strv_length(given) > 2
                              ? rv_cli_fail_usage(cli, &error)
                              : act(cli, given[0] ? given[0] : "show", given[0] ? given[1] : NULL, &error);
    return done ? RV_EXIT_DONE : rv_cli_report(error);
}

const RvCommand rv_cache_command = {
    .name = "cache",
    .synopsis = N_("[show | clear | budget GIGABYTES | off | on]"),
    .summary = N_("Show, empty or limit the cache of depth that the window and these commands share"),
    .takes = 0,
    .run = run,
};
