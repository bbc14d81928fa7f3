/* Writing DPX, through FFmpeg. */
#pragma once

#include "rv-error.h"
#include "rv-exr-output.h"
#include "rv-inventory.h"
#include "rv-picture.h"

/* @picture holds whole numbers over their full range. It keeps its bits if they are 8, 10, 12 or 16. */
/* A label is the header's transfer characteristic and its colorimetric specification, as a byte each. 0 says
 * BT.709. */
GBytes *rv_dpx_encode(const RvPicture *picture, guint16 label, const RvExrTiming *timing, GError **error);
/* Lists a label that says log, and the header's texts. */
void rv_dpx_list(GBytes *file, RvInventory *inventory);
