/* What is known so far of a document's shots, and of the parallax in each frame. A photo is one shot of one
 * frame.
 *
 * Signal: "changed". */
#pragma once

#include "rv-depth-script.h"
#include "rv-document.h"

#define RV_TYPE_MEASURED_SCRIPT (rv_measured_script_get_type())
G_DECLARE_FINAL_TYPE(RvMeasuredScript, rv_measured_script, RV, MEASURED_SCRIPT, GObject)

RvMeasuredScript *rv_measured_script_new(RvDocument *document);

/* Stands for all that a reading depends on. Strength, convergence and window are no part of it. */
RvKey rv_measured_script_get_key(RvMeasuredScript *self);
/* Takes the known ones among @count readings from frame @first on, if they were made under the present @key.
 */
void rv_measured_script_note(RvMeasuredScript *self, RvKey key, int first, const RvDepthReading *readings,
                             int count);
/* A rough one of the present frame, which serves only to show the automatic values. */
void rv_measured_script_note_sketch(RvMeasuredScript *self, const RvDepthReading *reading);
/* A script of those that are up to date. */
GArray *rv_measured_script_copy_readings(RvMeasuredScript *self);
/* By frame. Earlier readings stand in until new ones come. It lasts until the next change. */
const RvParallax *rv_measured_script_get_parallaxes(RvMeasuredScript *self);
RvParallax rv_measured_script_sum(RvMeasuredScript *self, RvSpan frames);
/* The start of the next run of frames with trouble, from the video's start if need be. -1 if there is none.
 */
int rv_measured_script_find_trouble(RvMeasuredScript *self, int after);

/* The RvFrameMarks that the search has found in the first frames, without the user's corrections. */
void rv_measured_script_set_marks(RvMeasuredScript *self, GBytes *marks);
/* 0 where the search has not got to. */
RvFrameMark rv_measured_script_get_marks(RvMeasuredScript *self, int frame);
/* An array of RvSpan, with the user's corrections: the shots whose ends are known. */
const GArray *rv_measured_script_get_shots(RvMeasuredScript *self);
/* FALSE, with @frame alone, if its shot is not among those. */
gboolean rv_measured_script_find_shot(RvMeasuredScript *self, int frame, RvSpan *shot);
/* Whether a change to the grade of @shot is for it alone, and not for the whole video. */
gboolean rv_measured_script_is_graded_alone(RvMeasuredScript *self, RvSpan shot);

/* These change @settings, and take the shots' grades along. The shots concerned must be known. */
void rv_measured_script_toggle_cut(RvMeasuredScript *self, RvSettings *settings, int frame);
void rv_measured_script_move_cut(RvMeasuredScript *self, RvSettings *settings, int from, int to);
