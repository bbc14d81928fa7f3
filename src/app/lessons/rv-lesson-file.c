#include "rv-lesson-file.h"

#include "rv-dock.h"
#include "rv-output-file.h"
#include "rv-text-file.h"

#define SHIPPED "/org/relievo/Relievo/lessons/"

/* A project needs a file to name, so the lessons' photos are given files among the user's data. */
static gboolean unpack_photos(const char *folder, GError **error)
{
    g_auto(GStrv) names = g_resources_enumerate_children(SHIPPED "photos", 0, NULL);
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, "photos", *name, NULL);
        g_autofree char *address = g_strconcat(SHIPPED "photos/", *name, NULL);
        g_autoptr(GBytes) photo = g_resources_lookup_data(address, 0, NULL);
        if (!g_file_test(path, G_FILE_TEST_EXISTS) &&
            !rv_write_bytes(path, TRUE, g_bytes_get_data(photo, NULL), g_bytes_get_size(photo), error))
            return FALSE;
    }
    return TRUE;
}

RvLesson *rv_lesson_load(GFile *file, GError **error)
{
    if (g_file_peek_path(file))
        return rv_lesson_read(g_file_peek_path(file), rv_dock_panel_names(), error);
    g_autofree char *folder = g_build_filename(g_get_user_data_dir(), "relievo", NULL);
    g_autoptr(GBytes) bytes = g_file_load_bytes(file, NULL, NULL, error);
    return bytes && unpack_photos(folder, error)
               ? rv_lesson_parse(bytes, folder, rv_dock_panel_names(), error)
               : NULL;
}

void rv_lessons_list(GMenu *menu)
{
    g_auto(GStrv) names = g_resources_enumerate_children(SHIPPED, 0, NULL);
    qsort(names, g_strv_length(names), sizeof *names, rv_compare_texts);
    for (char **name = names; *name; name++) {
        if (!rv_has_ending(*name, RV_LESSON_ENDING))
            continue;
        g_autofree char *address = g_strconcat("resource://" SHIPPED, *name, NULL);
        g_autoptr(GBytes) bytes = g_resources_lookup_data(address + strlen("resource://"), 0, NULL);
        g_autoptr(GKeyFile) file = rv_key_file_parse(bytes, NULL);
        g_autofree char *title = rv_key_file_value(file, "lesson", "title");
        rv_menu_add_file(menu, _(title), "win.open-address", address);
    }
}
