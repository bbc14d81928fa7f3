/* The depth script: the parallax that is rendered over time. It is the one measure of comfort. */
#pragma once

#include "rv-hand-grades.h"

/* What one frame's depth contributes, whatever its strength, convergence and window. */
typedef struct {
    gboolean is_known;
    RvAdvice advice;
    float nearest, farthest; /* Without a thousandth of the picture at each end. */
    float subject;           /* Without a grade or an object, the median. */
    float edges[2];
} RvDepthReading;

/* @between_bars is optional. */
RvDepthReading rv_read_depth(const RvImage *nearness, const RvRect *between_bars, RvAdvice advice);
/* That which the stage "stereo" has made. */
const RvDepthReading *rv_stereo_reading_of(const RvResult *stereo);

typedef enum { RV_TOO_NEAR = 1, RV_TOO_FAR = 2, RV_CUT_BY_EDGE = 4 } RvTrouble;

/* Of a frame or of several. In percent of the width, and positive in front of the screen. */
typedef struct {
    int frames; /* How many have been measured. At 0 the rest means nothing. */
    float nearest, farthest;
    float subject;     /* These two are means. */
    RvFraming framing; /* But its windows are the widest. */
    float cut[2];      /* By side: the nearest that the frame cuts there. */
    RvTrouble trouble;
} RvParallax;

RvParallax rv_parallax_of(const RvHandGrades *grades, int frame, const RvDepthReading *reading);
/* @sum starts zeroed. */
void rv_parallax_add(RvParallax *sum, RvParallax part);

/* A script is an array with an RvDepthReading for each frame of a source. At first none is known. */
GArray *rv_script_new(int frames);
RvParallax rv_script_parallax(const GArray *script, const RvSettings *settings, RvSpan frames);
/* For each frame. */
RvParallax *rv_script_list_parallaxes(const GArray *script, const RvSettings *settings);

/* The layer that is quickest to read, and the pixels that it needs. */
#define RV_SCRIPT_LAYER (rv_layers()->stereo_parallax)
enum { RV_SCRIPT_PIXELS = 130000 };

/* Reads the @frames that are not known yet. */
gboolean rv_script_measure(GArray *script, const RvEvaluator *evaluator, const RvPlan *model, RvSpan frames,
                           GError **error);

/* FALSE if those frames keep within the screen's limits whatever their depth is. */
gboolean rv_may_pass_limits(const RvPlan *plan, RvSpan frames);
/* A sentence if @parallax passes them, or NULL. */
char *rv_comfort_note(const RvSettings *settings, RvParallax parallax);
/* Translated, and empty if there is none. */
char *rv_describe_trouble(RvTrouble trouble);

/* Gives @shot the greatest strength that keeps within the limits. Where the convergence follows nothing, that
 * is chosen too, and so is a window where the present one hides too little. With @is_own it becomes the
 * shot's own grade, and otherwise the video's. */
void rv_fit_budget(RvSettings *settings, const GArray *script, RvSpan shot, gboolean is_own);
/* The same for a window that hides all that the sides cut. FALSE if they cut nothing. */
gboolean rv_float_window(RvSettings *settings, const GArray *script, RvSpan shot, gboolean is_own);
/* Only lowers the strength of @shot, and only if it passes the limits. Returns whether it did. */
gboolean rv_lower_to_limits(RvSettings *settings, const GArray *script, RvSpan shot);

/* Whether that side cuts something further in front than its floating window. */
static inline gboolean rv_parallax_is_cut(const RvParallax *parallax, RvEye side)
{
    return parallax->cut[side] > parallax->framing.window[side] + RV_HARMLESS_CUT;
}
