/* Files that appear whole or not at all. */
#pragma once

#include "rv-error.h"

#include <stdio.h>

typedef gboolean (*RvWriteFunc)(FILE *stream, const void *data, GError **error);

/* Lets @write fill a hidden file beside @path, then gives it its name. A link stays a link, and the file that
 * it leads to is replaced. Missing folders are made. Without
 * @overwrite an existing file is RV_ERROR_EXISTS. Errors name @path. */
gboolean rv_write_file(const char *path, gboolean overwrite, RvWriteFunc write, const void *data,
                       GError **error);

/* The same for what is in memory. */
gboolean rv_write_bytes(const char *path, gboolean overwrite, const void *bytes, gsize size, GError **error);

typedef gboolean (*RvNamedWriteFunc)(const char *path, const void *data, GError **error);

/* The same for libraries that open the file themselves. The hidden file is in @scratch, unless that is NULL.
 */
gboolean rv_write_named_file(const char *path, const char *scratch, gboolean overwrite,
                             RvNamedWriteFunc write, const void *data, GError **error);
/* The last step on its own: @partial reaches the disk, and then takes the name @path. */
gboolean rv_publish_file(const char *partial, const char *path, gboolean overwrite, GError **error);

/* Fails if @output is the same file as @input, which may be NULL. */
gboolean rv_check_differs(const char *input, const char *output, GError **error);
/* Whether @path ends in a dot and @ending, in any case. */
gboolean rv_has_ending(const char *path, const char *ending);

/* Fails as rv_write_file() would, so that a caller can find out before the work. */
gboolean rv_check_free(const char *path, GError **error);

/* The file's name without its folder and extension. */
char *rv_file_stem(const char *path);

/* A text that two names of one file share, or NULL if there is no such file. */
char *rv_file_identity(const char *path);

/* Fails with the cause unless @path is a readable file with something in it. */
gboolean rv_check_readable(const char *path, GError **error);

/* The contents of such a file, mapped into memory, unless it has more than @largest bytes. */
GBytes *rv_map_small_file(const char *path, goffset largest, GError **error);
/* Fails with errno as the cause. */
gboolean rv_fail_errno(GError **error);
