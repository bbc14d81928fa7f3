#include "rv-output-names.h"

#include "rv-output-file.h"

/* Some file systems take names that differ only in case for the same. */
static char *folded(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    return g_utf8_casefold(valid, -1);
}

GStrv rv_choose_output_names(const char *const *inputs)
{
    g_autoptr(GHashTable) stems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GStrv names = g_new0(char *, g_strv_length((char **)inputs) + 1);
    for (int i = 0; inputs[i]; i++) {
        names[i] = rv_source_stem(inputs[i]);
        char *key = folded(names[i]);
        g_hash_table_replace(stems, key, GINT_TO_POINTER(g_hash_table_contains(stems, key)));
    }
    for (int i = 0; inputs[i]; i++) {
        g_autofree char *key = folded(names[i]);
        g_autofree char *base =
            g_hash_table_lookup(stems, key) ? g_path_get_basename(inputs[i]) : g_strdup(names[i]);
        int number = 1;
        do {
            g_free(names[i]);
            names[i] = number == 1 ? g_strdup(base) : g_strdup_printf("%s-%d", base, number);
            number++;
        } while (!g_hash_table_add(taken, folded(names[i])));
    }
    return names;
}

char *rv_output_suffix(const RvFormat *format, const RvSettings *settings, const RvSource *source)
{
    /* Players lay a file on a sphere if its name says so. */
    if (rv_source_has(source, RV_TRAIT_SPHERE) && format->kind == RV_FORMAT_PAIR)
        return g_strconcat("_360", format->suffix, NULL);
    if (format->kind != RV_FORMAT_QUILT)
        return g_strdup(format->suffix);
    char aspect[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(aspect, sizeof aspect, "%.4g", (double)source->extent.width / source->extent.height);
    const int columns = (int)rv_settings_number(settings, rv_parameters()->stereo.quilt_columns);
    const int rows = (int)rv_settings_number(settings, rv_parameters()->stereo.quilt_rows);
    return g_strdup_printf("%s%dx%da%s", format->suffix, columns, rows, aspect);
}

/* To @room bytes. A hash stands for what is cut, so that long names still differ. */
static char *shorten(const char *name, gsize room)
{
    enum { HASH_LENGTH = 9 };
    if (strlen(name) <= room)
        return g_strdup(name);
    const char *end = g_utf8_find_prev_char(name, name + room - HASH_LENGTH + 1);
    return g_strdup_printf("%.*s~%08x", end ? (int)(end - name) : 0, name, g_str_hash(name));
}

char *rv_output_path(const RvDestination *destination, const char *name, const RvSettings *settings,
                     const RvSource *source)
{
    const RvFormat *format = destination->format;
    const gboolean is_needed =
        format->kind == RV_FORMAT_QUILT || (source->is_video && rv_format_is_picture(format));
    g_autofree char *suffix =
        destination->is_terse && !is_needed ? g_strdup("") : rv_output_suffix(format, settings, source);
    g_autofree char *stem =
        shorten(name, NAME_MAX - strlen(suffix) - 1 - MIN(strlen(destination->ending), 8));
    g_autofree char *file = g_strconcat(stem, suffix, ".", destination->ending, NULL);
    return g_build_filename(destination->folder, file, NULL);
}
