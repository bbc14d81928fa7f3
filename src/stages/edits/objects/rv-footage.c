#include "rv-footage.h"

#include "rv-flows.h"

static RvImage *luminance_of(const RvPicture *picture)
{
    int width = picture->width, height = picture->height;
    rv_fit_area(&width, &height, RV_CARRY_PIXELS);
    return rv_picture_to_luma(picture, RV_WHOLE, width, height);
}

/* Always forwards, as decoders run. */
static RvResult *read_frames(RvSource *source, const void *arguments, GError **error)
{
    const int from = ((const int *)arguments)[0], to = ((const int *)arguments)[1];
    g_autoptr(RvResult) frames = rv_result_new(abs(to - from) + 1);
    for (int frame = MIN(from, to); frame <= MAX(from, to); frame++) {
        const int step = abs(frame - from);
        if (!(frames->pictures[step] = rv_source_small_frame(source, frame, RV_FOOTAGE_PIXELS, error)))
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
            rv_image_unref(footage->flows[step][side]);
}

const RvPicture *rv_footage_picture(const RvFootage *footage, int step)
{
    return footage->frames->pictures[step];
}

const RvImage *rv_footage_flow(RvFootage *footage, int step, int direction, GError **error)
{
    RvImage **track = &footage->flows[step][direction > 0];
    if (*track)
        return *track;
    const RvCheckpoint *leg = footage->leg;
    g_autoptr(RvImage) flow =
        rv_fetch_whole_flow(footage->run, footage->flow_inputs, leg->from + step * leg->direction,
                            direction * leg->direction, error);
    if (flow)
        *track =
            rv_flow_add_trust(flow, footage->frames->images[step], footage->frames->images[step + direction]);
    return *track;
}
