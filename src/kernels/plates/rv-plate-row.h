/* A plate, as it lies behind one row of its picture at any size. */
#pragma once

#include "rv-plate.h"
#include "rv-resample.h"

/* Arrays by column of the part of the picture that the plate covers. They also reach @margin to either side.
 */
typedef struct {
    int margin;
    RvRgba *behind; /* In the picture's own encoding. */
    float *near, *far, *clear;
    guint8 *origin; /* RV_ORIGIN_UNKNOWN where the plate has nothing, and the others mean nothing. */
    const RvPlateCell **cells; /* Scratch. */
} RvPlateRow;

/* For a part of that width. */
RvPlateRow rv_plate_row_new(const RvPlate *plate, int width);
void rv_plate_row_clear(RvPlateRow *row);

/* Row @y of the interleaved @picture, of which the plate covers @place. What the plate is too small to hold
 * comes from the picture's own pixels: the fine hairs of an outline, and the grain behind it. */
void rv_plate_read_row(const RvPlate *plate, const RvPicture *picture, RvRect place, int y,
                       const RvPlateRow *row);

/* That row of the eased nearness, which the plate must have, by column of @place. */
void rv_plate_read_eased(const RvPlate *plate, RvRect place, int y, float *nearness);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RvPlateRow, rv_plate_row_clear)
