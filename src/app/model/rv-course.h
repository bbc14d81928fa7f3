/* The frames that one run of the player goes through, and when each is due. Steps count them from 0, and
 * positions are seconds since the first. */
#pragma once

#include "rv-source.h"

typedef struct {
    const RvSource *source;
    int first, last; /* The in and out points. */
    int start;       /* The frame of step 0, between them. */
    int speed;       /* Below 0 it goes backwards. */
    gboolean loops;
} RvCourse;

/* -1 past the end. */
int rv_course_frame(const RvCourse *course, gint64 step);
double rv_course_position(const RvCourse *course, gint64 step);
/* The last step that is due at @position. */
gint64 rv_course_step(const RvCourse *course, double position);
