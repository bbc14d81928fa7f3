/* A window's commands for looking: layers, views, panels, tools, zoom and time. */
#pragma once

#include "rv-window.h"

void rv_view_actions_set_up(RvWindow *window);
/* All at once, as a lesson does. The stage of @beside, and @panel, may be NULL. */
void rv_view_actions_set_scene(RvWindow *window, RvLayerId layer, RvLayerId beside, const char *panel);
