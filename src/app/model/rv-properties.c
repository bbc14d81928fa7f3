#include "rv-properties.h"

void rv_notify_changes(GObject *object, GParamSpec *const *specs, GValue *announced, int end)
{
    for (int id = 1; id < end; id++) {
        GValue now = G_VALUE_INIT;
        g_object_get_property(object, specs[id]->name, &now);
        if (G_IS_VALUE(&announced[id]) && g_param_values_cmp(specs[id], &now, &announced[id]) == 0)
            continue;
        announced[id] = now;
        g_object_notify_by_pspec(object, specs[id]);
    }
}

GParamSpec *rv_flag_spec(const char *name)
{
    return g_param_spec_boolean(name, NULL, NULL, FALSE, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
}

GParamSpec *rv_number_spec(const char *name)
{
    return g_param_spec_uint(name, NULL, NULL, 0, G_MAXUINT, 0, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
}
