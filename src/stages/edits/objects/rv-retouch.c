#include "rv-retouch.h"

#include "rv-filters.h"
#include "rv-matte.h"
#include "rv-morphology.h"
#include "rv-silhouette.h"
#include "rv-stroke-mask.h"

/* In pixels: a matte that is feathered by more than this deviation is kept smaller. */
static const float widest_blur = 4;

static gboolean paints(const RvMark *mark, const RvInstance *instance)
{
    return rv_tool_paints_matte(mark->tool) && mark->confinement.object == instance->id;
}

static gboolean is_painted(const GArray *marks, const RvInstance *instance)
{
    for (guint i = 0; marks && i < marks->len; i++)
        if (paints(&g_array_index(marks, RvMark, i), instance))
            return TRUE;
    return FALSE;
}

static void paint_mark(RvMark mark, const RvImage *unpainted, RvImage *alpha)
{
    rv_mark_trace(&mark, (RvRaster){alpha->width, alpha->height, RV_WHOLE, 1});
    g_autoptr(RvImage) mask = mark.mask;
    const float level = mark.tool == RV_TOOL_INCLUDE ? 1 : 0;
    for (int y = 0; y < mark.box.height; y++) {
        float *row = rv_image_row(alpha, 0, mark.box.y + y) + mark.box.x;
        const float *before = rv_image_row(unpainted, 0, mark.box.y + y) + mark.box.x;
        for (int x = 0; x < mark.box.width; x++)
            row[x] = rv_mix(row[x], mark.tool == RV_TOOL_ERASE ? before[x] : level,
                            mark.amount * rv_image_row(mask, 0, y)[x]);
    }
}

static void paint(const GArray *marks, const RvInstance *instance, RvImage *alpha)
{
    g_autoptr(RvImage) unpainted = rv_image_copy(alpha);
    for (guint i = 0; i < marks->len; i++) {
        const RvMark *mark = &g_array_index(marks, RvMark, i);
        if (paints(mark, instance) || mark->tool == RV_TOOL_ERASE)
            paint_mark(*mark, unpainted, alpha);
    }
}

static RvImage *feather(const RvImage *alpha, float sigma)
{
    const float scale = rv_min(widest_blur / sigma, 1);
    g_autoptr(RvImage) small = rv_image_resize(alpha, (int)ceilf(scale * (float)alpha->width),
                                               (int)ceilf(scale * (float)alpha->height), RV_FILTER_LINEAR);
    return rv_gaussian(small, scale * sigma);
}

void rv_retouch_matte(RvInstance *instance, const RvShape *shape, const GArray *marks,
                      const RvPicture *picture, const RvPicture *small)
{
    const gboolean has_strokes = is_painted(marks, instance);
    if (!has_strokes && shape->grow == 0 && shape->feather == 0)
        return;
    instance->found = rv_image_new(small->width, small->height, 1);
    rv_matte_add(&instance->matte, small, instance->found);
    g_autoptr(RvImage) alpha = rv_image_new(picture->width, picture->height, 1);
    rv_matte_add(&instance->matte, picture, alpha);
    if (has_strokes)
        paint(marks, instance, alpha);
    const float growth = rv_image_length(alpha, shape->grow), sigma = rv_image_length(alpha, shape->feather);
    const RvRect box = rv_silhouette_bounds(alpha, 0, (int)(rv_max(growth, 0) + 3 * sigma) + 2);
    g_clear_pointer(&instance->matte.image, rv_image_unref);
    if (box.width == 0)
        return;
    g_autoptr(RvImage) part = rv_image_cut(alpha, box);
    instance->matte = (RvPatch){rv_dilate(part, growth), rv_rect_region(box, alpha->width, alpha->height)};
    if (sigma > 0)
        rv_image_replace(&instance->matte.image, feather(instance->matte.image, sigma));
}
