/* Adding a user's files to a library. */
#pragma once

#include "rv-library.h"
#include "rv-pairs.h"

typedef struct {
    RvDepthIs depth_is;
    const char *depth_folder; /* Optional: where the maps are. */
    gboolean model_labelled;  /* The maps are some network's, not measurements. */

    /* Optional: the nearness of a photo that has no map. It may fail with RV_ERROR_MISSING, which ends the
     * import. */
    RvImage *(*label)(const RvPicture *photo, gpointer data, GError **error);
    /* Hears of each file that cannot be used. The rest go on. */
    void (*skipped)(const GError *reason, gpointer data);
    gpointer data;
    RvProgress progress;

    int added, known, failed; /* Counted up. */
} RvImport;

typedef struct {
    int with_depth, without_depth;
    gboolean ambiguous; /* Its maps need a depth_is. */
} RvImportContents;

/* What @source holds: a folder as in rv_pairs_find(), or NYU's file. Fails if that is nothing. */
gboolean rv_import_look_into(const char *source, const char *depth_folder, RvImportContents *contents,
                             GError **error);

/* Running it again after an interruption adds only what is missing. */
gboolean rv_import(RvLibrary *library, const char *source, RvImport *import, GError **error);
