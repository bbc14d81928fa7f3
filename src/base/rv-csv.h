/* Tables for spreadsheets, as in RFC 4180. Each cell is followed by a comma until its row is ended. */
#pragma once

#include <glib.h>

/* A text that a spreadsheet would take for a formula gets an apostrophe before it. */
void rv_csv_add_text(GString *csv, const char *text);
/* NaN leaves the cell empty. */
void rv_csv_add_number(GString *csv, double number);
void rv_csv_end_row(GString *csv);
