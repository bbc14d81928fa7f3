#include "rv-format-chooser.h"

#include "rv-preferences.h"
#include "rv-widgets.h"

static guint format_of(RvPreview *preview)
{
    return (guint)rv_document_get_number(rv_preview_get_document(preview), rv_parameters()->stereo.format);
}

static void update(GtkDropDown *chooser)
{
    RvViewState *view = g_object_get_data(G_OBJECT(chooser), "view");
    RvPreview *preview = rv_view_state_get_preview(view);
    gboolean has_inspector;
    g_object_get(view, "shows-stages", &has_inspector, NULL);
    const gboolean shows_stereo = rv_layer_id_equal(rv_preview_get_layer(preview), rv_layers()->stereo);
    gtk_drop_down_set_selected(chooser, format_of(preview));
    gtk_widget_set_visible(GTK_WIDGET(chooser), shows_stereo && !has_inspector);
}

static void choose(RvPreview *preview, GParamSpec *property G_GNUC_UNUSED, GtkDropDown *chooser)
{
    const RvSetting format = rv_parameters()->stereo.format;
    const guint chosen = gtk_drop_down_get_selected(chooser);
    if (chosen == format_of(preview))
        return;
    rv_remember("stereo-format", format.parameter->choices[chosen].id);
    rv_document_set_number(rv_preview_get_document(preview), format, chosen);
}

GtkWidget *rv_format_chooser_new(RvViewState *view)
{
    RvPreview *preview = rv_view_state_get_preview(view);
    const RvParameter *format = rv_parameters()->stereo.format.parameter;
    GtkStringList *labels = gtk_string_list_new(NULL);
    for (const RvChoice *choice = format->choices; choice->id; choice++)
        gtk_string_list_append(labels, _(choice->label));
    GtkDropDown *chooser = GTK_DROP_DOWN(gtk_drop_down_new(G_LIST_MODEL(labels), NULL));
    g_object_set(chooser, "name", "format_chooser", "tooltip-text", _(format->help), "visible", FALSE, NULL);
    rv_set_accessible_name(chooser, _(format->label));
    rv_drop_down_let_shrink(chooser);
    g_object_set_data(G_OBJECT(chooser), "view", view);
    rv_follow(preview, "planned", update, chooser);
    rv_follow(view, "notify::shows-stages", update, chooser);
    rv_follow(chooser, "notify::selected", choose, preview);
    return GTK_WIDGET(chooser);
}
