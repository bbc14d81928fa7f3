#include "rv-text-file.h"

#include "rv-output-file.h"

#include <math.h>

gboolean rv_read_number(const char **text, const char *endings, float low, float high, float *number)
{
    char *end;
    const double value = g_ascii_strtod(*text, &end);
    if (end == *text || !strchr(endings, *end) || !(value >= low && value <= high))
        return FALSE;
    *number = (float)value;
    *text = end + (*end != '\0');
    return TRUE;
}

void rv_append_number(GString *text, const char *before, float number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(text, before);
    g_string_append(text, g_ascii_formatd(digits, sizeof digits, "%g", round(number * 1e4) / 1e4));
}

static char *decode(const char *bytes, gsize size, GError **error)
{
    const gboolean wide = size >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2));
    gsize length = 0;
    g_autofree char *text =
        g_convert(bytes, (gssize)size, "UTF-8", wide ? "UTF-16" : "UTF-8", NULL, &length, NULL);
    if (!text || strlen(text) != length) {
        rv_fail(error, RV_ERROR_FAILED, _("This is not text in UTF-8 or UTF-16"));
        return NULL;
    }
    return g_strdelimit(g_strdup(g_str_has_prefix(text, "\xef\xbb\xbf") ? text + 3 : text), "\r", '\n');
}

/* GKeyFile lists a repeated key twice. */
static gboolean check_keys(GKeyFile *file, const char *group, GError **error)
{
    g_auto(GStrv) keys = g_key_file_get_keys(file, group, NULL, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **key = keys; *key; key++)
        if (!g_hash_table_add(seen, *key))
            return rv_fail(error, RV_ERROR_FAILED, _("“%s” is given twice under [%s]"), *key, group);
    return TRUE;
}

GKeyFile *rv_key_file_read(const char *path, goffset largest, GError **error)
{
    g_autoptr(GBytes) contents = rv_map_small_file(path, largest, error);
    return contents ? rv_key_file_parse(contents, error) : NULL;
}

char *rv_key_file_value(GKeyFile *file, const char *group, const char *key)
{
    char *value = g_key_file_get_value(file, group, key, NULL);
    return value ? g_strstrip(value) : NULL;
}

GKeyFile *rv_key_file_parse(GBytes *bytes, GError **error)
{
    g_autofree char *text = decode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
    g_autoptr(GKeyFile) file = g_key_file_new();
    if (!text || !g_key_file_load_from_data(file, text, strlen(text), G_KEY_FILE_KEEP_TRANSLATIONS, error))
        return NULL;
    g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
    for (char **group = groups; *group; group++)
        if (!check_keys(file, *group, error))
            return NULL;
    return g_steal_pointer(&file);
}
