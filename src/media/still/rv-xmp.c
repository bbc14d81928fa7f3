#include "rv-xmp.h"

#include <exempi/xmp.h>
#include <exempi/xmpconsts.h>
#include <math.h>

GHashTable *rv_xmp_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static void add_leaves(GHashTable *table, XmpPtr xmp)
{
    g_autoptr(GRegex) prefixes = g_regex_new("[^/:]+:", G_REGEX_RAW, 0, NULL);
    XmpIteratorPtr iterator = xmp_iterator_new(xmp, NULL, NULL, XMP_ITER_JUSTLEAFNODES);
    XmpStringPtr schema = xmp_string_new(), path = xmp_string_new(), value = xmp_string_new();
    while (xmp_iterator_next(iterator, schema, path, value, NULL)) {
        g_autofree char *bare = g_regex_replace_literal(prefixes, xmp_string_cstr(path), -1, 0, "", 0, NULL);
        /* These have names as common as "Data". */
        const gboolean is_gdepth =
            g_str_has_prefix(xmp_string_cstr(schema), "http://ns.google.com/photos/1.0/depthmap");
        g_hash_table_insert(table, g_strconcat(is_gdepth ? "DepthMap/" : "", bare, NULL),
                            g_strdup(xmp_string_cstr(value)));
    }
    xmp_string_free(schema);
    xmp_string_free(path);
    xmp_string_free(value);
    xmp_iterator_free(iterator);
}

gboolean rv_xmp_add(GHashTable *xmp, GBytes *packet)
{
    static GMutex lock;
    static gboolean has_started;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    has_started = has_started || xmp_init();
    XmpPtr parsed = xmp_new(g_bytes_get_data(packet, NULL), g_bytes_get_size(packet));
    if (!parsed)
        return FALSE;
    add_leaves(xmp, parsed);
    xmp_free(parsed);
    return TRUE;
}

const char *rv_xmp_find(GHashTable *xmp, const char *expression)
{
    g_autoptr(GRegex) regex = g_regex_new(expression, G_REGEX_RAW, 0, NULL);
    GHashTableIter iterator;
    gpointer path, first = NULL;
    for (g_hash_table_iter_init(&iterator, xmp); g_hash_table_iter_next(&iterator, &path, NULL);)
        if ((!first || g_strcmp0(path, first) < 0) && g_regex_match(regex, path, 0, NULL))
            first = path;
    return first ? g_hash_table_lookup(xmp, first) : NULL;
}

double rv_xmp_number(GHashTable *xmp, const char *expression)
{
    const char *text = rv_xmp_find(xmp, expression);
    return text ? g_ascii_strtod(text, NULL) : NAN;
}
