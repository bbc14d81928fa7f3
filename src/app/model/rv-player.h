/* Moves a document through its frames, between the in and out points. It stops when other work is opened.
 *
 * Properties: "playing", which keeps time and drops the frames that cannot be made in it; "preparing", which
 * waits for each full result and so fills the cache; and "looping". The first two exclude each other. */
#pragma once

#include "rv-preview.h"

#define RV_TYPE_PLAYER (rv_player_get_type())
G_DECLARE_FINAL_TYPE(RvPlayer, rv_player, RV, PLAYER, GObject)

/* It starts stopped. */
RvPlayer *rv_player_new(RvPreview *preview);
void rv_player_stop(RvPlayer *self);
