/* One running time for a recording whose timestamps reset or jump, as in joined VOB and TS files.
 *
 * The file falls into runs, in each of which all tracks are shifted alike and so stay in step. A first
 * reading finds the runs and settles their shifts. Any later reading from the start finds the same runs. */
#pragma once

#include "rv-container.h"

typedef struct RvClock RvClock;

/* For one reading of @container from its start. */
RvClock *rv_clock_new(const AVFormatContext *container);
void rv_clock_free(RvClock *clock);

/* Takes every packet of every track in the file's order, and returns the number of its run. */
int rv_clock_find_run(RvClock *clock, const AVPacket *packet);
/* After the last packet: for each run, the seconds to add, as doubles. */
GArray *rv_clock_settle(const RvClock *clock);
/* In a later reading: finds the packet's run, and shifts its timestamps by what @shifts says. */
void rv_clock_correct(RvClock *clock, const GArray *shifts, AVPacket *packet);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvClock, rv_clock_free)
