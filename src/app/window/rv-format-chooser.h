/* A drop-down that is there while the stereo picture is shown without the inspector. What it chooses is
 * remembered for new files.
 */
#pragma once

#include "rv-view-state.h"

#include <gtk/gtk.h>

GtkWidget *rv_format_chooser_new(RvViewState *view);
