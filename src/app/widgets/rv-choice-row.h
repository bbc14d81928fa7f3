/* A combo row whose items are known by their ids. */
#pragma once

#include <adwaita.h>

/* Pairs of an id and its title. The ids must last. */
GArray *rv_choices_new(void);
void rv_choices_add(GArray *choices, const char *id, const char *title);

/* Chooses @wanted if it is among them, and else the first. It may be NULL. */
void rv_choice_row_fill(AdwComboRow *row, GArray *choices, const char *wanted);
/* Nothing changes if there is no such item. */
void rv_choice_row_choose(AdwComboRow *row, const char *id);
/* "" if it has no items. */
const char *rv_choice_row_get(AdwComboRow *row);
