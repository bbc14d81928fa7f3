/* Progress in words, with the time that is left. */
#pragma once

#include <glib.h>

/* Starts zeroed. */
typedef struct {
    guint activity; /* A hash. */
    gint64 start;
    double first_fraction;
} RvEstimator;

/* Such as "Importing: 40 %, 2 min left". The pace is measured from the first report of each activity, so
 * work that is resumed halfway is judged rightly. */
char *rv_estimator_describe(RvEstimator *estimator, const char *activity, double fraction);
