#include "rv-presets.h"

#include "rv-output-file.h"
#include "rv-questions.h"
#include "rv-widgets.h"

typedef struct {
    GtkWindow *window;
    RvDocument *document;
    GMenu *menu;
} Saving;

static char *presets_folder(void)
{
    return g_build_filename(g_get_user_config_dir(), "relievo", "presets", NULL);
}

void rv_presets_list(GMenu *menu)
{
    g_autofree char *folder = presets_folder();
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    g_menu_remove_all(menu);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *address = g_filename_to_uri(path, NULL, NULL);
        g_autofree char *stem = rv_file_stem(name);
        g_autofree char *shown = g_filename_display_name(stem);
        if (rv_is_project_name(name))
            rv_menu_add_file(menu, shown, "win.preset", address);
    }
}

void rv_preset_apply(GtkWindow *window, RvDocument *document, const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(RvProject) preset = rv_project_read(path, &error);
    if (preset)
        rv_document_take_preset(document, preset);
    else
        rv_show_error(window, error->message);
}

/* The two kinds share an ending, so the file dialog's question does not tell that strokes would go. */
static gboolean check_not_project(const char *path, GError **error)
{
    g_autoptr(RvProject) old = rv_project_read(path, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS) || (old && !old->source))
        return TRUE;
    return rv_fail_on(error, path, _("A preset replaces only another preset, never a project"));
}

static void save_to(gpointer data, const char *path)
{
    const Saving *saving = data;
    g_autoptr(RvSettings) settings = rv_settings_copy(rv_document_get_settings(saving->document));
    rv_settings_forget_source(settings);
    const RvProject preset = {.method = rv_document_get_method(saving->document), .settings = settings};
    g_autoptr(GError) error = NULL;
    if (!check_not_project(path, &error) || !rv_project_write(&preset, path, TRUE, &error))
        rv_show_error(saving->window, error->message);
    rv_presets_list(saving->menu);
}

void rv_preset_save(GtkWindow *window, RvDocument *document, GMenu *menu)
{
    rv_commit_typing(window);
    g_autofree char *folder = presets_folder();
    g_autofree char *model = g_build_filename(folder, _("preset"), NULL);
    g_mkdir_with_parents(folder, 0777);
    rv_choose_name(window,
                   &(RvNaming){.title = _("Save Preset"), .beside = model, .endings = &RV_PROJECT_ENDING[1]},
                   (RvReply){save_to, g_memdup2(&(Saving){window, document, menu}, sizeof(Saving)), g_free});
}
