/* The controls of one parameter, built from its entry in the stage's table. */
#pragma once

#include "rv-document.h"

#include <gtk/gtk.h>

#define RV_TYPE_PARAMETER_ROW (rv_parameter_row_get_type())
G_DECLARE_FINAL_TYPE(RvParameterRow, rv_parameter_row, RV, PARAMETER_ROW, GtkBox)

/* It shows and changes @setting of @document. */
GtkWidget *rv_parameter_row_new(RvDocument *document, RvSetting setting);

/* Where a number that is no setting is kept. */
typedef struct {
    gpointer owner; /* It lives as long as the row, and emits "changed". */
    double (*get)(gpointer owner, const RvParameter *number);
    void (*set)(gpointer owner, const RvParameter *number, double value);
} RvNumberStore;

GtkWidget *rv_number_row_new(RvNumberStore store, const RvParameter *number);

/* Its labels are then cut short where there is no room for them. */
void rv_parameter_row_let_shrink(RvParameterRow *self);
