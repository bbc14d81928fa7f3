/* What a running stage may ask of the engine. */
#pragma once

#include "rv-plan.h"

/* For a full-size stage: the width of its pixels over their height, which is 1 unless a view is squeezed. */
static inline float rv_run_pixel_aspect(const RvRun *run)
{
    const RvExtent extent = run->source->extent;
    const float aspect =
        (float)extent.width * (float)run->height / ((float)extent.height * (float)run->width);
    if (aspect > 1.5f)
        return 2;
    if (aspect < 0.75f)
        return 0.5f;
    return 1;
}

/* Whether an optional input that is read at any frame can be had. */
gboolean rv_run_can_fetch(const RvRun *run, int input);

/* Such an input at @frame; a full-size one comes at the run's own size. Unless the result has details, it
 * may hold only the output that the input names. What is fetched becomes part of the run's key. */
RvResult *rv_run_fetch(const RvRun *run, int input, int frame, GError **error);
/* The same for the image alone. */
RvImage *rv_run_fetch_image(const RvRun *run, int input, int frame, GError **error);
/* The same at the size of @size. Frames differ in size where their bars do. */
RvImage *rv_run_fetch_like(const RvRun *run, int input, int frame, const RvImage *size, GError **error);

/* @run as it would be at another frame, for fetching and analysing there. */
static inline RvRun rv_run_at(const RvRun *run, int frame)
{
    RvRun there = *run;
    there.frame = frame;
    return there;
}

/* A key for all that decides what such an input holds at any frame, if that is only the source and the
 * settings. 0 if it cannot be had. */
RvKey rv_run_key_of_input(const RvRun *run, int input);

typedef enum {
    RV_KEEP_BRIEFLY,
    RV_KEEP_BRIEFLY_AND_ON_DISK, /* It is slow to make, and shows nothing of the picture's colours. */
    RV_KEEP_LONG,                /* It is wanted again after many frames have passed through the cache. */
    RV_KEEP_AS_CHECKPOINT,       /* It is small, and wanted all through a shot. */
    RV_KEEP_ON_DISK,             /* The same, and on disk too. */
} RvKeeping;

/* Work that many runs share, and that depends on nothing but the source and some arguments. */
typedef struct {
    const char *id;
    gsize arguments_size; /* They hold neither pointers nor padding. */
    RvKeeping keeping;
    RvResult *(*make)(RvSource *source, const void *arguments, GError **error);
} RvSharedWork;

/* From the cache, or made now. */
RvResult *rv_run_share(const RvRun *run, const RvSharedWork *work, const void *arguments, GError **error);

/* For work whose arguments hold pointers. The key starts from rv_key_for_work(), and the caller adds all else
 * that the result depends on. Recalling gives NULL if the cache does not hold it. */
RvResult *rv_run_recall(const RvRun *run, RvKey key);
/* The same for what is kept on disk. It lies with the run's frame, so work that many frames share is recalled
 * and remembered at one of them. */
RvResult *rv_run_recall_stored(const RvRun *run, RvKey key, const RvDetailsType *type, RvKeeping keeping);
/* Around recalling and making, these keep other threads from the same work. Claiming fails if the run is
 * cancelled. */
gboolean rv_run_claim(const RvRun *run, RvKey key, GError **error);
void rv_run_release(const RvRun *run, RvKey key);
/* Takes @result, which is NULL if the work has failed, and returns it unless the run has been cancelled. */
RvResult *rv_run_remember(const RvRun *run, RvKey key, RvResult *result, RvKeeping keeping, GError **error);
