/* Memory for pixels. Buffers of the same few sizes come and go at every frame. In malloc()'s heap they would
 * be cut up for small things that last, and it would grow without end. So they have pages of their own, and
 * some are kept for the next of their size. */
#pragma once

#include <glib.h>

/* Enough for any vector instruction. */
enum { RV_BUFFER_ALIGNMENT = 64 };

/* Its contents are unset. */
gpointer rv_buffer_new(gsize size);
gpointer rv_buffer_new_zeroed(gsize size);
/* Takes NULL too. */
void rv_buffer_free(gpointer buffer);

/* Gives the holes in malloc()'s heap back to the system. Filling them again takes time. */
void rv_trim_heap(void);
