/* Properties that an object works out from its state, and that widgets bind to. */
#pragma once

#include <glib-object.h>

/* Emits "notify" for each of @specs whose value differs from that in @announced, and brings that up to date.
 * Both are indexed from 1 up to @end, and @announced starts zeroed. The values must need no freeing. */
void rv_notify_changes(GObject *object, GParamSpec *const *specs, GValue *announced, int end);

/* Read-only. */
GParamSpec *rv_flag_spec(const char *name);
GParamSpec *rv_number_spec(const char *name);
