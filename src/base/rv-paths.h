/* Paths as a line of a text file that may move together with what it names. */
#pragma once

#include <glib.h>

/* @path relative to @folder, or absolute if they share only the root. A name that a line of UTF-8 cannot hold
 * is percent-encoded behind "escaped:". */
char *rv_path_to_portable(const char *path, const char *folder);

/* The way back, to an absolute path. */
char *rv_path_from_portable(const char *text, const char *folder);

/* The folder that holds the file at @path, once links are followed. */
char *rv_real_folder_of(const char *path);

/* Where @path leads if it is a link, even if nothing is there yet. Otherwise a copy of @path. */
char *rv_follow_links(const char *path);
