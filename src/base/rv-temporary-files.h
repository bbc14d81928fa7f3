/* Unfinished files, which must not outlive the run that makes them. */
#pragma once

#include <glib.h>

/* Until rv_temporary_file_forget(), a signal that ends the program removes @path: a file, or a folder if it
 * is empty.
 */
void rv_temporary_file_add(const char *path);
void rv_temporary_file_forget(const char *path);

/* Removes all that is noted, and ends the program by @signal_number. */
G_NORETURN void rv_temporary_files_remove_and_die(int signal_number);

typedef void (*RvSignalFunc)(int signal_number);

/* Calls @function in @context for each signal that asks the program to end, unless that is being ignored. */
void rv_watch_ending_signals(GMainContext *context, RvSignalFunc function);

/* Makes a hidden file in @folder and returns its path. @lock receives a descriptor that keeps other runs from
 * taking it for a leftover. What killed runs have left there is removed. NULL with errno on failure. */
char *rv_partial_file_new(const char *folder, int *lock);
/* Removes it, if it is still there, and frees @path. */
void rv_partial_file_drop(char *path, int lock);
