/* The timeline's actions on shots: going to them, their cuts, and their grades. */
#pragma once

#include "rv-preview.h"

#include <gtk/gtk.h>

typedef struct {
    GtkWidget *widget; /* For messages. */
    RvDocument *document;
    RvMeasuredScript *script;
} RvShotActions;

/* @actions must outlive @map. */
void rv_shot_actions_add(RvShotActions *actions, GActionMap *map);
