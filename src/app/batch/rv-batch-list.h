/* A batch's photos and videos, each with its thumbnail and what has become of it, and after them what is
 * skipped. A click opens one in the main window. */
#pragma once

#include "rv-listing.h"

#include <adwaita.h>

#define RV_TYPE_BATCH_LIST (rv_batch_list_get_type())
G_DECLARE_FINAL_TYPE(RvBatchList, rv_batch_list, RV, BATCH_LIST, AdwBin)

/* Paths are shown from @folder on. */
void rv_batch_list_show(RvBatchList *self, const RvListing *listing, const char *folder);
/* Of the listing's item at @index. */
void rv_batch_list_set_status(RvBatchList *self, guint index, const char *text, gboolean is_error);
