#include "rv-screen-window.h"

#include "rv-arrangement.h"
#include "rv-formats.h"
#include "rv-renderer.h"
#include "rv-widgets.h"

struct _RvScreenWindow {
    GtkWindow parent;
    GtkWidget *owner;
    GtkGLArea *area;
    GtkWidget *waiting;
    RvPreview *preview;
    RvRenderer *renderer;
    RvLayer *layer;
    RvWarping warping;
    guint resizing;
};

G_DEFINE_FINAL_TYPE(RvScreenWindow, rv_screen_window, GTK_TYPE_WINDOW)

static int count_pixels(RvScreenWindow *self, GtkOrientation orientation)
{
    return gtk_widget_get_size(GTK_WIDGET(self->area), orientation) *
           gtk_widget_get_scale_factor(GTK_WIDGET(self));
}

/* A television stretches each half of its screen over the whole, so each eye gets bars of its own.
 * Interleaved rows start on an even one. */
static void draw_side(RvScreenWindow *self, RvView view, int side)
{
    const RvPlan *plan = rv_preview_get_plan(self->preview);
    const RvFormat *format = rv_format_chosen(plan->settings);
    const gboolean is_pair = format->kind == RV_FORMAT_PAIR;
    const gboolean is_squeezed = is_pair && !g_str_has_prefix(format->id, "cross");
    const int across = 1 + (is_squeezed && format->layout.packing == RV_PACK_BESIDE);
    const int down = 1 + (is_squeezed && format->layout.packing == RV_PACK_ABOVE);
    RvExtent shape = is_pair ? plan->source->extent : (RvExtent){self->layer->width, self->layer->height};
    if (is_pair && !is_squeezed)
        rv_layout_pack_size(&format->layout, &shape.width, &shape.height);
    const double scale = MIN((double)view.width / shape.width, (double)view.height / shape.height);
    const int width = MAX((int)lround(scale * shape.width) / across, 1);
    const int height = MAX((int)lround(scale * shape.height) / down, 1);
    const int column = side * (across - 1), row = side * (down - 1);
    view.clip = (RvRect){column * view.width / 2 + (view.width / across - width) / 2,
                         row * view.height / 2 + (view.height / down - height) / 4 * 2, width, height};
    memcpy(view.picture,
           (const float[]){(float)(view.clip.x - column * width), (float)(view.clip.y - row * height),
                           (float)(across * width), (float)(down * height)},
           sizeof view.picture);
    if (side >= across * down)
        return;
    if (self->warping.nearness)
        rv_renderer_draw_stereo(self->renderer, self->layer, &self->warping, &view);
    else
        rv_renderer_draw(self->renderer, self->layer, NULL, &view);
}

static gboolean render(RvScreenWindow *self)
{
    const RvView view = {.width = count_pixels(self, GTK_ORIENTATION_HORIZONTAL),
                         .height = count_pixels(self, GTK_ORIENTATION_VERTICAL),
                         .opacity = 1};
    if (!self->renderer && !(self->renderer = rv_renderer_new(NULL)))
        return TRUE;
    rv_renderer_draw(self->renderer, NULL, NULL, &view);
    for (int side = 0; side < 2 && self->layer; side++)
        draw_side(self, view, side);
    rv_renderer_end_frame(self->renderer);
    return TRUE;
}

static void redraw(RvScreenWindow *self)
{
    gtk_widget_set_visible(self->waiting, FALSE);
    gtk_gl_area_queue_render(self->area);
}

static void receive(RvScreenWindow *self, const RvDelivery *delivery)
{
    if (delivery->target.purpose != RV_FOR_SCREEN)
        return;
    rv_layer_replace(&self->warping.nearness, NULL);
    rv_layer_replace(&self->layer, delivery->layer);
    redraw(self);
}

static void show_live(RvScreenWindow *self, const RvLiveFrame *live)
{
    rv_layer_replace(&self->layer, rv_live_frame_stereo(live, rv_preview_get_plan(self->preview)->settings,
                                                        &self->warping));
    redraw(self);
}

static void announce_size(gpointer data)
{
    RvScreenWindow *self = data;
    self->resizing = 0;
    rv_preview_set_screen(self->preview, count_pixels(self, GTK_ORIENTATION_HORIZONTAL),
                          count_pixels(self, GTK_ORIENTATION_VERTICAL));
}

/* GTK calls this while it draws, when listeners may not change the layout. */
static void resize(RvScreenWindow *self)
{
    if (!self->resizing)
        self->resizing = g_idle_add_once(announce_size, self);
}

static void leave(RvScreenWindow *self)
{
    g_clear_handle_id(&self->resizing, g_source_remove);
    if (self->renderer)
        gtk_gl_area_make_current(self->area);
    g_clear_pointer(&self->renderer, rv_renderer_free);
    g_signal_handlers_disconnect_by_data(self->preview, self);
    rv_preview_set_screen(self->preview, 0, 0);
    g_clear_object(&self->preview);
}

