/* Presets that are named for where the result goes. docs/viewers.md cites the rules that they follow. */
#pragma once

#include "rv-export.h"
#include "rv-formats.h"
#include "rv-shots.h"

typedef struct {
    const char *id, *title;
    const char *format;            /* Its id. */
    const char *screen;            /* A value of comfort.screen, or NULL to leave that alone. */
    const char *codec, *hdr_codec; /* NULL for numbered pictures. */
    const char *video_ending, *picture_ending;
    int widest, highest; /* Of a video's frame, or 0. */
    gboolean shows_spheres;
    gboolean has_fixed_frame; /* It takes only 1920 × 1080 and 1280 × 720, at the rates of broadcasts. */
    const char *video_note;
} RvAudience;

/* Ends with an empty entry. */
extern const RvAudience rv_audiences[];

/* Fails with RV_ERROR_USAGE. */
const RvAudience *rv_audience_find(const char *id, GError **error);

const RvFormat *rv_audience_format(const RvAudience *audience, const RvSource *source);
/* Sets the format and the screen, which the automatic grade then keeps to. */
void rv_audience_apply(const RvAudience *audience, const RvSource *source, RvSettings *settings);
/* Lowers the strength of each shot among @frames whose rendered parallax passes the screen's limits, and adds
 * a sentence to @notes for it. Only what was set by hand can pass them, so mostly nothing has to be measured.
 */
gboolean rv_keep_comfortable(const RvEvaluator *evaluator, const RvSource *source, RvSpan frames,
                             RvSettings *settings, GPtrArray *notes, GError **error);
/* Of the file that a video or one picture becomes. @source may be NULL. */
const char *rv_audience_ending(const RvAudience *audience, const RvSource *source, gboolean is_video);
/* The codec of a video, which is NULL for numbered pictures. */
const char *rv_audience_codec(const RvAudience *audience, const RvSource *source);
/* Fills in the size and the rate of @export, and what @options leave unsaid, if it is a video. */
void rv_audience_suit(const RvAudience *audience, const RvPlan *plan, RvExport *export,
                      RvVideoOptions *options);

/* A sphere is top and bottom unless something else is asked for. */
#define RV_SPHERE_FORMAT "tb"
