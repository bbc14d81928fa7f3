#include "rv-packed-mask.h"

#include "rv-flows.h"
#include "rv-silhouette.h"

static const double photo_pixels = 1.5e5;
static const float steps_per_logit = G_MAXINT8 / RV_SURE_LOGIT;

RvImage *rv_mask_new(const RvSource *source)
{
    RvExtent size = source->extent;
    rv_fit_area(&size.width, &size.height, source->is_video ? RV_CARRY_PIXELS : photo_pixels);
    return rv_image_new_filled(size.width, size.height, -RV_SURE_LOGIT);
}

RvPackedMask rv_mask_pack(const RvImage *logits)
{
    /* Farther out, the logits no longer bear on the outline. */
    const RvRect box = rv_silhouette_bounds(logits, 0, (int)rv_image_length(logits, 4) + 1);
    GArray *bytes = g_array_set_size(g_array_new(FALSE, FALSE, 1), box.width * box.height);
    for (int y = 0; y < box.height; y++) {
        const float *row = rv_image_row(logits, 0, box.y + y) + box.x;
        for (int x = 0; x < box.width; x++)
            g_array_index(bytes, gint8, y * box.width + x) =
                (gint8)rv_round(steps_per_logit * rv_clamp(row[x], -RV_SURE_LOGIT, RV_SURE_LOGIT));
    }
    return (RvPackedMask){box, bytes};
}

RvImage *rv_mask_unpack(const RvPackedMask *packed, const RvSource *source)
{
    RvImage *logits = rv_mask_new(source);
    const RvRect box = packed->box;
    for (int y = 0; y < box.height; y++) {
        float *row = rv_image_row(logits, 0, box.y + y) + box.x;
        for (int x = 0; x < box.width; x++)
            row[x] = (float)g_array_index(packed->bytes, gint8, y * box.width + x) / steps_per_logit;
    }
    return logits;
}

void rv_packed_mask_archive(RvArchive *archive, RvPackedMask *packed)
{
    rv_archive_plain(archive, &packed->box);
    rv_archive_array(archive, &packed->bytes, 1);
}

void rv_packed_mask_clear(RvPackedMask *packed)
{
    g_clear_pointer(&packed->bytes, g_array_unref);
}
