#include "rv-output-file.h"

#include "rv-paths.h"
#include "rv-temporary-files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

gboolean rv_fail_errno(GError **error)
{
    return rv_fail(error, RV_ERROR_FAILED, "%s", g_strerror(errno));
}

gboolean rv_check_free(const char *path, GError **error)
{
    GStatBuf status;
    if (g_lstat(path, &status) != 0)
        return TRUE;
    rv_fail(error, RV_ERROR_EXISTS, _("This file already exists"));
    return rv_blame(error, path);
}

char *rv_file_stem(const char *path)
{
    char *name = g_path_get_basename(path), *dot = strrchr(name, '.');
    if (dot && dot != name)
        *dot = '\0';
    return name;
}

char *rv_file_identity(const char *path)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0)
        return NULL;
    return g_strdup_printf("%" G_GUINT64_FORMAT ":%" G_GUINT64_FORMAT, (guint64)status.st_dev,
                           (guint64)status.st_ino);
}

gboolean rv_check_readable(const char *path, GError **error)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0 || g_access(path, R_OK) != 0)
        return rv_fail_errno(error);
    if (S_ISDIR(status.st_mode))
        return rv_fail(error, RV_ERROR_FAILED, _("This is a folder, not a file"));
    if (!S_ISREG(status.st_mode))
        return rv_fail(error, RV_ERROR_FAILED, _("This is not a regular file"));
    return status.st_size > 0 || rv_fail(error, RV_ERROR_FAILED, _("The file is empty"));
}

GBytes *rv_map_small_file(const char *path, goffset largest, GError **error)
{
    GStatBuf status;
    if (!rv_check_readable(path, error))
        return NULL;
    if (g_stat(path, &status) == 0 && status.st_size > largest) {
        g_autofree char *limit = g_format_size(largest);
        rv_fail(error, RV_ERROR_FAILED, _("The file is larger than the limit of %s"), limit);
        return NULL;
    }
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

gboolean rv_check_differs(const char *input, const char *output, GError **error)
{
    g_autofree char *identity = input ? rv_file_identity(input) : NULL;
    g_autofree char *other = identity ? rv_file_identity(output) : NULL;
    return !other || !g_str_equal(identity, other) ||
           rv_fail_on(error, output, _("This file is an input, and is never replaced"));
}

gboolean rv_has_ending(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot + 1, ending) == 0;
}

gboolean rv_publish_file(const char *partial, const char *path, gboolean overwrite, GError **error)
{
    const int descriptor = g_open(partial, O_WRONLY | O_CLOEXEC, 0);
    const gboolean synced = (descriptor >= 0 && fsync(descriptor) == 0) || rv_fail_errno(error);
    if (descriptor >= 0)
        g_close(descriptor, NULL);
    /* Without the flag, GIO refuses to replace a file that appeared while this one was being written. */
    g_autoptr(GFile) from = g_file_new_for_path(partial);
    g_autoptr(GFile) to = g_file_new_for_path(path);
    return synced &&
           g_file_move(from, to, G_FILE_COPY_NO_FALLBACK_FOR_MOVE | (overwrite ? G_FILE_COPY_OVERWRITE : 0),
                       NULL, NULL, NULL, error);
}

/* A private file must not become readable by being saved again. */
static void inherit_permissions(const char *partial, const char *replaced)
{
    GStatBuf status;
    if (g_stat(replaced, &status) == 0)
        g_chmod(partial, (int)(status.st_mode & 0777) | S_IWUSR);
}

static gboolean write_beside(const char *target, const char *scratch, gboolean overwrite,
                             RvNamedWriteFunc write, const void *data, GError **error)
{
    if (g_file_test(target, G_FILE_TEST_EXISTS) && !g_file_test(target, G_FILE_TEST_IS_REGULAR))
        return rv_fail(error, RV_ERROR_FAILED, _("This is not a regular file"));
    g_autofree char *folder = g_path_get_dirname(target);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return rv_fail_errno(error);
    int lock;
    char *partial = rv_partial_file_new(scratch ? scratch : folder, &lock);
    if (!partial)
        return rv_fail_errno(error);
    inherit_permissions(partial, target);
    const gboolean done = write(partial, data, error) && rv_check_not_cancelled(error) &&
                          rv_publish_file(partial, target, overwrite, error);
    rv_partial_file_drop(partial, lock);
    return done;
}

gboolean rv_write_named_file(const char *path, const char *scratch, gboolean overwrite,
                             RvNamedWriteFunc write, const void *data, GError **error)
{
    if (!overwrite && !rv_check_free(path, error))
        return FALSE;
    g_autofree char *target = rv_follow_links(path);
    return write_beside(target, scratch, overwrite, write, data, error) || rv_blame(error, path);
}

typedef struct {
    RvWriteFunc write;
    const void *data;
} Streaming;

static gboolean write_stream(const char *path, const void *data, GError **error)
{
    const Streaming *streaming = data;
    FILE *stream = g_fopen(path, "wbe");
    if (!stream)
        return rv_fail_errno(error);
    const gboolean done = streaming->write(stream, streaming->data, error) &&
                          ((!ferror(stream) && fflush(stream) == 0) || rv_fail_errno(error));
    return fclose(stream) == 0 ? done : done && rv_fail_errno(error);
}

gboolean rv_write_file(const char *path, gboolean overwrite, RvWriteFunc write, const void *data,
                       GError **error)
{
    return rv_write_named_file(path, NULL, overwrite, write_stream, &(Streaming){write, data}, error);
}

static gboolean write_vector(FILE *stream, const void *data, GError **error)
{
    const GOutputVector *vector = data;
    return fwrite(vector->buffer, 1, vector->size, stream) == vector->size || rv_fail_errno(error);
}

gboolean rv_write_bytes(const char *path, gboolean overwrite, const void *bytes, gsize size, GError **error)
{
    return rv_write_file(path, overwrite, write_vector, &(GOutputVector){bytes, size}, error);
}
