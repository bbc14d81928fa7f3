#include "rv-export-actions.h"

#include "rv-export-window.h"
#include "rv-figure-export.h"
#include "rv-formats.h"
#include "rv-picture-export.h"
#include "rv-widgets.h"

static const RvExporter *settle_typing(const RvExporter *exporter)
{
    rv_commit_typing(exporter->window);
    return exporter;
}

static void export(GSimpleAction *action G_GNUC_UNUSED, GVariant *content, gpointer exporter)
{
    rv_export_window_present(settle_typing(exporter), g_variant_get_string(content, NULL));
}

static void export_layer(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                         gpointer exporter)
{
    rv_export_layer(settle_typing(exporter), RV_PICTURE_ENDINGS " exr npy");
}

static void export_figure(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                          gpointer exporter)
{
    rv_export_figure(settle_typing(exporter), "pdf svg png");
}

void rv_export_actions_add(RvExporter *exporter)
{
    static const GActionEntry entries[] = {
        {"export", export, "s"}, {"export-layer", export_layer}, {"export-figure", export_figure}};
    GActionMap *map = G_ACTION_MAP(exporter->window);
    g_action_map_add_action_entries(map, entries, G_N_ELEMENTS(entries), exporter);
    for (gsize i = 0; i < G_N_ELEMENTS(entries); i++)
        rv_action_enable_with(map, entries[i].name, exporter->document, "has-source");
}
