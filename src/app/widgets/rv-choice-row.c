#include "rv-choice-row.h"

#include "rv-widgets.h"

typedef struct {
    const char *id;
    char *title;
} Choice;

static void clear_choice(gpointer choice)
{
    g_free(((Choice *)choice)->title);
}

GArray *rv_choices_new(void)
{
    GArray *choices = g_array_new(FALSE, FALSE, sizeof(Choice));
    g_array_set_clear_func(choices, clear_choice);
    return choices;
}

void rv_choices_add(GArray *choices, const char *id, const char *title)
{
    g_array_append_vals(choices, &(Choice){id, g_strdup(title)}, 1);
}

void rv_choice_row_fill(AdwComboRow *row, GArray *choices, const char *wanted)
{
    g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);
    for (guint i = 0; i < choices->len; i++)
        gtk_string_list_append(titles, g_array_index(choices, Choice, i).title);
    g_object_freeze_notify(G_OBJECT(row));
    g_object_set_data_full(G_OBJECT(row), "choices", g_array_ref(choices), (GDestroyNotify)g_array_unref);
    adw_combo_row_set_model(row, G_LIST_MODEL(titles));
    /* The row's own labels cut long titles short. */
    rv_list_show_texts(row, "factory", FALSE);
    rv_choice_row_choose(row, wanted);
    g_object_thaw_notify(G_OBJECT(row));
}

void rv_choice_row_choose(AdwComboRow *row, const char *id)
{
    const GArray *choices = g_object_get_data(G_OBJECT(row), "choices");
    for (guint i = 0; choices && i < choices->len; i++)
        if (g_strcmp0(g_array_index(choices, Choice, i).id, id) == 0)
            adw_combo_row_set_selected(row, i);
}

const char *rv_choice_row_get(AdwComboRow *row)
{
    const GArray *choices = g_object_get_data(G_OBJECT(row), "choices");
    const guint chosen = adw_combo_row_get_selected(row);
    return choices && chosen < choices->len ? g_array_index(choices, Choice, chosen).id : "";
}
