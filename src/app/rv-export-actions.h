/* Exporting from a window: asks where, then writes at full size in the background. */
#pragma once

#include "rv-window.h"

/* @what is one of the kinds in this file's table. For a video, "stereo" and "depth" ask about the film. */
void rv_export_ask(RvWindow *window, const char *what);
/* The same for the present frame alone. */
void rv_export_ask_for_picture(RvWindow *window, const char *what);
