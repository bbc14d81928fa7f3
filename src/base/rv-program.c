#include "rv-program.h"

#include "config.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <malloc.h>
#include <signal.h>

char *rv_program_find(const char *installed, const char *built)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : "");
    return g_str_has_suffix(folder, "/bin") ? g_build_filename(folder, "..", installed, NULL)
                                            : g_build_filename(folder, "..", "..", built, NULL);
}

void rv_program_init(void)
{
    setlocale(LC_ALL, "");
    /* With no locale set, as under cron or in a container, names and messages are still UTF-8. */
    if (g_strcmp0(setlocale(LC_CTYPE, NULL), "C") == 0)
        setlocale(LC_CTYPE, "C.UTF-8");
    g_autofree char *translations = rv_program_find("share/locale", "po");
    bindtextdomain(GETTEXT_PACKAGE, translations);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
    /* ONNX Runtime would report to its makers. The environment cannot be changed once there are threads. */
    g_setenv("ORT_DISABLE_TELEMETRY", "1", TRUE);
    /* Under a limit on the size of files, a write then fails as on a full disk. */
    (void)signal(SIGXFSZ, SIG_IGN);
#ifdef __GLIBC__
    /* Scratch memory comes and goes at every frame, and getting its pages from the kernel anew costs more
     * than most filters. */
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
    mallopt(M_TOP_PAD, 2 << 20);
    /* Each keeps the most that its threads ever used. */
    mallopt(M_ARENA_MAX, (int)MAX(g_get_num_processors() / 2, 1));
#endif
}
