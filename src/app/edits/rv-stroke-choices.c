#include "rv-stroke-choices.h"

#include "rv-widgets.h"

static GtkStringList *list_of(GtkDropDown *drop_down)
{
    return GTK_STRING_LIST(gtk_drop_down_get_model(drop_down));
}

void rv_list_tools(GtkDropDown *tools)
{
    for (RvTool tool = 0; tool < RV_N_TOOLS; tool++)
        gtk_string_list_append(list_of(tools), rv_tool_title(tool));
}

void rv_show_cues(GtkDropDown *drop_down, RvEditor *editor, const char *chosen)
{
    const RvSettings *settings = rv_document_get_settings(rv_editor_get_document(editor));
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    GPtrArray *ids = g_ptr_array_new();
    guint selected = 0;
    for (RvPipeline cue = rv_cues(); *cue; cue++) {
        if (g_strcmp0((*cue)->id, chosen) == 0)
            selected = ids->len;
        else if (rv_cue_is_vacant(settings, *cue))
            continue;
        g_ptr_array_add(names, (gpointer)rv_cue_name(settings, *cue));
        g_ptr_array_add(ids, (gpointer)(*cue)->id);
    }
    g_object_set_data_full(G_OBJECT(drop_down), "cue-ids", ids, (GDestroyNotify)g_ptr_array_unref);
    rv_string_list_update(list_of(drop_down), (const char *const *)names->pdata);
    gtk_drop_down_set_selected(drop_down, selected);
}

const char *rv_chosen_cue(GtkDropDown *drop_down)
{
    const GPtrArray *ids = g_object_get_data(G_OBJECT(drop_down), "cue-ids");
    return ids ? ids->pdata[gtk_drop_down_get_selected(drop_down)] : NULL;
}

void rv_show_confinement(GtkDropDown *drop_down, RvEditor *editor, RvConfinement confinement)
{
    const GArray *objects = rv_editor_get_objects(editor);
    g_autoptr(GPtrArray) titles = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    g_ptr_array_add(titles, g_strdup(_("Anywhere")));
    guint selected = 0;
    for (guint i = 0; i < objects->len; i++) {
        const RvObject *object = &g_array_index(objects, RvObject, i);
        g_autofree char *title = rv_object_title(object);
        selected = object->id == confinement.object ? titles->len + confinement.is_outside : selected;
        g_ptr_array_add(titles, g_strdup_printf(_("Only on %s"), title));
        g_ptr_array_add(titles, g_strdup_printf(_("Not on %s"), title));
    }
    if (confinement.object && selected == 0) {
        selected = titles->len;
        g_ptr_array_add(titles, g_strdup(confinement.is_outside ? _("Not on a deleted object")
                                                                : _("Only on a deleted object")));
    }
    rv_string_list_update(list_of(drop_down), (const char *const *)titles->pdata);
    gtk_drop_down_set_selected(drop_down, selected);
}

RvConfinement rv_chosen_confinement(GtkDropDown *drop_down, RvEditor *editor)
{
    const GArray *objects = rv_editor_get_objects(editor);
    const guint place = gtk_drop_down_get_selected(drop_down);
    if (place == 0 || place > 2 * objects->len)
        return (RvConfinement){0};
    return (RvConfinement){g_array_index(objects, RvObject, (place - 1) / 2).id, place % 2 == 0};
}
