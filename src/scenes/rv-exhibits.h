/* Scenes that each show one depth cue, in pairs: one in which it tells the truth, and one in which it lies.
 */
#pragma once

#include "rv-props.h"

/* The camera stands at the origin and looks along z, in the dark. */
void rv_exhibit_begin(RvBuilder *b);

void rv_exhibit_cards(RvBuilder *b);
void rv_exhibit_windows(RvBuilder *b);
void rv_exhibit_balls(RvBuilder *b);
void rv_exhibit_giants(RvBuilder *b);
void rv_exhibit_tunnel(RvBuilder *b);
void rv_exhibit_pyramid(RvBuilder *b);
void rv_exhibit_plain(RvBuilder *b);
void rv_exhibit_scree(RvBuilder *b);
void rv_exhibit_hills(RvBuilder *b);
void rv_exhibit_snow(RvBuilder *b);
/* Its cue lies when the light comes from below. */
void rv_exhibit_domes(RvBuilder *b);
