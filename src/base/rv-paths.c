#include "rv-paths.h"

#include <stdlib.h>
#include <string.h>

#define ESCAPED "escaped:"

enum { MOST_LINKS = 40 };

/* With links followed as far as the folders exist, since ".." goes up from where a link leads. */
static char *resolve(const char *path)
{
    char *real = realpath(path, NULL);
    if (real)
        return real;
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *parent = g_path_get_dirname(absolute);
    g_autofree char *name = g_path_get_basename(absolute);
    g_autofree char *real_parent = resolve(parent);
    return g_build_filename(real_parent, name, NULL);
}

char *rv_follow_links(const char *path)
{
    char *target = g_strdup(path);
    for (int step = 0; step < MOST_LINKS; step++) {
        g_autofree char *next = g_file_read_link(target, NULL);
        if (!next)
            break;
        g_autofree char *folder = g_path_get_dirname(target);
        g_free(target);
        target = g_path_is_absolute(next) ? g_strdup(next) : g_build_filename(folder, next, NULL);
    }
    return target;
}

char *rv_real_folder_of(const char *path)
{
    g_autofree char *target = rv_follow_links(path);
    g_autofree char *folder = g_path_get_dirname(target);
    return resolve(folder);
}

static char *relative_to(const char *path, const char *folder)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *parent = g_path_get_dirname(absolute);
    g_autofree char *name = g_path_get_basename(absolute);
    g_autofree char *real_parent = resolve(parent);
    g_autofree char *target = g_build_filename(real_parent, name, NULL);
    g_autofree char *start = resolve(folder);
    g_auto(GStrv) to = g_strsplit(target + 1, "/", -1);
    g_auto(GStrv) from = g_strsplit(start + 1, "/", -1);
    int shared = 0;
    while (from[shared] && to[shared] && g_str_equal(from[shared], to[shared]))
        shared++;
    if (shared == 0 && from[0])
        return g_steal_pointer(&target);
    GString *way = g_string_new(NULL);
    for (int i = shared; from[i]; i++)
        g_string_append(way, "../");
    g_autofree char *rest = g_strjoinv("/", to + shared);
    g_string_append(way, *rest ? rest : ".");
    return g_string_free(way, FALSE);
}

char *rv_path_to_portable(const char *path, const char *folder)
{
    g_autofree char *way = relative_to(path, folder);
    if (g_utf8_validate(way, -1, NULL) && !strpbrk(way, "\r\n") && !g_ascii_isspace(way[0]) &&
        !g_ascii_isspace(way[strlen(way) - 1]) && !g_str_has_prefix(way, ESCAPED))
        return g_steal_pointer(&way);
    g_autofree char *escaped = g_uri_escape_string(way, "/", FALSE);
    return g_strconcat(ESCAPED, escaped, NULL);
}

char *rv_path_from_portable(const char *text, const char *folder)
{
    g_autofree char *unescaped =
        g_str_has_prefix(text, ESCAPED) ? g_uri_unescape_string(text + strlen(ESCAPED), NULL) : NULL;
    return g_canonicalize_filename(unescaped ? unescaped : text, folder);
}
