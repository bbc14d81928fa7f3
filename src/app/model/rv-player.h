/* Plays a document between its in and out points, with its sound, which is the clock. It stops when other
 * work is opened.
 *
 * Properties: "playing", "looping", "volume" from 0 to 1, "track", which counts the sound tracks from 0, and
 * read-only "speed", which is 0 at rest. */
#pragma once

#include "rv-preview.h"

#define RV_TYPE_PLAYER (rv_player_get_type())
G_DECLARE_FINAL_TYPE(RvPlayer, rv_player, RV, PLAYER, GObject)

/* It starts stopped. */
RvPlayer *rv_player_new(RvPreview *preview);
void rv_player_stop(RvPlayer *self);

/* Plays forwards (1) or backwards (-1). If it does so already, twice as fast. */
void rv_player_shuttle(RvPlayer *self, int direction);
