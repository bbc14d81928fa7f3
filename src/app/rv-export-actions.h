/* Exporting from a window: asks where, then writes at full size in the background. */
#pragma once

#include "rv-window.h"

/* @what is "stereo", "depth" or "layer". */
void rv_export_ask(RvWindow *window, const char *what);
