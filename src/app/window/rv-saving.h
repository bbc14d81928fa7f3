/* Saving a window's document, with the questions that keep anybody's work from being lost. */
#pragma once

#include "rv-document.h"

#include <gtk/gtk.h>

/* What waits for the answers. */
typedef struct {
    void (*go_on)(gpointer data); /* Not called if the user cancels, or the window has gone. */
    gpointer data;
    GDestroyNotify free_data; /* Optional. Called in any case, afterwards. */
} RvSequel;

void rv_save(GtkWindow *window, RvDocument *document);
void rv_save_as(GtkWindow *window, RvDocument *document);
/* Goes on once there is no unsaved work, or the user has given it up. */
void rv_when_saved(GtkWindow *window, RvDocument *document, RvSequel sequel);
