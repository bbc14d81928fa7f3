/* Telling a camera's log of where it was from words that are meant to be read. */
#pragma once

#include "rv-container.h"

/* Starts zeroed. */
typedef struct {
    int cues;
    int readings; /* The cues that are mostly measurements. */
    gboolean has_coordinates;
} RvTelemetry;

/* Takes a packet of any track, and counts it if it is a line of text. */
void rv_telemetry_count(RvTelemetry *telemetry, const AVStream *track, const AVPacket *packet);
/* A line of dialogue may name a place without making its track a log. */
gboolean rv_telemetry_gives_place(const RvTelemetry *telemetry);

/* Whether it gives a place on Earth in figures. */
gboolean rv_text_has_coordinates(const char *text);
