/* Shorthand for signals. */
#pragma once

#include <glib-object.h>

/* Calls @function with @self first, for as long as @self lives. */
#define rv_follow(emitter, signal, function, self)                                                           \
    g_signal_connect_object(emitter, signal, G_CALLBACK(function), self, G_CONNECT_SWAPPED)

/* A signal that returns nothing, and takes nothing or one pointer. */
static inline guint rv_signal_new(gpointer class, const char *name, gboolean takes_pointer)
{
    return g_signal_new(name, G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                        takes_pointer, G_TYPE_POINTER);
}
