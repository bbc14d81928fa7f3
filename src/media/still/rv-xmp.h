/* Reading XMP, through Exempi. Properties go by their paths without prefixes, such as
 * "Cameras[1]/DepthMap/Near". */
#pragma once

#include <glib.h>

/* An empty table of values by path. */
GHashTable *rv_xmp_new(void);
/* FALSE if @packet is damaged. */
gboolean rv_xmp_add(GHashTable *xmp, GBytes *packet);

/* The value of the first path, in the order of the alphabet, that matches the regular expression, or NULL. */
const char *rv_xmp_find(GHashTable *xmp, const char *expression);
/* NaN if there is none. */
double rv_xmp_number(GHashTable *xmp, const char *expression);
