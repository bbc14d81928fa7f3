#include "rv-cli.h"
#include "rv-export-inventory.h"
#include "rv-formats.h"

static void print_item(const RvItem *item)
{
    /* For programs to read, so they are not translated. */
    static const char *const fates[] = {
        [RV_LEFT_OUT] = "left out", [RV_KEPT] = "kept", [RV_APPLIED] = "applied"};
    const char *name = rv_item_name(item);
    g_print("%-8s  %s%s%s%s%s\n", fates[item->fate], item->title, name ? ": " : "", name ? name : "",
            item->value ? " = " : "", item->value ? item->value : "");
}

static gboolean print_inventory(const RvCli *cli, const char *input, const char *type, GError **error)
{
    g_autoptr(RvSource) source = rv_cli_open(cli, input, error);
    if (!source)
        return FALSE;
    const char *usual = source->is_video ? "mp4" : "png";
    g_autofree char *path = g_strconcat("*.", type ? type : usual, NULL);
    const RvExport export = {.layer = rv_layers()->stereo, .path = path};
    if (!rv_container_for(path) && !rv_export_check_name(&export, error))
        return FALSE;
    g_autoptr(RvSettings) settings = rv_method_settings(rv_methods);
    rv_settings_set(settings, rv_parameters()->stereo.format, "sbs");
    g_autoptr(RvPlan) plan = rv_plan_new(settings, source, 0);
    g_autoptr(RvInventory) inventory =
        rv_export_inventory(&export, &(RvVideoOptions){.quality = RV_QUALITY_UNSAID}, plan);
    g_autofree char *shown = g_filename_display_name(input);
    g_print(_("%s: %d × %d pixels, %d bits, frames: %d. Side by side as %s:\n"), shown, source->extent.width,
            source->extent.height, source->reader->format->bits, source->extent.frames, path + 1);
    const GPtrArray *items = rv_inventory_items(inventory);
    for (guint i = 0; i < items->len; i++)
        print_item(items->pdata[i]);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    rv_source_add_notes(source, notes);
    for (guint i = 0; i < notes->len; i++)
        g_print("%s\n", (const char *)notes->pdata[i]);
    return TRUE;
}

static RvExit run(RvCli *cli, char **words)
{
    g_autofree char *type = NULL;
    const GOptionEntry options[] = {{"type", 0, 0, G_OPTION_ARG_STRING, &type,
                                     N_("The kind of output; usually png or mp4"), N_("ENDING")},
                                    RV_SOURCE_OPTIONS(cli),
                                    {0}};
    g_autoptr(GError) error = NULL;
    if (!rv_cli_parse(cli, words, options, 1, &error))
        return rv_cli_report(error);
    RvExit status = RV_EXIT_DONE;
    for (char **input = cli->arguments; *input; input++) {
        if (!print_inventory(cli, *input, type, &error))
            status = rv_cli_report(error);
        g_clear_error(&error);
    }
    return status;
}

const RvCommand rv_info_command = {
    .name = "info",
    .synopsis = N_("INPUT… [--type ENDING]"),
    .summary =
        N_("List all that a source carries, and whether an export keeps it, applies it or leaves it out"),
    .run = run,
};
