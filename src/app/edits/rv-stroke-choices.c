#include "rv-stroke-choices.h"

#include "rv-widgets.h"

static GtkStringList *list_of(GtkDropDown *drop_down)
{
    return GTK_STRING_LIST(gtk_drop_down_get_model(drop_down));
}

void rv_list_tools(GtkDropDown *tools, gboolean has_objects)
{
    const guint listed = g_list_model_get_n_items(G_LIST_MODEL(list_of(tools)));
    const guint wanted = has_objects ? RV_N_TOOLS : RV_TOOL_INCLUDE;
    for (RvTool tool = listed; tool < wanted; tool++)
        gtk_string_list_append(list_of(tools), rv_tool_title(tool));
    if (listed <= wanted)
        return;
    if (gtk_drop_down_get_selected(tools) >= wanted)
        gtk_drop_down_set_selected(tools, 0);
    gtk_string_list_splice(list_of(tools), wanted, listed - wanted, NULL);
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

/* Of RvConfinement. @present is among them even if its object has been deleted. */
static GArray *list_confinements(RvEditor *editor, RvTool tool, RvConfinement present)
{
    const GArray *objects = rv_editor_get_objects(editor);
    const gboolean is_matte = rv_tool_paints_matte(tool);
    GArray *choices = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(RvConfinement)), !is_matte);
    for (guint i = 0; i < objects->len; i++)
        for (int is_outside = 0; is_outside <= !is_matte; is_outside++)
            g_array_append_vals(choices, &(RvConfinement){g_array_index(objects, RvObject, i).id, is_outside},
                                1);
    if (present.object && !rv_objects_find(objects, present.object))
        g_array_append_val(choices, present);
    return choices;
}

static char *describe_confinement(RvEditor *editor, RvTool tool, RvConfinement confinement)
{
    const RvObject *object = rv_objects_find(rv_editor_get_objects(editor), confinement.object);
    if (!confinement.object)
        return g_strdup(_("Anywhere"));
    if (!object)
        return g_strdup(confinement.is_outside ? _("Not on a deleted object")
                                               : _("Only on a deleted object"));
    g_autofree char *title = rv_object_title(object);
    if (rv_tool_paints_matte(tool))
        return g_steal_pointer(&title);
    return g_strdup_printf(confinement.is_outside ? _("Not on %s") : _("Only on %s"), title);
}

void rv_show_confinement(GtkDropDown *drop_down, RvEditor *editor, RvTool tool, RvConfinement confinement)
{
    GArray *choices = list_confinements(editor, tool, confinement);
    g_autoptr(GPtrArray) titles = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    guint selected = 0;
    for (guint i = 0; i < choices->len; i++) {
        const RvConfinement choice = g_array_index(choices, RvConfinement, i);
        g_ptr_array_add(titles, describe_confinement(editor, tool, choice));
        if (choice.object == confinement.object && choice.is_outside == confinement.is_outside)
            selected = i;
    }
    g_object_set_data_full(G_OBJECT(drop_down), "choices", choices, (GDestroyNotify)g_array_unref);
    rv_string_list_update(list_of(drop_down), (const char *const *)titles->pdata);
    gtk_drop_down_set_selected(drop_down, selected);
}

RvConfinement rv_chosen_confinement(GtkDropDown *drop_down)
{
    const GArray *choices = g_object_get_data(G_OBJECT(drop_down), "choices");
    const guint place = gtk_drop_down_get_selected(drop_down);
    return choices && place < choices->len ? g_array_index(choices, RvConfinement, place)
                                           : (RvConfinement){0};
}

RvConfinement rv_choose_matte(RvEditor *editor, int object)
{
    const GArray *objects = rv_editor_get_objects(editor);
    if (rv_objects_find(objects, object) || objects->len == 0)
        return (RvConfinement){object};
    const RvObject *selected = rv_editor_get_object(editor);
    return (RvConfinement){selected ? selected->id : g_array_index(objects, RvObject, objects->len - 1).id};
}
