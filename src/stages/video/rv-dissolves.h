/* Finding dissolves. What is found does not depend on the frames that were asked about. */
#pragma once

#include "rv-shots.h"

/* The details of "energy": the variance of the luma, and the mean square of its gradient. */
typedef struct {
    float coarse, fine;
} RvEnergy;

const RvEnergy *rv_energy_of(const RvResult *energy);

/* How far beyond the frames that are asked about the energy may be read. */
enum { RV_ENERGY_REACH = RV_LONGEST_DISSOLVE + 8 };

/* A run's inputs at any frame. @near and @far are each "luma" followed by RV_FLOW_INPUTS. The first serve the
 * frames in @window, and the second, which have no window, all others. */
typedef struct {
    int energy, near, far;
    RvSpan window;
} RvDissolveInputs;

/* An array of RvSpan: the dissolves that reach into @frames. */
GArray *rv_find_dissolves(const RvRun *run, RvDissolveInputs inputs, RvSpan frames, GError **error);
