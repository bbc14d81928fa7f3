/* Files that appear whole or not at all. */
#pragma once

#include "rv-error.h"

#include <stdio.h>

typedef gboolean (*RvWriteFunc)(FILE *stream, const void *data, GError **error);

/* Lets @write fill a hidden file beside @path, then gives it its name. Missing folders are made. Without
 * @overwrite an existing file is RV_ERROR_EXISTS. Errors name @path. */
gboolean rv_write_file(const char *path, gboolean overwrite, RvWriteFunc write, const void *data,
                       GError **error);

gboolean rv_write_bytes(const char *path, gboolean overwrite, const void *bytes, gsize size, GError **error);

/* Fails as rv_write_file() would, so that a caller can find out before the work. */
gboolean rv_check_free(const char *path, GError **error);

/* The file's name without its folder and extension. */
char *rv_file_stem(const char *path);

/* A text that two names of one file share, or NULL if there is no such file. */
char *rv_file_identity(const char *path);

/* Fails with the cause unless @path is a readable file with something in it. */
gboolean rv_check_readable(const char *path, GError **error);

/* Fails with errno as the cause. */
gboolean rv_fail_errno(GError **error);
