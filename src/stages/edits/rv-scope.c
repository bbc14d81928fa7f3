#include "rv-scope.h"

#include "rv-text-file.h"

#include <math.h>

GStrv rv_split_at(const char *text, const char *separators)
{
    GStrv parts = g_strsplit_set(text, separators, -1), kept = parts;
    for (char **part = parts; *part; part++) {
        if (*g_strstrip(*part))
            *kept++ = *part;
        else
            g_free(*part);
    }
    *kept = NULL;
    return parts;
}

const char *rv_option_value(const char *word, const char *option)
{
    return g_str_has_prefix(word, option) && word[strlen(option)] == '=' ? word + strlen(option) + 1 : NULL;
}

gboolean rv_read_whole_number(const char **text, const char *endings, int low, int *number)
{
    float value;
    if (!rv_read_number(text, endings, (float)low, 1 << 24, &value) || value != floorf(value))
        return FALSE;
    *number = (int)value;
    return TRUE;
}

void rv_append_text_option(GString *text, const char *option, const char *value)
{
    g_string_append_printf(text, " %s=", option);
    g_string_append_uri_escaped(text, value, "/", TRUE);
}

gboolean rv_scope_read(RvScope *scope, const char *word)
{
    const char *name = rv_option_value(word, "name"), *frames = rv_option_value(word, "frames");
    if (name) {
        g_free(scope->name);
        scope->name = g_uri_unescape_string(name, NULL);
        return scope->name && g_utf8_validate(scope->name, -1, NULL);
    }
    if (frames)
        return strchr(frames, '-') && rv_read_whole_number(&frames, "-", 0, &scope->first) &&
               (!*frames || rv_read_whole_number(&frames, "", scope->first, &scope->last));
    scope->is_hidden |= g_str_equal(word, "hidden");
    return g_str_equal(word, "hidden");
}

void rv_scope_append(GString *text, const RvScope *scope)
{
    if (scope->name)
        rv_append_text_option(text, "name", scope->name);
    if (scope->first > 0 || scope->last < G_MAXINT)
        g_string_append_printf(text, " frames=%d-", scope->first);
    if (scope->last < G_MAXINT)
        g_string_append_printf(text, "%d", scope->last);
    if (scope->is_hidden)
        g_string_append(text, " hidden");
}
