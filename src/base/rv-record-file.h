/* A file of records, each of them bytes under a key. Records are only ever added at the end. Any thread and
 * any process may call these. What is damaged, or half written, is not found. */
#pragma once

#include "rv-key.h"

/* NULL if it is not there. A file with a damaged record is removed. */
GBytes *rv_record_file_read(const char *path, RvKey key);
/* Does not check the record's bytes. */
gboolean rv_record_file_has(const char *path, RvKey key);
/* Makes the file, for this user alone, if it is not there. */
void rv_record_file_append(const char *path, RvKey key, GBytes *bytes);

/* By how much that makes it grow. */
gsize rv_record_size(GBytes *bytes);
