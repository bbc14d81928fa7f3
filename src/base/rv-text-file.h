/* Reading files that people edit. */
#pragma once

#include "rv-error.h"

/* Takes UTF-8, or UTF-16 with a byte-order mark, and any kind of line end. A key that is given twice is an
 * error, since nothing says which was meant. Errors give the cause but not the name. */
GKeyFile *rv_key_file_read(const char *path, goffset largest, GError **error);
