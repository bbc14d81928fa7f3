/* The views that set the chosen layer against a second one: "beside", "wipe", "flip" and "difference". */
#pragma once

#include "rv-viewer.h"

#define RV_TYPE_COMPARE_BAR (rv_compare_bar_get_type())
G_DECLARE_FINAL_TYPE(RvCompareBar, rv_compare_bar, RV, COMPARE_BAR, GtkBox)

void rv_compare_bar_bind(RvCompareBar *self, RvViewer *viewer);
/* Makes a live layer the second one. */
void rv_compare_bar_choose(RvCompareBar *self, RvLayerId id);
/* Freezes the chosen layer as the second one, and compares with it. */
void rv_compare_bar_take_snapshot(RvCompareBar *self);
