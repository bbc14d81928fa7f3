#include "rv-exr-output.h"

#include "rv-exr-file.h"
#include "rv-exr-writer.h"
#include "rv-output-file.h"
#include "rv-parallel.h"
#include "rv-picture.h"

static void clear_plane(gpointer plane)
{
    g_free(((RvExrPlane *)plane)->name);
}

GArray *rv_exr_planes_new(void)
{
    GArray *planes = g_array_new(FALSE, FALSE, sizeof(RvExrPlane));
    g_array_set_clear_func(planes, clear_plane);
    return planes;
}

void rv_exr_planes_add_picture(GArray *planes, const RvPicture *picture, const char *prefix,
                               gboolean with_alpha)
{
    for (int c = 0; c < 3 + with_alpha; c++) {
        const RvExrPlane plane = {.name = g_strdup_printf("%s%c", prefix, "RGBA"[c]),
                                  .values = (const float *)picture->samples + c,
                                  .step = 4,
                                  .is_half = picture->format->bits == 16};
        g_array_append_val(planes, plane);
    }
}

static gboolean write_named(const char *path, const void *contents, GError **error)
{
    g_autofree char *cause = NULL;
    rv_exr_use_threads(rv_parallel_threads());
    return rv_exr_writer_write(path, contents, &cause) ||
           rv_fail(error, RV_ERROR_FAILED, _("The picture cannot be written (%s)"), cause);
}

gboolean rv_exr_write(const RvExrContents *contents, const char *path, gboolean overwrite, GError **error)
{
    return rv_write_named_file(path, NULL, overwrite, write_named, contents, error);
}
