#include "rv-export-actions.h"

#include "rv-figure-export.h"
#include "rv-film-window.h"
#include "rv-picture-export.h"
#include "rv-widgets.h"

static const RvExporter *settle_typing(const RvExporter *exporter)
{
    rv_commit_typing(exporter->window);
    return exporter;
}

static void export_stereo(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer data)
{
    const RvExporter *exporter = settle_typing(data);
    if (rv_document_get_source(exporter->document)->is_video)
        rv_film_window_present(exporter, NULL);
    else
        rv_export_picture(exporter, NULL);
}

static void export_for(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED, gpointer exporter)
{
    rv_film_window_present(settle_typing(exporter), NULL);
}

static void export_format(GSimpleAction *action G_GNUC_UNUSED, GVariant *id, gpointer data)
{
    const RvExporter *exporter = settle_typing(data);
    const RvFormat *format = rv_format_find(g_variant_get_string(id, NULL));
    g_return_if_fail(format != NULL);
    if (rv_format_is_map(format) && rv_document_get_source(exporter->document)->is_video)
        rv_film_window_present(exporter, format);
    else
        rv_export_picture(exporter, format);
}

static void export_layer(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                         gpointer exporter)
{
    rv_export_layer(settle_typing(exporter));
}

static void export_values(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                          gpointer exporter)
{
    rv_export_values(settle_typing(exporter));
}

static void export_sheet(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                         gpointer exporter)
{
    rv_export_sheet(settle_typing(exporter));
}

static void export_figure(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                          gpointer exporter)
{
    rv_export_figure(settle_typing(exporter));
}

void rv_export_actions_add(RvExporter *exporter, GMenu *formats_menu)
{
    static const GActionEntry entries[] = {
        {"export-for", export_for},       {"export-stereo", export_stereo}, {"export", export_format, "s"},
        {"export-layer", export_layer},   {"export-values", export_values}, {"export-sheet", export_sheet},
        {"export-figure", export_figure},
    };
    GActionMap *map = G_ACTION_MAP(exporter->window);
    g_action_map_add_action_entries(map, entries, G_N_ELEMENTS(entries), exporter);
    for (gsize i = 0; i < G_N_ELEMENTS(entries); i++)
        rv_action_enable_with(map, entries[i].name, exporter->document, "has-source");
    for (const RvFormat *format = rv_formats; format->id; format++) {
        g_autofree char *action = g_strconcat("win.export::", format->id, NULL);
        if (format->menu_label)
            g_menu_append(formats_menu, _(format->menu_label), action);
    }
}
