/* Memory for pixels. Buffers of the same few sizes come and go at every frame. Given back to malloc(), they
 * are cut up for small things that last, and the heap grows without end; so some are kept for the next of
 * their size. */
#pragma once

#include <glib.h>

/* Its contents are unset. */
gpointer rv_buffer_new(gsize size);
gpointer rv_buffer_new_zeroed(gsize size);
/* Takes anything from g_malloc() too. */
void rv_buffer_free(gpointer buffer);
