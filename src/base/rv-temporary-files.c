#include "rv-temporary-files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gstdio.h>
#include <sys/file.h>

#define PARTIAL_PREFIX ".relievo-"
#define PARTIAL_TEMPLATE PARTIAL_PREFIX "XXXXXX"

static GMutex paths_lock;
static GList *paths; /* The newest first, so that a file goes before its folder. */
static GHashTable *swept_folders;

void rv_temporary_file_add(const char *path)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&paths_lock);
    paths = g_list_prepend(paths, g_strdup(path));
}

void rv_temporary_file_forget(const char *path)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&paths_lock);
    GList *item = g_list_find_custom(paths, path, (GCompareFunc)strcmp);
    if (item) {
        g_free(item->data);
        paths = g_list_delete_link(paths, item);
    }
}

void rv_temporary_files_remove_and_die(int signal_number)
{
    /* Never unlocked, so that no other thread begins a file meanwhile. */
    g_mutex_lock(&paths_lock);
    for (const GList *item = paths; item; item = item->next)
        g_remove(item->data);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
    _exit(128 + signal_number);
}

typedef struct {
    RvSignalFunc function;
    int signal_number;
} Watch;

static gboolean pass_signal_on(gpointer data)
{
    const Watch *watch = data;
    watch->function(watch->signal_number);
    return G_SOURCE_CONTINUE;
}

void rv_watch_ending_signals(GMainContext *context, RvSignalFunc function)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM};
    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction present;
        sigaction(numbers[i], NULL, &present);
        if (present.sa_handler == SIG_IGN)
            continue;
        g_autoptr(GSource) source = g_unix_signal_source_new(numbers[i]);
        g_source_set_priority(source, G_PRIORITY_HIGH);
        g_source_set_callback(source, pass_signal_on,
                              g_memdup2(&(Watch){function, numbers[i]}, sizeof(Watch)), g_free);
        g_source_attach(source, context);
    }
}

static void remove_unless_locked(const char *path)
{
    const int descriptor = g_open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0);
    if (descriptor < 0)
        return;
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0)
        g_unlink(path);
    g_close(descriptor, NULL);
}

/* Only once, or a folder of many frames would be listed for each. Call with the lock held. */
static void sweep_once(const char *folder)
{
    if (!swept_folders)
        swept_folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!g_hash_table_add(swept_folders, g_strdup(folder)))
        return;
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        if (g_str_has_prefix(name, PARTIAL_PREFIX) && strlen(name) == strlen(PARTIAL_TEMPLATE)) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            remove_unless_locked(path);
        }
    }
}

char *rv_partial_file_new(const char *folder, int *lock)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&paths_lock);
    sweep_once(folder);
    for (;;) {
        g_autofree char *path = g_build_filename(folder, PARTIAL_TEMPLATE, NULL);
        *lock = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0666);
        if (*lock < 0)
            return NULL;
        flock(*lock, LOCK_EX);
        /* Another run may have swept it away before it was locked. */
        if (g_file_test(path, G_FILE_TEST_EXISTS)) {
            paths = g_list_prepend(paths, g_strdup(path));
            return g_steal_pointer(&path);
        }
        g_close(*lock, NULL);
    }
}

void rv_partial_file_drop(char *path, int lock)
{
    g_unlink(path);
    rv_temporary_file_forget(path);
    g_close(lock, NULL);
    g_free(path);
}
