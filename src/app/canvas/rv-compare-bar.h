/* The views that set the chosen layer against a second one: "beside", "wipe", "flip" and "difference". */
#pragma once

#include "rv-viewer.h"

#define RV_TYPE_COMPARE_BAR (rv_compare_bar_get_type())
G_DECLARE_FINAL_TYPE(RvCompareBar, rv_compare_bar, RV, COMPARE_BAR, GtkBox)

void rv_compare_bar_bind(RvCompareBar *self, RvViewer *viewer);
/* Freezes the chosen layer as the second one, and compares with it. */
void rv_compare_bar_take_snapshot(RvCompareBar *self);

/* The second layer: a live one, or if that has no stage the snapshot, which @snapshot then receives. */
RvLayerId rv_compare_bar_get_other(RvCompareBar *self, RvPane *snapshot);

/* Where the wipe stands, from 0 to 1. */
GtkAdjustment *rv_compare_bar_get_wipe(RvCompareBar *self);
