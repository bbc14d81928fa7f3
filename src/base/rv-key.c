#include "rv-key.h"

#include "rv-error.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <xxhash.h>

void rv_key_add(RvKey *key, const void *bytes, gsize size)
{
    *key = XXH3_64bits_withSeed(bytes, size, *key);
}

void rv_key_add_number(RvKey *key, guint64 number)
{
    rv_key_add(key, &number, sizeof number);
}

void rv_key_add_text(RvKey *key, const char *text)
{
    rv_key_add(key, text, strlen(text) + 1);
}

gboolean rv_key_add_file(RvKey *key, const char *path, GError **error)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0)
        return rv_fail(error, RV_ERROR_FAILED, "%s", g_strerror(errno));
    const guint64 facts[] = {status.st_dev, status.st_ino, status.st_size, status.st_mtim.tv_sec,
                             status.st_mtim.tv_nsec};
    rv_key_add(key, facts, sizeof facts);
    return TRUE;
}

gboolean rv_key_add_revision(RvKey *key, const char *path, GError **error)
{
    GStatBuf status;
    if (g_stat(path, &status) == 0)
        rv_key_add(key, &status.st_ctim, sizeof status.st_ctim);
    return rv_key_add_file(key, path, error);
}

void rv_key_add_sample(RvKey *key, const char *path, gsize most)
{
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    const gsize size = file ? g_mapped_file_get_length(file) : 0;
    const gsize end = MIN(size, most);
    rv_key_add_number(key, size);
    if (size == 0)
        return;
    rv_key_add(key, g_mapped_file_get_contents(file), end);
    if (size > 2 * end)
        rv_key_add(key, g_mapped_file_get_contents(file) + (size - end) / 2, end);
    rv_key_add(key, g_mapped_file_get_contents(file) + size - end, end);
}
