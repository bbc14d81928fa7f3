/* Work that the user may walk away from. The machine stays awake for it, and a notification tells of its end.
 */
#pragma once

#include <gtk/gtk.h>

typedef struct {
    guint inhibition;
    gint64 start;
} RvLongWork;

RvLongWork rv_long_work_begin(void);
/* Unless it was quick and @window is in front. */
void rv_long_work_notify(const RvLongWork *work, GtkWindow *window, const char *title, const char *body);
void rv_long_work_end(RvLongWork *work);
