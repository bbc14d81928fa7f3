/* Stored projects and lessons may name passes, models and parameters that there no longer are. Those were all
 * of the network's family, so the cue "network" takes their place. */
#pragma once

#include "rv-settings.h"

/* @name is "stage.parameter". */
gboolean rv_is_retired_setting(const char *name);

/* The layer that shows what the one called @name did. It is mostly @name itself. */
char *rv_follow_retired_layer(const char *name);

/* A list of strokes in which those that trusted such a cue trust the network. Those that distrusted one have
 * nothing left to do, and are left out. */
char *rv_follow_retired_strokes(const char *strokes);

/* Takes all that is retired out of a project's @file. Returns whether any such cue was switched on. */
gboolean rv_project_drop_retired(GKeyFile *file);

/* Switches the network on where only its retired passes had a vote. */
void rv_let_network_stand_in(RvSettings *settings, const RvSettings *method_values);
