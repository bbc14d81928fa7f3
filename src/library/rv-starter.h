/* The library that needs no download: scenes that the project renders itself. */
#pragma once

#include "rv-library.h"

/* What the library parameter takes in place of a folder. */
#define RV_STARTER "starter"

/* Where the library called @name is. The starter's is among the user's caches. */
char *rv_library_folder(const char *name);

/* Opens a library by folder or as RV_STARTER. The starter's scenes are rendered the first time, and an
 * interrupted start goes on where it stopped. */
RvLibrary *rv_library_open_named(const char *name, const RvProgress *progress, GError **error);

/* Adds those of the first @count scenes that @library lacks. */
gboolean rv_library_add_scenes(RvLibrary *library, int count, const RvProgress *progress, GError **error);
