/* Each document has a project file and beside it a lock file, which the kernel unlocks if the program dies.
 * The lock file holds the key and the path of the user's own project, if there is one. */
#include "rv-recovery.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

enum { DELAY_MS = 700 };

struct RvRecovery {
    RvDocument *document;
    char *path;
    int lock;
    guint timer;
    gboolean has_copy;
    guint copied_revision;
};

static char *recovery_folder(void)
{
    return g_build_filename(g_get_user_state_dir(), "relievo", "unsaved", NULL);
}

/* -1 if another holds it. */
static int take_lock(const char *path)
{
    g_autofree char *lock_path = g_strconcat(path, ".lock", NULL);
    const int lock = g_open(lock_path, O_CREAT | O_RDWR | O_CLOEXEC, 0600);
    if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB) == 0)
        return lock;
    g_close(lock, NULL);
    return -1;
}

static void release_lock(const char *path, int lock)
{
    g_autofree char *lock_path = g_strconcat(path, ".lock", NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        g_unlink(lock_path);
    g_close(lock, NULL);
}

static gboolean is_out_of_date(const RvRecovery *recovery)
{
    return rv_document_is_modified(recovery->document) &&
           (!recovery->has_copy || recovery->copied_revision != rv_document_get_revision(recovery->document));
}

static gboolean note_project(const RvRecovery *recovery)
{
    const char *path = rv_document_get_project_path(recovery->document);
    g_autofree char *text = path ? g_strdup_printf("%" G_GUINT64_FORMAT " %s",
                                                   rv_document_get_project_key(recovery->document), path)
                                 : g_strdup("");
    return pwrite(recovery->lock, text, strlen(text) + 1, 0) > 0;
}

static void read_project(RvOrphan *orphan)
{
    g_autofree char *lock_path = g_strconcat(orphan->path, ".lock", NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(lock_path, &text, NULL, NULL) || !strchr(text, ' '))
        return;
    orphan->project_key = g_ascii_strtoull(text, NULL, 10);
    orphan->project = g_strdup(strchr(text, ' ') + 1);
}

gboolean rv_recovery_keep(RvRecovery *recovery)
{
    g_clear_handle_id(&recovery->timer, g_source_remove);
    if (!is_out_of_date(recovery))
        return TRUE;
    g_autofree char *folder = recovery_folder();
    if (recovery->lock < 0 && g_mkdir_with_parents(folder, 0700) == 0)
        recovery->lock = take_lock(recovery->path);
    g_autoptr(GError) error = NULL;
    if (!rv_document_write_copy(recovery->document, recovery->path, &error)) {
        g_printerr("relievo: %s\n", error->message);
        return FALSE;
    }
    note_project(recovery);
    recovery->has_copy = TRUE;
    recovery->copied_revision = rv_document_get_revision(recovery->document);
    return TRUE;
}

static void keep_when_due(gpointer data)
{
    RvRecovery *recovery = data;
    recovery->timer = 0;
    rv_recovery_keep(recovery);
}

static void drop_copy(RvRecovery *recovery)
{
    if (recovery->has_copy)
        g_unlink(recovery->path);
    recovery->has_copy = FALSE;
}

/* A running timer is left to run, or playback and long drags would put the copy off for ever. */
static void note_change(RvRecovery *recovery)
{
    if (!rv_document_is_modified(recovery->document))
        drop_copy(recovery);
    else if (!recovery->timer && is_out_of_date(recovery))
        recovery->timer = g_timeout_add_once(DELAY_MS, keep_when_due, recovery);
}

RvRecovery *rv_recovery_new(RvDocument *document)
{
    g_autofree char *folder = recovery_folder();
    g_autofree char *name = g_uuid_string_random();
    RvRecovery *recovery = g_new(RvRecovery, 1);
    *recovery = (RvRecovery){.document = g_object_ref(document),
                             .path = g_strconcat(folder, "/", name, RV_PROJECT_ENDING, NULL),
                             .lock = -1};
    g_signal_connect_swapped(document, "changed", G_CALLBACK(note_change), recovery);
    return recovery;
}

void rv_recovery_free(RvRecovery *recovery)
{
    g_clear_handle_id(&recovery->timer, g_source_remove);
    g_signal_handlers_disconnect_by_data(recovery->document, recovery);
    drop_copy(recovery);
    if (recovery->lock >= 0)
        release_lock(recovery->path, recovery->lock);
    g_object_unref(recovery->document);
    g_free(recovery->path);
    g_free(recovery);
}

void rv_orphan_delete(const RvOrphan *orphan)
{
    g_unlink(orphan->path);
}

void rv_orphan_free(RvOrphan *orphan)
{
    release_lock(orphan->path, orphan->lock);
    g_free(orphan->path);
    g_free(orphan->source);
    g_free(orphan->project);
    g_free(orphan);
}

GPtrArray *rv_orphans_find(void)
{
    g_autofree char *folder = recovery_folder();
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    GPtrArray *orphans = g_ptr_array_new_with_free_func((GDestroyNotify)rv_orphan_free);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        const int lock = rv_is_project_name(name) ? take_lock(path) : -1;
        g_autoptr(RvProject) project = lock >= 0 ? rv_project_read(path, NULL) : NULL;
        if (project && project->source) {
            RvOrphan orphan = {g_steal_pointer(&path), g_strdup(project->source), lock};
            read_project(&orphan);
            g_ptr_array_add(orphans, g_memdup2(&orphan, sizeof orphan));
        } else if (lock >= 0) {
            release_lock(path, lock);
        }
    }
    return orphans;
}
