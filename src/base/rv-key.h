/* Keys: hashes that stand for a value and all that it was made from. */
#pragma once

#include <glib.h>

typedef guint64 RvKey;

void rv_key_add(RvKey *key, const void *bytes, gsize size);
void rv_key_add_number(RvKey *key, guint64 number);
void rv_key_add_text(RvKey *key, const char *text);

/* Adds the identity, size and time of change of a file, without reading it. Fails if it is not there. */
gboolean rv_key_add_file(RvKey *key, const char *path, GError **error);
