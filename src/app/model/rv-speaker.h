/* Plays the sound of a course, and tells how far it has got: the sound is the player's clock. Without a
 * device or a track, or at another speed than 1, it only keeps time. Only the main thread calls these. */
#pragma once

#include "rv-course.h"

typedef struct RvSpeaker RvSpeaker;

/* It gets ready, and waits at position 0. The course's source must outlive it. */
RvSpeaker *rv_speaker_new(const RvCourse *course, int track, double volume);
void rv_speaker_free(RvSpeaker *speaker);

void rv_speaker_start(RvSpeaker *speaker);
/* From 0 to 1. */
void rv_speaker_set_volume(RvSpeaker *speaker, double volume);
double rv_speaker_get_position(RvSpeaker *speaker);
