/* Small things that several widgets need. */
#pragma once

#include "rv-error.h"
#include "rv-image.h"
#include "rv-signals.h"

#include <adwaita.h>

#define RV_UI(name) "/org/relievo/Relievo/" name ".ui"

GdkTexture *rv_texture_new(const RvPicture *picture);

/* NULL clears it. */
void rv_show_picture(GtkPicture *widget, const RvPicture *picture);

/* A picture that is given exactly this much room, whatever it shows. @picture receives the GtkPicture. */
GtkWidget *rv_thumbnail_new(int width, int height, GtkPicture **picture);

/* Gives the factory @property of a list of GtkStringObjects plain labels. */
void rv_list_show_texts(gpointer list, const char *property, gboolean shrinks);
/* Lets the button be narrower than its text. The list still shows all of each item. */
void rv_drop_down_let_shrink(GtkDropDown *drop_down);
/* An item that activates @action with @address. @name is shown as it is. */
void rv_menu_add_file(GMenu *menu, const char *name, const char *action, const char *address);
/* For sorting an array of texts. */
int rv_compare_texts(const void *a, const void *b);

/* Names a control for screen readers. */
void rv_set_accessible_name(gpointer widget, const char *name);

/* Shows @text as a toast in the window around @widget. It is not markup. */
void rv_toast(gpointer widget, const char *text);

typedef void (*RvChosenFunc)(gpointer widget, const char *path);

/* Asks a question over @widget's window. The answers are NULL-terminated pairs of id and label, after Cancel;
 * "discard" looks destructive and "save" is the default. @chosen gets the id unless the user cancels. */
void rv_ask(gpointer widget, const char *heading, const char *body, RvChosenFunc chosen,
            ...) G_GNUC_NULL_TERMINATED;

/* The answers are "distance" and "nearness". */
void rv_ask_what_white_means(gpointer widget, RvChosenFunc chosen);

/* Asks for a local file or folder, and calls @chosen unless the user cancels or @widget is gone. The
 * dialog is returned so that a name or filters can be set. */
GtkFileChooser *rv_choose_file(gpointer widget, const char *title, GtkFileChooserAction action,
                               RvChosenFunc chosen);

/* Proposes saving beside @source_path, under its stem and @ending. NULL stands for the sample. */
void rv_suggest_name(GtkFileChooser *chooser, const char *source_path, const char *ending);
void rv_suggest_folder(GtkFileChooser *chooser, const char *source_path);
