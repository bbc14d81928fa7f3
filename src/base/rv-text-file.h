/* Reading files that people edit. */
#pragma once

#include "rv-error.h"

/* Takes UTF-8, or UTF-16 with a byte-order mark, and any kind of line end. A key that is given twice is an
 * error, since nothing says which was meant. Errors give the cause but not the name. */
GKeyFile *rv_key_file_read(const char *path, goffset largest, GError **error);
GKeyFile *rv_key_file_parse(GBytes *bytes, GError **error);
/* Without the spaces around it, or NULL. */
char *rv_key_file_value(GKeyFile *file, const char *group, const char *key);

/* Takes a number, with a decimal point, that ends at one of @endings or at the end, and moves @text past
 * both. */
gboolean rv_read_number(const char **text, const char *endings, float low, float high, float *number);
/* To four decimals. */
void rv_append_number(GString *text, const char *before, float number);
