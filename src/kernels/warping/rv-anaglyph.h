/* Mixing two views for coloured glasses. */
#pragma once

#include <glib.h>

typedef enum {
    RV_GLASSES_RED_CYAN,
    RV_GLASSES_GREEN_MAGENTA,
    RV_GLASSES_AMBER_BLUE,
    RV_GLASSES_GREY
} RvGlasses;

/* RGBA rows. The mix is made in linear light, where Dubois's least-squares matrices hold. */
void rv_anaglyph_row(RvGlasses glasses, const guint8 *left, const guint8 *right, int width, guint8 *out);

/* For each output channel, the shares of the left and then the right view's red, green and blue: 18 in all.
 */
const float *rv_anaglyph_matrix(RvGlasses glasses);
