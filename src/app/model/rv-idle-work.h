/* Lets a preparer work whenever a preview has nothing to do.
 *
 * Signal: "prepared", now and then while it does, and once after that. */
#pragma once

#include "rv-preparer.h"
#include "rv-preview.h"

#define RV_TYPE_IDLE_WORK (rv_idle_work_get_type())
G_DECLARE_FINAL_TYPE(RvIdleWork, rv_idle_work, RV, IDLE_WORK, GObject)

RvIdleWork *rv_idle_work_new(RvPreview *preview);
RvPreparer *rv_idle_work_get_preparer(RvIdleWork *self);

/* While it is held, as during an export, it does nothing. */
void rv_idle_work_set_held(RvIdleWork *self, gboolean is_held);
