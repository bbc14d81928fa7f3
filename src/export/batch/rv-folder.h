/* One folder's entries, sorted by what a batch does with them. */
#pragma once

#include "rv-source.h"

typedef enum {
    RV_ENTRY_PHOTO,
    RV_ENTRY_VIDEO,
    RV_ENTRY_SEQUENCE, /* Its path is a pattern, which stands for all its frames. */
    RV_ENTRY_FOLDER,
    RV_ENTRY_SKIPPED,
} RvEntryKind;

typedef struct {
    char *path;
    RvEntryKind kind;
    const char *reason; /* Why it is skipped. */
} RvEntry;

/* RvEntry, in the order of a file manager. Hidden files, sidecars and earlier results are left out. NULL if
 * it cannot be read. */
GArray *rv_folder_read(const char *path);

/* Whether its ending is one that only ever accompanies a photo or a clip. */
gboolean rv_is_sidecar_name(const char *path);
