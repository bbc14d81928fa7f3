/* The stages in pipeline order, each with a thumbnail, its time, and a mark while it is out of date. */
#pragma once

#include "rv-preview.h"

#include <gtk/gtk.h>

#define RV_TYPE_STAGE_LIST (rv_stage_list_get_type())
G_DECLARE_FINAL_TYPE(RvStageList, rv_stage_list, RV, STAGE_LIST, GtkBox)

/* It lists the stages of @preview, and chooses among them. */
void rv_stage_list_bind(RvStageList *self, RvPreview *preview);

/* Chooses the listed stage after the chosen one, or with -1 the one before. */
void rv_stage_list_step(RvStageList *self, int direction);
