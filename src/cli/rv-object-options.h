/* The options that add objects: --object and --matte. */
#pragma once

#include "rv-settings.h"
#include "rv-source.h"

/* Adds an object for each of @boxes and then for each of @mattes. Either may be NULL. All of these fail with
 * RV_ERROR_USAGE. */
gboolean rv_cli_add_objects(RvSettings *settings, char **boxes, char **mattes, GError **error);
/* Fails if one of @boxes lies on a frame that @source does not have. */
gboolean rv_cli_check_boxes(char **boxes, const RvSource *source, GError **error);
/* Fails if there is no object to make a matte of. */
gboolean rv_cli_check_matte(const RvSettings *settings, GError **error);
