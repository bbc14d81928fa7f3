#include "rv-recent.h"

/* GTK's file dialogs list whatever is exported under the application's name too, so that cannot tell. */
#define GROUP "relievo-opened"

void rv_remember_file(const char *path)
{
    g_autofree char *address = path ? g_filename_to_uri(path, NULL, NULL) : NULL;
    if (!address)
        return;
    g_autofree char *type = g_content_type_guess(path, NULL, 0, NULL);
    char command[] = "relievo %u", group[] = GROUP;
    const GtkRecentData data = {.mime_type = type,
                                .app_name = (char *)g_get_application_name(),
                                .app_exec = command,
                                .groups = (char *[]){group, NULL}};
    gtk_recent_manager_add_full(gtk_recent_manager_get_default(), address, &data);
}

static int newest_first(gconstpointer a, gconstpointer b)
{
    return g_date_time_compare(gtk_recent_info_get_modified((GtkRecentInfo *)b),
                               gtk_recent_info_get_modified((GtkRecentInfo *)a));
}

GPtrArray *rv_recent_files(guint most)
{
    GList *all = g_list_sort(gtk_recent_manager_get_items(gtk_recent_manager_get_default()), newest_first);
    GPtrArray *files = g_ptr_array_new_with_free_func((GDestroyNotify)gtk_recent_info_unref);
    for (const GList *item = all; item && files->len < most; item = item->next)
        if (gtk_recent_info_has_group(item->data, GROUP) && gtk_recent_info_exists(item->data))
            g_ptr_array_add(files, gtk_recent_info_ref(item->data));
    g_list_free_full(all, (GDestroyNotify)gtk_recent_info_unref);
    return files;
}
