#include "rv-video-samples.h"

enum { SAMPLED_FRAMES = 5 };

int rv_count_video_samples(const RvSource *source)
{
    return MIN(source->extent.frames, SAMPLED_FRAMES);
}

static RvResult *read_frame(RvSource *source, const void *frame, GError **error)
{
    g_autoptr(RvResult) result = rv_result_new(1);
    g_autoptr(RvPicture) whole = rv_source_stored_frame(source, *(const int *)frame, error);
    if (!whole)
        return NULL;
    result->pictures[0] =
        whole->own ? rv_picture_cut(whole, 0, 0, whole->width, whole->height) : rv_picture_ref(whole);
    return g_steal_pointer(&result);
}

RvPicture *rv_video_sample(const RvRun *run, int index)
{
    static const RvSharedWork sampling = {
        .id = "video sample", .arguments_size = sizeof(int), .make = read_frame};
    const int ideal = (int)((gint64)run->source->extent.frames * (2 * index + 1) /
                            (2 * rv_count_video_samples(run->source)));
    const int frame = rv_source_quick_frame(run->source, ideal);
    if (!run->source->is_video)
        return rv_source_stored_frame(run->source, frame, NULL);
    g_autoptr(RvResult) result = rv_run_share(run, &sampling, &frame, NULL);
    return result ? rv_picture_ref(result->pictures[0]) : NULL;
}
