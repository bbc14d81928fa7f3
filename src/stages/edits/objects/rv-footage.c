#include "rv-footage.h"

#include "rv-filters.h"
#include "rv-plan.h"
#include "rv-shots.h"
#include "rv-track.h"

static RvImage *luminance_of(const RvPicture *picture)
{
    int width = picture->width, height = picture->height;
    rv_fit_area(&width, &height, RV_CARRY_PIXELS);
    g_autoptr(RvImage) colour = rv_picture_to_image(picture, RV_WHOLE, width, height, RV_FILTER_LINEAR);
    return rv_luminance(colour);
}

/* Always forwards, as decoders run. */
static RvResult *read_frames(RvSource *source, const void *arguments, GError **error)
{
    const int from = ((const int *)arguments)[0], to = ((const int *)arguments)[1];
    g_autoptr(RvResult) frames = rv_result_new(abs(to - from) + 1);
    for (int frame = MIN(from, to); frame <= MAX(from, to); frame++) {
        const int step = abs(frame - from);
        if (!(frames->pictures[step] = rv_source_medium_frame(source, frame, error)))
            return NULL;
        frames->images[step] = luminance_of(frames->pictures[step]);
    }
    return g_steal_pointer(&frames);
}

gboolean rv_footage_read(RvFootage *footage, GError **error)
{
    static const RvSharedWork reading = {
        .id = "footage", .arguments_size = 2 * sizeof(int), .make = read_frames};
    footage->frames =
        rv_run_share(footage->run, &reading, (const int[]){footage->leg->from, footage->leg->to}, error);
    return footage->frames != NULL;
}

void rv_footage_clear(RvFootage *footage)
{
    rv_result_unref(footage->frames);
    for (int step = 0; step <= RV_LEG_FRAMES; step++)
        for (int side = 0; side < 2; side++)
            rv_result_unref(footage->flows[step][side]);
}

const RvPicture *rv_footage_picture(const RvFootage *footage, int step)
{
    return footage->frames->pictures[step];
}

static RvResult *find_flow(const RvFootage *footage, int from, int to, GError **error)
{
    RvKey key = rv_key_for_work("footage flow", footage->run->source);
    rv_key_add_number(&key, footage->leg->from + from * footage->leg->direction);
    rv_key_add_number(&key, footage->leg->from + to * footage->leg->direction);
    RvResult *flow = rv_run_recall(footage->run, key);
    if (flow)
        return flow;
    flow = rv_result_new(1);
    flow->images[0] = rv_track(footage->frames->images[from], footage->frames->images[to], INFINITY);
    return rv_run_remember(footage->run, key, flow, RV_KEEP_BRIEFLY, error);
}

const RvImage *rv_footage_flow(RvFootage *footage, int step, int direction, GError **error)
{
    RvResult **flow = &footage->flows[step][direction > 0];
    if (!*flow)
        *flow = find_flow(footage, step, step + direction, error);
    return *flow ? (*flow)->images[0] : NULL;
}