/* The keys of playback work as in the window that it belongs to. */
static gboolean press_key(RvScreenWindow *self, guint key)
{
    static const struct {
        guint key;
        int target;
        const char *action;
    } keys[] = {{GDK_KEY_space, 0, "timeline.play"}, {GDK_KEY_k, 0, "timeline.play"},
                {GDK_KEY_j, -1, "timeline.shuttle"}, {GDK_KEY_l, 1, "timeline.shuttle"},
                {GDK_KEY_comma, -1, "win.frame"},    {GDK_KEY_period, 1, "win.frame"},
                {GDK_KEY_Home, 0, "timeline.start"}, {GDK_KEY_y, 0, "timeline.loop"}};
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        if (keys[i].key == gdk_keyval_to_lower(key))
            return gtk_widget_activate_action_variant(
                self->owner, keys[i].action, keys[i].target ? g_variant_new_int32(keys[i].target) : NULL);
    if (key == GDK_KEY_Escape || key == GDK_KEY_F12)
        gtk_window_close(GTK_WINDOW(self));
    return FALSE;
}

static void finalize(GObject *object)
{
    rv_layer_unref(RV_SCREEN_WINDOW(object)->layer);
    rv_layer_unref(RV_SCREEN_WINDOW(object)->warping.nearness);
    G_OBJECT_CLASS(rv_screen_window_parent_class)->finalize(object);
}

static void rv_screen_window_class_init(RvScreenWindowClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void rv_screen_window_init(RvScreenWindow *self)
{
    self->area = GTK_GL_AREA(gtk_gl_area_new());
    rv_set_accessible_name(self->area, _("Stereo picture"));
    self->waiting = g_object_new(GTK_TYPE_LABEL, "label", _("The picture is on its way. Escape goes back."),
                                 "css-classes", (const char *[]){"osd", "title-3", NULL}, NULL);
    GtkWidget *overlay = g_object_new(GTK_TYPE_OVERLAY, "child", self->area, NULL);
    gtk_overlay_add_overlay(GTK_OVERLAY(overlay), self->waiting);
    gtk_window_set_child(GTK_WINDOW(self), overlay);
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), "none");
    g_signal_connect_swapped(self->area, "render", G_CALLBACK(render), self);
    g_signal_connect_swapped(self->area, "resize", G_CALLBACK(resize), self);
    g_signal_connect_swapped(self->area, "unrealize", G_CALLBACK(leave), self);
    GtkEventController *keys = gtk_event_controller_key_new();
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(press_key), self);
    gtk_widget_add_controller(GTK_WIDGET(self), keys);
}

/* TRUE if @owner had one. */
static gboolean close_screen(GtkWidget *owner)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (const GList *window = windows; window; window = window->next) {
        if (RV_IS_SCREEN_WINDOW(window->data) && RV_SCREEN_WINDOW(window->data)->owner == owner) {
            gtk_window_destroy(window->data);
            return TRUE;
        }
    }
    return FALSE;
}

static void open_screen(GSimpleAction *action, GVariant *number, gpointer owner)
{
    GdkDisplay *display = gtk_widget_get_display(owner);
    const int index = g_variant_get_int32(number);
    g_autoptr(GdkMonitor) chosen =
        index < 0 ? NULL : g_list_model_get_item(gdk_display_get_monitors(display), (guint)index);
    GdkMonitor *monitor =
        chosen ? chosen : gdk_display_get_monitor_at_surface(display, gtk_native_get_surface(owner));
    if ((close_screen(owner) && !chosen) || !monitor)
        return;
    GdkRectangle place;
    gdk_monitor_get_geometry(monitor, &place);
    RvScreenWindow *self =
        g_object_new(RV_TYPE_SCREEN_WINDOW, "title", _("Stereo Screen"), "decorated", FALSE, "default-width",
                     place.width, "default-height", place.height, NULL);
    self->owner = owner;
    self->preview = g_object_ref(g_object_get_data(G_OBJECT(action), "preview"));
    rv_follow(self->preview, "delivered", receive, self);
    rv_follow(self->preview, "live", show_live, self);
    gtk_window_fullscreen_on_monitor(GTK_WINDOW(self), monitor);
    gtk_window_present(GTK_WINDOW(self));
}

static void list_monitors(GMenu *menu)
{
    GListModel *monitors = gdk_display_get_monitors(gdk_display_get_default());
    g_menu_remove_all(menu);
    for (guint i = 0; i < g_list_model_get_n_items(monitors); i++) {
        g_autoptr(GdkMonitor) monitor = g_list_model_get_item(monitors, i);
        GdkRectangle place;
        gdk_monitor_get_geometry(monitor, &place);
        const char *model = gdk_monitor_get_model(monitor);
        g_autofree char *name =
            g_strdup_printf("_%u  %s  (%d × %d)", i + 1, model ? model : "", place.width, place.height);
        g_autofree char *action = g_strdup_printf("win.screen(%u)", i);
        g_menu_append(menu, name, action);
    }
}

void rv_screen_actions_add(GtkApplicationWindow *window, RvPreview *preview, GMenu *menu)
{
    GActionMap *map = G_ACTION_MAP(window);
    g_action_map_add_action_entries(map, &(GActionEntry){"screen", open_screen, "i"}, 1, window);
    g_object_set_data(G_OBJECT(g_action_map_lookup_action(map, "screen")), "preview", preview);
    rv_action_enable_with(map, "screen", rv_preview_get_document(preview), "has-source");
    g_signal_connect(window, "unrealize", G_CALLBACK(close_screen), NULL);
    rv_follow(gdk_display_get_monitors(gdk_display_get_default()), "items-changed", list_monitors, menu);
    list_monitors(menu);
}
