/* The product's error domain, and the few macros that every layer shares. */
#pragma once

#include <gio/gio.h>
#include <glib/gi18n.h>

#define RV_ERROR (rv_error_quark())

typedef enum {
    RV_ERROR_FAILED,   /* A file or a device let us down. */
    RV_ERROR_USAGE,    /* The request itself is wrong. */
    RV_ERROR_ABSENT,   /* Nothing to work on, which is normal: motion in a still. */
    RV_ERROR_MISSING,  /* Something that the user could install is not there. */
    RV_ERROR_EXISTS,   /* An output would replace a file. */
    RV_ERROR_DOUBTFUL, /* The input could be used, but the result would probably be wrong. */
} RvError;

GQuark rv_error_quark(void);

/* Sets @error and returns FALSE, so that a failing path is one statement. */
gboolean rv_fail(GError **error, RvError code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Puts @path before the message of @error and returns FALSE. */
gboolean rv_blame(GError **error, const char *path);

/* Both at once, with RV_ERROR_FAILED: "PATH: CAUSE". */
gboolean rv_fail_on(GError **error, const char *path, const char *cause);

/* Where long work says how far it is. A NULL pointer or function is allowed. */
typedef struct {
    void (*report)(const char *activity, double fraction, gpointer data);
    gpointer data;
} RvProgress;

/* @activity is translated, and @fraction runs from 0 to 1. */
void rv_progress_report(const RvProgress *progress, const char *activity, double fraction);

/* Work is cancelled through the calling thread's current GCancellable, so kernels need no extra argument. */
gboolean rv_check_not_cancelled(GError **error);
