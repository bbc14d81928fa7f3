/* Keeps a copy of unsaved work, so that it survives a crash. */
#pragma once

#include "rv-document.h"

/* From now on, until the document goes. */
void rv_recovery_watch(RvDocument *document);

/* The copies that no running program owns. */
GStrv rv_recovery_find_orphans(void);
