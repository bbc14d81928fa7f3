/* What exporting from a window needs of it. */
#pragma once

#include "rv-compare-bar.h"
#include "rv-dock.h"
#include "rv-job-bar.h"

/* It lives as long as the window. */
typedef struct {
    GtkWindow *window;
    RvDocument *document;
    RvPreview *preview;        /* For the chosen layer, and the cache. */
    RvViewer *viewer;          /* For how that layer looks, */
    RvCompareBar *compare_bar; /* and what is subtracted from it. */
    RvDock *dock;
    RvJobBar *job_bar;
} RvExporter;
