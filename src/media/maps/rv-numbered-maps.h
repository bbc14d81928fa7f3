/* Which of a folder's numbered maps or mattes belongs to which frame. */
#pragma once

#include "rv-source.h"

/* @path is a folder or a pattern. The file need not exist. Fails if the count is ambiguous. Errors name
 * @path. */
char *rv_numbered_map_for(const char *path, const RvSource *source, int frame, GError **error);
