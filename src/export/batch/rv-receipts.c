#include "rv-receipts.h"

#include "rv-numbering.h"

#include <glib/gstdio.h>

static RvKey stamp_of_file(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    GStatBuf status;
    RvKey key = 0;
    if (g_stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return key;
    rv_key_add_text(&key, absolute);
    rv_key_add_number(&key, status.st_size);
    rv_key_add(&key, &status.st_mtim, sizeof status.st_mtim);
    return key;
}

void rv_key_add_stamp(RvKey *key, const char *path)
{
    g_autoptr(RvPattern) pattern = g_file_test(path, G_FILE_TEST_EXISTS) ? NULL : rv_pattern_parse(path);
    const char *folder = pattern ? pattern->folder : path;
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    /* A sum does not depend on the order of the files. */
    RvKey sum = stamp_of_file(path);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *file = g_build_filename(folder, name, NULL);
        if (!pattern || rv_pattern_number_in(pattern, name) >= 0)
            sum += stamp_of_file(file);
    }
    rv_key_add_number(key, sum);
}

/* A recipe's holds its result's path, and that of a result's stamp holds the recipe. */
static char *path_of_slip(RvKey key)
{
    return g_strdup_printf("%s/relievo/converted/%016" G_GINT64_MODIFIER "x", g_get_user_cache_dir(), key);
}

static void write_slip(RvKey key, const char *text)
{
    g_autofree char *path = path_of_slip(key);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    g_file_set_contents(path, text, -1, NULL);
}

static char *read_slip(RvKey key)
{
    g_autofree char *path = path_of_slip(key);
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

void rv_receipt_write(RvKey recipe, const char *result)
{
    g_autofree char *absolute = g_canonicalize_filename(result, NULL);
    g_autofree char *number = g_strdup_printf("%" G_GUINT64_FORMAT, recipe);
    const RvKey stamp = stamp_of_file(result);
    if (!stamp)
        return;
    write_slip(recipe, absolute);
    write_slip(stamp, number);
}

char *rv_receipt_find(RvKey recipe)
{
    g_autofree char *result = read_slip(recipe);
    g_autofree char *number = result ? read_slip(stamp_of_file(result)) : NULL;
    return number && g_ascii_strtoull(number, NULL, 10) == recipe ? g_steal_pointer(&result) : NULL;
}

gboolean rv_is_batch_result(const char *path)
{
    g_autofree char *number = read_slip(stamp_of_file(path));
    return number != NULL;
}
