/* Asking the user: questions with buttons, and file dialogs. None of them waits. */
#pragma once

#include "rv-error.h"

#include <adwaita.h>

typedef struct {
    /* Gets the button's id or the chosen path. It is not called if the user cancels, or the window has gone.
     */
    void (*answered)(gpointer data, const char *answer);
    gpointer data;
    GDestroyNotify free_data; /* Optional. Called in any case, afterwards. */
} RvReply;

#define RV_REPLY(function, data) ((RvReply){function, data, NULL})

/* Asks over @widget's window. The answers are NULL-terminated pairs of id and label, after Cancel; "discard"
 * looks destructive and "save" is the default. Closing the dialog that is returned cancels. */
GtkWindow *rv_ask(gpointer widget, const char *heading, const char *body, RvReply reply,
                  ...) G_GNUC_NULL_TERMINATED;

/* The answers are "distance" and "nearness". */
void rv_ask_what_white_means(gpointer widget, RvReply reply);

/* In a dialog over the window around @widget. The message is not markup. */
void rv_show_error(gpointer widget, const char *message);

/* Asks for a local file or folder that exists. The dialog is returned so that filters can be set. */
GtkFileChooser *rv_choose_file(gpointer widget, const char *title, GtkFileChooserAction action,
                               RvReply reply);
/* Starts in the folder of @path, which may be NULL. */
void rv_suggest_folder(GtkFileChooser *chooser, const char *path);

typedef struct {
    const char *title;
    const char *beside;  /* The file whose folder and stem are proposed. NULL stands for the sample. */
    const char *suffix;  /* What follows that stem. May be NULL. */
    const char *endings; /* Those that are allowed, separated by spaces. The first is proposed. */
    gboolean is_export;  /* The folder is proposed to which the last export went, if that was not beside its
                            source. */
} RvNaming;

/* Asks for a name to save under. The answer is exactly what the dialog has granted, and may be replaced. A
 * sandbox grants no other name, so one without an allowed ending is not mended but proposed anew. */
void rv_choose_name(gpointer widget, const RvNaming *naming, RvReply reply);
