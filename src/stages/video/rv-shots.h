/* What the stages that span frames share: cuts, key frames, and how two key frames' depths relate. */
#pragma once

#include "rv-evaluate.h"

enum { RV_LONGEST_INTERVAL = 48 };

typedef enum {
    RV_FRAME_KEY = 1,
    RV_FRAME_STARTS_SHOT = 2,
    RV_FRAME_FADES = 4,
    RV_FRAME_FLASHES = 8
} RvFrameMark;

/* The details of "shots": the frames from one regular key frame up to and including the next. A frame that a
 * flash lights is never a key frame, and those either side of the flash are. */
typedef struct {
    int first, last;
    guint8 marks[RV_LONGEST_INTERVAL + 1]; /* RvFrameMarks, from the first frame on. */
} RvStretch;

/* Those details of a result. */
const RvStretch *rv_stretch_of(const RvResult *shots);

/* @frame must lie in the stretch. */
static inline gboolean rv_stretch_has(const RvStretch *stretch, int frame, RvFrameMark mark)
{
    return (stretch->marks[frame - stretch->first] & mark) != 0;
}

/* For a search through a whole film: the cuts and fades of a long stretch that holds @frame. Its key frames
 * are not those of @settings. */
gboolean rv_find_cuts_at(const RvEvaluator *evaluator, const RvSettings *settings, const RvSource *source,
                         int frame, RvStretch *stretch, GError **error);

/* For a stage that is planned with this step of "shots": its key frame interval, and how far apart two key
 * frames can be. A flash may move one. */
int rv_key_frame_interval(const RvStep *shots);
int rv_longest_gap(const RvStep *shots);

enum { RV_NO_FRAME = -1 };

/* For a run whose input @shots is "shots", at any frame. @key receives the next key frame of the same shot
 * before
 * (@direction -1) or after (1) @frame, or RV_NO_FRAME. */
gboolean rv_find_key_frame(const RvRun *run, int shots, int frame, int direction, int *key, GError **error);

typedef struct {
    int first, last;
} RvSpan;

/* For such a run. The marks of one frame. */
gboolean rv_fetch_marks(const RvRun *run, int shots, int frame, RvFrameMark *marks, GError **error);

/* For such a run. Takes from @span, which holds @frame, all that lies outside that frame's shot. No frame
 * beyond the span is looked at. */
gboolean rv_narrow_to_shot(const RvRun *run, int shots, int frame, RvSpan *span, GError **error);
