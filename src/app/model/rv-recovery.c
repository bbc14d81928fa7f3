/* Each document has a project file and beside it a lock file, which the kernel unlocks if the program dies.
 */
#include "rv-recovery.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

enum { DELAY_MS = 700 };

typedef struct {
    RvDocument *document;
    char *path, *lock_path;
    int lock;
    guint timer;
} Recovery;

static char *recovery_folder(void)
{
    return g_build_filename(g_get_user_state_dir(), "relievo", "unsaved", NULL);
}

static void keep_copy(gpointer data)
{
    Recovery *recovery = data;
    g_autofree char *folder = recovery_folder();
    recovery->timer = 0;
    if (recovery->lock < 0 && g_mkdir_with_parents(folder, 0700) == 0) {
        recovery->lock = g_open(recovery->lock_path, O_CREAT | O_RDWR | O_CLOEXEC, 0600);
        flock(recovery->lock, LOCK_EX);
    }
    g_autoptr(GError) error = NULL;
    if (!rv_document_write_copy(recovery->document, recovery->path, &error))
        g_printerr("relievo: %s\n", error->message);
}

static void note_change(Recovery *recovery)
{
    g_clear_handle_id(&recovery->timer, g_source_remove);
    if (rv_document_is_modified(recovery->document))
        recovery->timer = g_timeout_add_once(DELAY_MS, keep_copy, recovery);
    else if (recovery->lock >= 0)
        g_unlink(recovery->path);
}

static void free_recovery(gpointer data)
{
    Recovery *recovery = data;
    g_clear_handle_id(&recovery->timer, g_source_remove);
    if (recovery->lock >= 0) {
        g_unlink(recovery->path);
        g_unlink(recovery->lock_path);
        g_close(recovery->lock, NULL);
    }
    g_free(recovery->path);
    g_free(recovery->lock_path);
    g_free(recovery);
}

void rv_recovery_watch(RvDocument *document)
{
    g_autofree char *folder = recovery_folder();
    g_autofree char *name = g_uuid_string_random();
    Recovery *recovery = g_new(Recovery, 1);
    *recovery = (Recovery){document, g_strconcat(folder, "/", name, RV_PROJECT_ENDING, NULL), .lock = -1};
    recovery->lock_path = g_strconcat(recovery->path, ".lock", NULL);
    g_object_set_data_full(G_OBJECT(document), "recovery", recovery, free_recovery);
    g_signal_connect_swapped(document, "changed", G_CALLBACK(note_change), recovery);
}

GStrv rv_recovery_find_orphans(void)
{
    g_autofree char *folder = recovery_folder();
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    g_autoptr(GStrvBuilder) orphans = g_strv_builder_new();
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *lock_path = g_strconcat(path, ".lock", NULL);
        if (!rv_is_project_name(name))
            continue;
        const int lock = g_open(lock_path, O_RDWR | O_CLOEXEC, 0);
        if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB) == 0) {
            g_strv_builder_add(orphans, path);
            g_unlink(lock_path);
        }
        if (lock >= 0)
            g_close(lock, NULL);
    }
    return g_strv_builder_end(orphans);
}
