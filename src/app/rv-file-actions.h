/* A window's commands for opening and saving: sources, projects, presets and recent files. None of them
 * drops unsaved work without asking. */
#pragma once

#include "rv-window.h"

void rv_file_actions_install(GtkWidgetClass *class);

/* Keeps the two menus filled. */
void rv_file_actions_set_up(RvWindow *window, GMenu *recent, GMenu *presets);

void rv_file_actions_open(RvWindow *window, GFile *file);

/* For "close-request". */
gboolean rv_file_actions_hold_closing(RvWindow *window);

/* Asks about work that a crash left behind, if there is any. */
void rv_file_actions_offer_recovery(RvWindow *window);
