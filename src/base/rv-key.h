/* Keys: hashes that stand for a value and all that it was made from. */
#pragma once

#include <glib.h>

typedef guint64 RvKey;

/* Each of these hashes a value into @key. The order matters. */
void rv_key_add(RvKey *key, const void *bytes, gsize size);
void rv_key_add_number(RvKey *key, guint64 number);
void rv_key_add_text(RvKey *key, const char *text);

/* Adds the identity, size and time of change of a file, without reading it. Fails if it is not there. */
gboolean rv_key_add_file(RvKey *key, const char *path, GError **error);

/* The same, but even a change that keeps the file's date counts, and so does a change of its permissions. */
gboolean rv_key_add_revision(RvKey *key, const char *path, GError **error);

enum { RV_USUAL_SAMPLE = 16 << 20 };

/* Adds a file's size and @most bytes from its start, its middle and its end, which a copy on another machine
 * shares. */
void rv_key_add_sample(RvKey *key, const char *path, gsize most);
