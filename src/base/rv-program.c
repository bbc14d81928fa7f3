#include "rv-program.h"

#include "config.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <malloc.h>

void rv_program_init(void)
{
    setlocale(LC_ALL, "");
    /* With no locale set, as under cron or in a container, names and messages are still UTF-8. */
    if (g_strcmp0(setlocale(LC_CTYPE, NULL), "C") == 0)
        setlocale(LC_CTYPE, "C.UTF-8");
    bindtextdomain(GETTEXT_PACKAGE, LOCALEDIR);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
#ifdef __GLIBC__
    /* Maps come and go at every frame, and getting their pages from the kernel anew costs more than most
     * filters. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
#endif
}
