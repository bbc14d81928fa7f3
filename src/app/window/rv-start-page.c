#include "rv-start-page.h"

#include "rv-key.h"
#include "rv-recent.h"
#include "rv-widgets.h"

struct _RvStartPage {
    AdwBin parent;
    GtkMenuButton *lessons_button;
    GtkWidget *recent;
    GtkListBox *recent_list;
    RvKey listed; /* Of the addresses in that list. */
};

G_DEFINE_FINAL_TYPE(RvStartPage, rv_start_page, ADW_TYPE_BIN)

enum { MOST_RECENT = 4 };

static GtkWidget *new_row(GtkRecentInfo *file)
{
    g_autofree char *path = gtk_recent_info_get_uri_display(file);
    g_autofree char *folder = g_path_get_dirname(path ? path : "");
    g_autofree char *title = g_markup_escape_text(gtk_recent_info_get_display_name(file), -1);
    g_autofree char *subtitle = g_markup_escape_text(folder, -1);
    GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle, "title-lines", 1,
                                  "subtitle-lines", 1, "activatable", TRUE, NULL);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(row), "s", gtk_recent_info_get_uri(file));
    gtk_actionable_set_action_name(GTK_ACTIONABLE(row), "win.open-address");
    return row;
}

static void list_recent(RvStartPage *self)
{
    g_autoptr(GPtrArray) files = rv_recent_files(MOST_RECENT);
    RvKey key = 1;
    for (guint i = 0; i < files->len; i++)
        rv_key_add_text(&key, gtk_recent_info_get_uri(files->pdata[i]));
    /* Any program may change the list of recent files, and a row that is replaced loses its click. */
    if (key == self->listed)
        return;
    self->listed = key;
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->recent_list, 0));)
        gtk_list_box_remove(self->recent_list, GTK_WIDGET(row));
    for (guint i = 0; i < files->len; i++)
        gtk_list_box_append(self->recent_list, new_row(files->pdata[i]));
    gtk_widget_set_visible(self->recent, files->len > 0);
}

void rv_start_page_set_lessons(RvStartPage *self, GMenuModel *lessons)
{
    gtk_menu_button_set_menu_model(self->lessons_button, lessons);
}

static void rv_start_page_class_init(RvStartPageClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget, RV_UI("window/start-page"));
    gtk_widget_class_bind_template_child(widget, RvStartPage, lessons_button);
    gtk_widget_class_bind_template_child(widget, RvStartPage, recent);
    gtk_widget_class_bind_template_child(widget, RvStartPage, recent_list);
}

static void rv_start_page_init(RvStartPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    rv_follow(gtk_recent_manager_get_default(), "changed", list_recent, self);
    list_recent(self);
}
