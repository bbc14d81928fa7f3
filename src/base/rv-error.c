#include "rv-error.h"

GQuark rv_error_quark(void)
{
    return g_quark_from_static_string("rv-error-quark");
}

gboolean rv_fail(GError **error, RvError code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(RV_ERROR, (int)code, format, arguments));
    va_end(arguments);
    return FALSE;
}

gboolean rv_blame(GError **error, const char *path)
{
    g_autofree char *name = g_filename_display_name(path);
    g_autofree char *prefix = g_strconcat(name, ": ", NULL);
    if (error && *error && !g_str_has_prefix((*error)->message, prefix))
        g_prefix_error_literal(error, prefix);
    return FALSE;
}

gboolean rv_fail_on(GError **error, const char *path, const char *cause)
{
    rv_fail(error, RV_ERROR_FAILED, "%s", cause);
    return rv_blame(error, path);
}

void rv_progress_report(const RvProgress *progress, const char *activity, double fraction)
{
    if (progress && progress->report)
        progress->report(activity, fraction, progress->data);
}

gboolean rv_check_not_cancelled(GError **error)
{
    return !g_cancellable_set_error_if_cancelled(g_cancellable_get_current(), error);
}
