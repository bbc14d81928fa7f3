/* How often each kind of work is done, and the processor time that it takes. Nothing is counted until this is
 * turned on. Any thread may call these. */
#pragma once

#include <glib.h>

typedef struct {
    const char *name;
    gint64 count;
    gint64 nanoseconds; /* Without the timed work inside it. */
} RvTiming;

/* While it lives, the calling thread's time goes to one kind of work. */
typedef struct {
    gboolean is_running;
    RvTiming *outer;
} RvTimer;

void rv_timings_turn_on(void);

/* Counts one piece of work, and times it. @name must last as long as the program. */
RvTimer rv_timer_start(const char *name);
/* Times a helper's part of work that has been counted. @timing may be NULL. */
RvTimer rv_timer_join(RvTiming *timing);
void rv_timer_stop(RvTimer *timer);
/* What the calling thread's time goes to, or NULL. */
RvTiming *rv_timing_current(void);

/* Counts a piece of work whose time belongs to whatever it is part of. */
void rv_timings_count(const char *name);

/* A copy of each RvTiming, the slowest first. */
GArray *rv_timings_list(void);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RvTimer, rv_timer_stop)
