/* The sources and projects that were opened or saved last. */
#pragma once

#include <gtk/gtk.h>

/* NULL is ignored. */
void rv_remember_file(const char *path);

/* The GtkRecentInfo of at most @most that still exist, the newest first. */
GPtrArray *rv_recent_files(guint most);
