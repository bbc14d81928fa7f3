#include "rv-vips.h"

#include "rv-parallel.h"

static void ignore_message(const char *domain G_GNUC_UNUSED, GLogLevelFlags level G_GNUC_UNUSED,
                           const char *message G_GNUC_UNUSED, gpointer data G_GNUC_UNUSED)
{
}

static gpointer start(gpointer unused)
{
    g_log_set_handler("VIPS", G_LOG_LEVEL_WARNING, ignore_message, NULL);
    if (VIPS_INIT("relievo") != 0)
        g_error("%s", vips_error_buffer());
    /* The engine has a cache of its own, and this one would keep whole photos alive. */
    vips_cache_set_max(0);
    vips_concurrency_set(rv_parallel_threads());
    return unused;
}

void rv_vips_start(void)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, start, NULL);
}

char *rv_vips_take_complaint(void)
{
    g_autofree char *lines = vips_error_buffer_copy();
    return g_utf8_make_valid(lines, (gssize)strcspn(lines, "\n"));
}

gboolean rv_vips_apply(VipsImage **image, const char *name, ...)
{
    VipsImage *result = NULL;
    va_list options;
    va_start(options, name);
    const int status = vips_call_split(name, options, *image, &result);
    va_end(options);
    if (status != 0)
        return FALSE;
    g_object_unref(*image);
    *image = result;
    return TRUE;
}
