/* Moves a document through its frames, between the in and out points. */
#pragma once

#include "rv-preview.h"

typedef enum {
    RV_PLAYER_STOPPED,
    RV_PLAYER_PLAYS,    /* Keeps time, and drops the frames that cannot be made in it. */
    RV_PLAYER_PREPARES, /* Waits for each full result, which fills the cache. */
} RvPlayerMode;

/* Set the first four fields, and zero the rest. */
typedef struct {
    RvPreview *preview;
    void (*stopped)(gpointer data); /* At the out point. */
    gpointer data;
    gboolean loops;

    RvPlayerMode mode;
    guint timer;
    int frame;     /* Where the player last put the document. */
    double origin; /* The clock's reading, in seconds, at the film's time 0. */
} RvPlayer;

void rv_player_set_mode(RvPlayer *player, RvPlayerMode mode);
