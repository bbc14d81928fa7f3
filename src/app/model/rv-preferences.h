/* What is remembered of this user, whatever the project. */
#pragma once

#include <gio/gio.h>

/* NULL if the schema has not been installed. It lasts as long as the program. */
GSettings *rv_preferences(void);

/* Without the schema, these give "" and do nothing. */
char *rv_recall(const char *key);
void rv_remember(const char *key, const char *text);

/* The audience that was last exported for, or "", and whether its eyes were swapped. */
char *rv_recall_audience(gboolean *is_swapped);
void rv_remember_audience(const char *id, gboolean is_swapped);
