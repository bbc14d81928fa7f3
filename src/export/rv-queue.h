/* Converting one photo of many into a folder, replacing nothing and repeating nothing. */
#pragma once

#include "rv-output-names.h"

typedef struct {
    const RvSettings *settings;
    RvDestination destination;
} RvQueueRecipe;

typedef struct {
    char *path;
    gboolean was_there; /* An earlier run has made it, from the same photo with the same settings. */
} RvQueueOutcome;

/* If the @name is taken by anything else, it is numbered. Adds to @notes what should be known of the photo.
 */
gboolean rv_queue_convert(const RvQueueRecipe *recipe, const char *photo, const char *name,
                          RvQueueOutcome *outcome, GPtrArray *notes, GError **error);
