/* What a window offers before anything is open. */
#pragma once

#include <adwaita.h>

#define RV_TYPE_START_PAGE (rv_start_page_get_type())
G_DECLARE_FINAL_TYPE(RvStartPage, rv_start_page, RV, START_PAGE, AdwBin)

void rv_start_page_set_lessons(RvStartPage *self, GMenuModel *lessons);
