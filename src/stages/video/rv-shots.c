#include "rv-shots.h"

gboolean rv_find_key_frame(const RvRun *run, int shots, int frame, int direction, int *key, GError **error)
{
    *key = RV_NO_FRAME;
    if (frame + direction < 0 || frame + direction >= run->source->extent.frames)
        return TRUE;
    g_autoptr(RvResult) result = rv_run_fetch(run, shots, MIN(frame, frame + direction), error);
    if (!result)
        return FALSE;
    /* Both ends of a shot are key frames, so only the first step can cross a cut. */
    if (rv_stretch_has(rv_stretch_of(result), MAX(frame, frame + direction), RV_FRAME_STARTS_SHOT))
        return TRUE;
    for (*key = frame + direction; !rv_stretch_has(rv_stretch_of(result), *key, RV_FRAME_KEY);)
        *key += direction;
    return TRUE;
}
