#include "rv-preferences.h"

#include "config.h"
#include "rv-program.h"

static gpointer load(gpointer unused G_GNUC_UNUSED)
{
    g_autofree char *folder = rv_program_find("share/glib-2.0/schemas", "data");
    g_autoptr(GSettingsSchemaSource) own =
        g_settings_schema_source_new_from_directory(folder, NULL, TRUE, NULL);
    GSettingsSchemaSource *source = own ? own : g_settings_schema_source_get_default();
    g_autoptr(GSettingsSchema) schema =
        source ? g_settings_schema_source_lookup(source, APPLICATION_ID, TRUE) : NULL;
    return schema ? g_settings_new_full(schema, NULL, NULL) : NULL;
}

GSettings *rv_preferences(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, load, NULL);
}

char *rv_recall(const char *key)
{
    return rv_preferences() ? g_settings_get_string(rv_preferences(), key) : g_strdup("");
}

void rv_remember(const char *key, const char *text)
{
    if (rv_preferences())
        g_settings_set_string(rv_preferences(), key, text);
}

char *rv_recall_audience(gboolean *is_swapped)
{
    *is_swapped = rv_preferences() && g_settings_get_boolean(rv_preferences(), "export-swapped");
    return rv_recall("export-audience");
}

void rv_remember_audience(const char *id, gboolean is_swapped)
{
    rv_remember("export-audience", id);
    if (rv_preferences())
        g_settings_set_boolean(rv_preferences(), "export-swapped", is_swapped);
}
