#include "rv-vips.h"

#include "rv-parallel.h"
#include "rv-photo.h"

/* libvips has others, but they read documents, or start ImageMagick, which can open other files. */
static const char *const loaders[] = {"jpegload_source", "pngload_source",  "tiffload_source",
                                      "webpload_source", "heifload_source", "gifload_source",
                                      "jxlload_source",  "jp2kload_source", "ppmload_source"};

static void ignore_message(const char *domain G_GNUC_UNUSED, GLogLevelFlags level G_GNUC_UNUSED,
                           const char *message G_GNUC_UNUSED, gpointer data G_GNUC_UNUSED)
{
}

void rv_vips_init(void)
{
    g_log_set_handler("VIPS", G_LOG_LEVEL_WARNING, ignore_message, NULL);
    if (VIPS_INIT("relievo") != 0)
        g_error("%s", vips_error_buffer());
    /* The engine has a cache of its own, and this one would keep whole photos alive. */
    vips_cache_set_max(0);
}

void rv_vips_limit_threads(void)
{
    vips_concurrency_set(rv_parallel_threads());
}

char *rv_vips_take_complaint(void)
{
    g_autofree char *lines = vips_error_buffer_copy();
    return g_utf8_make_valid(lines, (gssize)strcspn(lines, "\n"));
}

gboolean rv_vips_fail_damaged(GError **error)
{
    g_autofree char *complaint = rv_vips_take_complaint();
    return rv_fail_damaged_picture(error, complaint);
}

const char *rv_vips_find_loader(GBytes *file)
{
    rv_vips_limit_threads();
    g_autoptr(RvVipsSource) source =
        vips_source_new_from_memory(g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    for (gsize i = 0; i < G_N_ELEMENTS(loaders); i++)
        if (vips_type_find("VipsForeignLoad", loaders[i]) && vips_foreign_is_a_source(loaders[i], source))
            return loaders[i];
    /* libvips knows a TIFF by its directory, which a truncated one has lost. */
    const void *start = g_bytes_get_region(file, 1, 0, 4);
    return start && (!memcmp(start, "II*\0", 4) || !memcmp(start, "MM\0*", 4)) ? "tiffload_source" : NULL;
}

VipsImage *rv_vips_open(const char *loader, GBytes *file, VipsAccess access, VipsFailOn strictness)
{
    vips_error_clear();
    g_autoptr(RvVipsSource) source =
        vips_source_new_from_memory(g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    VipsImage *image = NULL;
    vips_call(loader, source, &image, "access", access, "memory", access == VIPS_ACCESS_RANDOM, "fail_on",
              strictness, NULL);
    return image;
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
