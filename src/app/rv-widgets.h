/* Small things that several widgets need. */
#pragma once

#include "rv-error.h"
#include "rv-image.h"

#include <adwaita.h>

#define RV_UI(name) "/org/relievo/Relievo/" name ".ui"

/* Calls @function with @self first, for as long as @self lives. */
#define rv_follow(emitter, signal, function, self) g_signal_connect_object(emitter, signal, G_CALLBACK(function), self, G_CONNECT_SWAPPED)

GdkTexture *rv_texture_new(const RvPicture *picture);

/* NULL clears it. */
void rv_show_picture(GtkPicture *widget, const RvPicture *picture);

/* A picture that is given exactly this much room, whatever it shows. @picture receives the GtkPicture. */
GtkWidget *rv_thumbnail_new(int width, int height, GtkPicture **picture);

/* Names a control for screen readers. */
void rv_set_accessible_name(gpointer widget, const char *name);

/* Shows @text as a toast in the window around @widget. It is not markup. */
void rv_toast(gpointer widget, const char *text);

typedef void (*RvChosenFunc)(gpointer widget, const char *path);

/* Asks a question over @widget's window. The answers are NULL-terminated pairs of id and label, after Cancel;
 * "discard" looks destructive and "save" is the default. @chosen gets the id unless the user cancels. */
void rv_ask(gpointer widget, const char *heading, const char *body, RvChosenFunc chosen, ...) G_GNUC_NULL_TERMINATED;

/* Asks for a local file or folder, and calls @chosen unless the user cancels or @widget is gone. The
 * dialog is returned so that a name or filters can be set. */
GtkFileChooser *rv_choose_file(gpointer widget, const char *title, GtkFileChooserAction action,
                               RvChosenFunc chosen);

/* Proposes saving beside @source_path, under its stem and @ending. NULL stands for the sample. */
void rv_suggest_name(GtkFileChooser *chooser, const char *source_path, const char *ending);
