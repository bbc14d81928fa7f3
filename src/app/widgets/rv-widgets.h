/* Small things that several widgets need. */
#pragma once

#include "rv-error.h"
#include "rv-picture.h"
#include "rv-signals.h"

#include <adwaita.h>

#define RV_UI(name) "/org/relievo/Relievo/" name ".ui"

/* It shares the picture's memory. */
GdkTexture *rv_texture_new(const RvPicture *picture);

/* NULL clears it. */
void rv_show_picture(GtkPicture *widget, const RvPicture *picture);

/* A picture that is given exactly this much room, whatever it shows. @picture receives the GtkPicture. */
GtkWidget *rv_thumbnail_new(int width, int height, GtkPicture **picture);

/* Gives the factory @property of a list of GtkStringObjects plain labels. */
void rv_list_show_texts(gpointer list, const char *property, gboolean shrinks);
/* Makes @list hold the NULL-terminated @texts, and leaves alone those at its start that it holds already. */
void rv_string_list_update(GtkStringList *list, const char *const *texts);
/* Lets the button be narrower than its text. The list still shows all of each item. */
void rv_drop_down_let_shrink(GtkDropDown *drop_down);
/* An item that activates @action with @address. @name is shown as it is. */
void rv_menu_add_file(GMenu *menu, const char *name, const char *action, const char *address);
/* Gives it @menu, and leaves it open if it has that already. */
void rv_menu_button_update(GtkMenuButton *button, GMenuModel *menu);
/* Keeps the action of that name enabled while the @flag property of @object is set. */
void rv_action_enable_with(GActionMap *map, const char *name, gpointer object, const char *flag);

/* Adds an action that toggles the @flag property of @object. */
void rv_action_add_toggle(GActionMap *map, const char *name, gpointer object, const char *flag);

void rv_box_clear(GtkBox *box);
/* Shows an equation with each part on a line of its own, over its translated @symbols, which may be NULL.
 * Without an equation, it hides @label. */
void rv_show_equation(GtkLabel *label, const char *equation, const char *symbols);
/* For sorting an array of texts. */
int rv_compare_texts(const void *a, const void *b);

/* FALSE once its window has been closed, although something may still hold the widget. */
gboolean rv_is_in_living_window(GtkWidget *widget);

/* Names a control for screen readers. */
void rv_set_accessible_name(gpointer widget, const char *name);

/* Shows @text as a toast in the window around @widget. It is not markup. */
void rv_toast(gpointer widget, const char *text);

/* Makes what is typed into the focused field of @window count, as Return would. */
void rv_commit_typing(GtkWindow *window);
