/* What the stages that span frames share: cuts, key frames, and how two key frames' depths relate. */
#pragma once

#include "rv-evaluate.h"
#include "rv-run.h"

enum { RV_LONGEST_INTERVAL = 48, RV_LONGEST_DISSOLVE = 60 };

typedef struct {
    int first, last;
} RvSpan;

/* A dissolve is the span from the last frame that is wholly of one shot to the first that is wholly of the
 * next. Zeroes stand for none. */
static inline gboolean rv_is_dissolve(RvSpan dissolve)
{
    return dissolve.last > 0;
}

/* Where the later shot is said to start. */
static inline int rv_dissolve_cut(RvSpan dissolve)
{
    return (dissolve.first + dissolve.last + 1) / 2;
}

/* The later shot's share in @frame. */
static inline float rv_dissolve_progress(RvSpan dissolve, int frame)
{
    return (float)(frame - dissolve.first) / (float)(dissolve.last - dissolve.first);
}

typedef enum {
    RV_FRAME_KEY = 1,
    RV_FRAME_STARTS_SHOT = 2,
    RV_FRAME_FADES = 4,
    RV_FRAME_FLASHES = 8,
    RV_FRAME_DISSOLVES = 16,
} RvFrameMark;

/* The details of "shots": the frames from one regular key frame up to and including the next. A frame that a
 * flash lights or a dissolve mixes is never a key frame, and those either side of such frames are. */
typedef struct {
    int first, last;
    guint8 marks[RV_LONGEST_INTERVAL + 1];     /* RvFrameMarks, from the first frame on. */
    RvSpan dissolves[RV_LONGEST_INTERVAL + 1]; /* Likewise, for the frames that one mixes. */
} RvStretch;

/* Those details of a result. */
const RvStretch *rv_stretch_of(const RvResult *shots);

/* @frame must lie in the stretch. */
static inline gboolean rv_stretch_has(const RvStretch *stretch, int frame, RvFrameMark mark)
{
    return (stretch->marks[frame - stretch->first] & mark) != 0;
}

/* For a search through a whole video: the cuts and fades of a long stretch that holds @frame. Its key frames
 * are not those of @settings. */
gboolean rv_find_cuts_at(const RvEvaluator *evaluator, const RvSettings *settings, const RvSource *source,
                         int frame, RvStretch *stretch, GError **error);

/* An array of RvSpan: the whole shots that hold any of @frames. A photo is one. */
GArray *rv_list_shots(const RvEvaluator *evaluator, const RvPlan *plan, RvSpan frames, GError **error);
/* Narrows @span to the shot of @frame, and looks at no frame outside it. */
gboolean rv_find_shot_within(const RvEvaluator *evaluator, const RvPlan *plan, int frame, RvSpan *span,
                             GError **error);

/* For a stage that is planned with this step of "shots": its key frame interval, and how far apart two key
 * frames can be. A flash may move one. */
int rv_key_frame_interval(const RvStep *shots);
int rv_longest_gap(const RvStep *shots);

enum { RV_NO_FRAME = -1 };

/* For a run whose input @shots is "shots", at any frame. @key receives the next key frame of the same shot
 * before
 * (@direction -1) or after (1) @frame, or RV_NO_FRAME. */
gboolean rv_find_key_frame(const RvRun *run, int shots, int frame, int direction, int *key, GError **error);

/* For such a run. The dissolve that mixes @frame. */
gboolean rv_fetch_dissolve(const RvRun *run, int shots, int frame, RvSpan *dissolve, GError **error);

/* For such a run. The marks of one frame. */
gboolean rv_fetch_marks(const RvRun *run, int shots, int frame, RvFrameMark *marks, GError **error);

/* For such a run. Takes from @span, which holds @frame, all that lies outside that frame's shot. No frame
 * beyond the span is looked at. */
gboolean rv_narrow_to_shot(const RvRun *run, int shots, int frame, RvSpan *span, GError **error);
/* The same, and also all that a dissolve mixes, unless that is @frame itself. */
gboolean rv_narrow_to_unmixed(const RvRun *run, int shots, int frame, RvSpan *span, GError **error);
