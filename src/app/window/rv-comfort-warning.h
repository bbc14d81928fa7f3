/* A button that is there while the shot's parallax passes the screen's limits, and opens the comfort panel.
 */
#pragma once

#include "rv-preview.h"

#include <gtk/gtk.h>

GtkWidget *rv_comfort_warning_new(RvPreview *preview);
