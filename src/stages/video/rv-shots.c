#include "rv-shots.h"

#include "rv-filters.h"

gboolean rv_find_key_frame(const RvRun *run, int shots, int frame, int direction, int *key, GError **error)
{
    *key = RV_NO_FRAME;
    if (frame + direction < 0 || frame + direction >= run->source->extent.frames)
        return TRUE;
    g_autoptr(RvResult) result = rv_run_fetch(run, shots, MIN(frame, frame + direction), error);
    if (!result)
        return FALSE;
    /* Both ends of a shot are key frames, so only the first step can cross a cut. */
    if (rv_stretch_has(result->details, MAX(frame, frame + direction), RV_FRAME_STARTS_SHOT))
        return TRUE;
    for (*key = frame + direction; !rv_stretch_has(result->details, *key, RV_FRAME_KEY);)
        *key += direction;
    return TRUE;
}

RvImage *rv_glimpse_luminance(RvSource *source, int frame, RvRegion region, GError **error)
{
    g_autoptr(RvPicture) glimpse = rv_source_glimpse(source, frame, error);
    if (!glimpse)
        return NULL;
    const RvRect size = rv_region_pixels(region, glimpse->width, glimpse->height);
    g_autoptr(RvImage) colour =
        rv_picture_to_image(glimpse, region, size.width, size.height, RV_FILTER_LINEAR);
    return rv_luminance(colour);
}
