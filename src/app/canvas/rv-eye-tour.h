/* The view "eyes", in which the two eyes flip, and the action "risk", which takes it from one risky place to
 * the next. */
#pragma once

#include "rv-viewer.h"

/* It starts zeroed, and must live as long as the viewer. */
typedef struct {
    RvViewer *viewer;
    guint timer;
    gboolean shows_right;
    int steps;         /* That have been asked for, and wait for the places. */
    int number, count; /* Of the place that is shown, from 1 on. The number is 0 before the first. */
    RvKey frame;       /* Stands for the picture that it is in. */
    graphene_point_t place;
} RvEyeTour;

void rv_eye_tour_attach(RvEyeTour *tour, RvViewer *viewer, GActionMap *actions);
