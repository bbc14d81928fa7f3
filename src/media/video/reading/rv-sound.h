/* A video's sound, mixed down for two speakers, on the clock of its frames. */
#pragma once

#include "rv-source.h"

enum { RV_SOUND_RATE = 48000, RV_SOUND_CHANNELS = 2 };

typedef struct RvSound RvSound;

/* What to call each sound track. It is empty if there are none. @usual receives the one that a player would
 * choose. */
GStrv rv_sound_list_tracks(const RvSource *source, int *usual);

/* At that many seconds after the first frame. NULL if the track cannot be read. @source must outlive it. */
RvSound *rv_sound_open(const RvSource *source, int track, double seconds);
void rv_sound_free(RvSound *sound);

/* The next @count samples of both channels, interleaved. Where the track has none, they are silence. */
void rv_sound_read(RvSound *sound, float *samples, int count);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvSound, rv_sound_free)
