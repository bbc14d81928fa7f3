/* Opening a file in a window. It is read first and taken last, so that no edit can slip in after the question
 * about unsaved work. */
#pragma once

#include "rv-saving.h"

/* A source, a project or a preset; with a NULL @path, the sample. @sequel goes on once it has been taken. */
void rv_open(GtkWindow *window, RvDocument *document, const char *path, RvWorkKind kind, RvSequel sequel);

/* Opens a source as something that its file does not say it is. */
void rv_open_as(GtkWindow *window, RvDocument *document, const char *path, RvSourceOptions options,
                RvWorkKind kind, RvSequel sequel);
