#include "rv-overscan.h"

#include "rv-exr-decoder.h"
#include "rv-formats.h"
#include "rv-output-file.h"

gboolean rv_export_keeps_overscan(const RvExport *export, const RvPlan *plan)
{
    const RvReader *reader = plan->source->reader;
    const RvFormat *format = rv_format_chosen(plan->settings);
    const gboolean is_one_eye = format->kind == RV_FORMAT_PAIR && format->layout.packing == RV_PACK_ALONE;
    return rv_inventory_has(reader->inventory, "overscan") && rv_has_ending(export->path, "exr") &&
           rv_layer_id_equal(export->layer, rv_layers()->stereo) && (export->as_views || is_one_eye) &&
           rv_export_samples(export, plan) == reader->format && reader->stretch == 1 && !reader->whole;
}

typedef struct {
    const RvStereoPair *pair;
    RvImage *whole; /* The source's RGBA. */
    int left, top;  /* Of the display window in that. */
} Overscan;

/* @colour is the plane's channel of RGBA, or -1. */
static RvImage *surround(const Overscan *overscan, const RvExrPlane *plane, int colour, RvEye eye)
{
    const RvImage *nearness = overscan->pair->nearness;
    const RvRig *rig = &overscan->pair->rig;
    RvImage *out = rv_image_new_like(overscan->whole, 1);
    for (int y = 0; y < out->height; y++) {
        const int row = rv_clamp_index(y - overscan->top, nearness->height);
        const float gain = rv_rig_share(rig, row, nearness->height) * rig->warps[eye].gain;
        for (int x = 0; x < out->width; x++) {
            const int column = rv_clamp_index(x - overscan->left, nearness->width);
            const gboolean is_inside = column == x - overscan->left && row == y - overscan->top;
            const float shift = gain * (rv_image_at(nearness, 0, column, row) - rig->warps[eye].convergence);
            rv_image_row(out, 0, y)[x] =
                is_inside || colour < 0
                    ? plane->values[((gsize)row * nearness->width + column) * plane->step]
                    : rv_image_sample(overscan->whole, colour, (float)x - shift, (float)y);
        }
    }
    return out;
}

gboolean rv_overscan_write(const RvExrContents *contents, const RvStereoPair *pair, RvEye eye,
                           const RvPlan *plan, const RvExport *export, GError **error)
{
    static const char colours[] = "RGBA";
    g_autofree char *path = rv_source_frame_file(plan->source, plan->frame);
    Overscan overscan = {pair};
    g_autoptr(RvImage) whole = rv_exr_read_with_overscan(path, &overscan.left, &overscan.top, error);
    overscan.whole = whole;
    if (!whole)
        return FALSE;
    g_autoptr(GPtrArray) images = g_ptr_array_new_with_free_func((GDestroyNotify)rv_image_unref);
    g_autoptr(GArray) planes = rv_exr_planes_new();
    for (guint i = 0; i < contents->planes->len; i++) {
        const RvExrPlane *plane = &g_array_index(contents->planes, RvExrPlane, i);
        const gboolean is_right = g_str_has_prefix(plane->name, "right.");
        const char *name = plane->name + (is_right ? strlen("right.") : 0);
        const char *colour = name[1] ? NULL : strchr(colours, name[0]);
        RvImage *image =
            surround(&overscan, plane, colour ? (int)(colour - colours) : -1, is_right ? RV_RIGHT : eye);
        g_ptr_array_add(images, image);
        g_array_append_vals(planes, &(RvExrPlane){g_strdup(plane->name), image->data, 1, plane->is_half}, 1);
    }
    RvExrContents wider = *contents;
    wider.planes = planes;
    wider.overscan =
        (RvExrMargins){overscan.left, overscan.top, whole->width - overscan.left - contents->width,
                       whole->height - overscan.top - contents->height};
    return rv_exr_write(&wider, export->path, export->overwrite, error);
}
