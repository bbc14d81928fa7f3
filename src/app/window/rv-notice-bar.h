/* Says what matters about the source, the models, the edits and the parallax. Hidden while there is nothing.
 */
#pragma once

#include "rv-preview.h"

#include <gtk/gtk.h>

#define RV_TYPE_NOTICE_BAR (rv_notice_bar_get_type())
G_DECLARE_FINAL_TYPE(RvNoticeBar, rv_notice_bar, RV, NOTICE_BAR, GtkBox)

/* It follows the plans of @preview. */
void rv_notice_bar_bind(RvNoticeBar *self, RvPreview *preview);
