#include "rv-scene-view.h"

#include "rv-overlays.h"
#include "rv-spread.h"
#include "rv-stages.h"

/* Cues would give the writing a depth, and bend what lies around it. */
static void paint_out(RvImage *colour, RvRegion region, const RvImage *overlays)
{
    g_autoptr(RvImage) inside = rv_image_crop(overlays, region);
    g_autoptr(RvImage) cover = rv_image_resize_like(inside, colour);
    for (int c = 0; c < 3; c++) {
        RvImage plane = rv_image_view(colour, c);
        for (gsize i = 0; i < rv_image_area(colour); i++)
            plane.data[i] = cover->data[i] > 0.05f ? NAN : plane.data[i];
        rv_fill_unknown(&plane, 0.5f);
    }
}

RvImage *rv_scene_view(const RvRun *run, const RvResult *overlays, RvRegion region, int width, int height,
                       RvFilter filter, GError **error)
{
    g_autoptr(RvPicture) frame = rv_source_stored_frame(run->source, run->frame, error);
    if (!frame)
        return NULL;
    /* Whatever colour a file keeps under its transparent areas must not reach the cues. */
    g_autoptr(RvPicture) seen = rv_picture_over_grey(frame, RV_BACKDROP_LEVEL);
    RvImage *view = rv_picture_to_image(seen, region, width, height, filter);
    if (rv_overlays_of(overlays))
        paint_out(view, region, overlays->images[0]);
    return view;
}
