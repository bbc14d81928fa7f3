#include "rv-widgets.h"

static void release_picture(gpointer picture)
{
    rv_picture_unref(picture);
}

GdkTexture *rv_texture_new(const RvPicture *picture)
{
    const gsize stride = (gsize)picture->width * 4;
    g_autoptr(GBytes) bytes = g_bytes_new_with_free_func(
        rv_picture_rgba8(picture, 0), stride * picture->height, release_picture, rv_picture_ref(picture));
    return gdk_memory_texture_new(picture->width, picture->height, GDK_MEMORY_R8G8B8A8, bytes, stride);
}

void rv_show_picture(GtkPicture *widget, const RvPicture *picture)
{
    g_autoptr(GdkTexture) texture = picture ? rv_texture_new(picture) : NULL;
    gtk_picture_set_paintable(widget, GDK_PAINTABLE(texture));
}

GtkWidget *rv_thumbnail_new(int width, int height, GtkPicture **picture)
{
    /* An overlay does not measure what lies over it, so the picture's own size stays out of the layout. */
    GtkWidget *frame =
        g_object_new(GTK_TYPE_OVERLAY, "width-request", width, "height-request", height, "overflow",
                     GTK_OVERFLOW_HIDDEN, "halign", GTK_ALIGN_CENTER, "valign", GTK_ALIGN_CENTER, NULL);
    *picture = GTK_PICTURE(gtk_picture_new());
    gtk_overlay_add_overlay(GTK_OVERLAY(frame), GTK_WIDGET(*picture));
    gtk_widget_add_css_class(frame, "thumbnail");
    return frame;
}

static void set_up_label(gpointer shrinks, GtkListItem *item)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize",
                                    shrinks ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_NONE, NULL);
    gtk_list_item_set_child(item, label);
}

static void bind_label(gpointer factory G_GNUC_UNUSED, GtkListItem *item)
{
    gtk_label_set_text(GTK_LABEL(gtk_list_item_get_child(item)),
                       gtk_string_object_get_string(gtk_list_item_get_item(item)));
}

void rv_list_show_texts(gpointer list, const char *property, gboolean shrinks)
{
    g_autoptr(GtkListItemFactory) factory = gtk_signal_list_item_factory_new();
    g_signal_connect_swapped(factory, "setup", G_CALLBACK(set_up_label), GINT_TO_POINTER(shrinks));
    g_signal_connect(factory, "bind", G_CALLBACK(bind_label), NULL);
    g_object_set(list, property, factory, NULL);
}

void rv_string_list_update(GtkStringList *list, const char *const *texts)
{
    const guint count = g_list_model_get_n_items(G_LIST_MODEL(list));
    guint same = 0;
    while (same < count && g_strcmp0(gtk_string_list_get_string(list, same), texts[same]) == 0)
        same++;
    if (same < count || texts[same])
        gtk_string_list_splice(list, same, count - same, texts + same);
}

void rv_drop_down_let_shrink(GtkDropDown *drop_down)
{
    rv_list_show_texts(drop_down, "factory", TRUE);
    rv_list_show_texts(drop_down, "list-factory", FALSE);
}

void rv_menu_add_file(GMenu *menu, const char *name, const char *action, const char *address)
{
    g_autoptr(GString) label = g_string_new(name);
    g_string_replace(label, "_", "__", 0);
    g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);
    g_menu_item_set_action_and_target(item, action, "s", address);
    g_menu_append_item(menu, item);
}

void rv_menu_button_update(GtkMenuButton *button, GMenuModel *menu)
{
    if (gtk_menu_button_get_menu_model(button) != menu)
        gtk_menu_button_set_menu_model(button, menu);
}

void rv_action_enable_with(GActionMap *map, const char *name, gpointer object, const char *flag)
{
    g_object_bind_property(object, flag, g_action_map_lookup_action(map, name), "enabled",
                           G_BINDING_SYNC_CREATE);
}

void rv_action_add_toggle(GActionMap *map, const char *name, gpointer object, const char *flag)
{
    g_autoptr(GPropertyAction) action = g_property_action_new(name, object, flag);
    g_action_map_add_action(map, G_ACTION(action));
}

int rv_compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

gboolean rv_is_in_living_window(GtkWidget *widget)
{
    GtkRoot *window = gtk_widget_get_root(widget);
    return window && gtk_widget_get_realized(GTK_WIDGET(window));
}

void rv_set_accessible_name(gpointer widget, const char *name)
{
    gtk_accessible_update_property(widget, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

void rv_toast(gpointer widget, const char *text)
{
    gtk_widget_activate_action(widget, "win.toast", "s", text);
}

void rv_commit_typing(GtkWindow *window)
{
    GtkWidget *focus = gtk_window_get_focus(window);
    GtkWidget *field = focus && GTK_IS_TEXT(focus) ? gtk_widget_get_parent(focus) : NULL;
    if (field && GTK_IS_SPIN_BUTTON(field))
        gtk_spin_button_update(GTK_SPIN_BUTTON(field));
    else if (field && GTK_IS_ENTRY(field))
        g_signal_emit_by_name(field, "activate");
}

void rv_box_clear(GtkBox *box)
{
    for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(box)));)
        gtk_box_remove(box, child);
}

void rv_show_equation(GtkLabel *label, const char *equation, const char *symbols)
{
    g_autoptr(GString) lines = g_string_new(equation);
    g_string_replace(lines, ";  ", "\n", 0);
    g_autofree char *markup =
        symbols ? g_markup_printf_escaped("%s\n<span font_family='sans' size='85%%'>%s</span>", lines->str,
                                          _(symbols))
                : g_markup_escape_text(lines->str, -1);
    gtk_label_set_markup(label, markup);
    gtk_widget_set_visible(GTK_WIDGET(label), equation != NULL);
}
