/* Keeps a copy of unsaved work, so that it survives a crash. */
#pragma once

#include "rv-document.h"

typedef struct RvRecovery RvRecovery;

RvRecovery *rv_recovery_new(RvDocument *document);
/* Writes the copy now, if it is out of date. FALSE if that fails. */
gboolean rv_recovery_keep(RvRecovery *recovery);
/* Deletes the copy: the work has been saved, or given up. */
void rv_recovery_free(RvRecovery *recovery);

/* A copy that no running program owns. While it is held, no other program finds it. */
typedef struct {
    char *path;
    char *source;
    int lock;
    char *project; /* The one that the work belonged to, or NULL. */
    RvKey project_key;
} RvOrphan;

/* Of RvOrphan. Those that cannot be read are passed over, and left as they are. */
GPtrArray *rv_orphans_find(void);
void rv_orphan_delete(const RvOrphan *orphan);
/* Unless it has been deleted, it is found again. */
void rv_orphan_free(RvOrphan *orphan);
