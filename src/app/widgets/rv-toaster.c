#include "rv-toaster.h"

/* Longer than a toast takes to leave. */
enum { PAUSE_MS = 500 };

typedef struct {
    AdwToast *toast;
    AdwToastOverlay *overlay;
} Entry;

struct RvToaster {
    GQueue entries; /* The first is shown, unless the timer runs. */
    guint timer;
};

RvToaster *rv_toaster_new(void)
{
    return g_new0(RvToaster, 1);
}

static void drop_first(RvToaster *toaster)
{
    g_autofree Entry *entry = g_queue_pop_head(&toaster->entries);
    g_signal_handlers_disconnect_by_data(entry->toast, toaster);
    g_object_unref(entry->toast);
}

static void show_first(gpointer data)
{
    RvToaster *toaster = data;
    const Entry *entry = g_queue_peek_head(&toaster->entries);
    toaster->timer = 0;
    if (entry)
        adw_toast_overlay_add_toast(entry->overlay, g_object_ref(entry->toast));
}

static void pause_before_next(RvToaster *toaster)
{
    drop_first(toaster);
    toaster->timer = g_timeout_add_once(PAUSE_MS, show_first, toaster);
}

void rv_toaster_add(RvToaster *toaster, AdwToastOverlay *overlay, const char *text)
{
    g_autofree char *markup = g_markup_escape_text(text, -1);
    for (const GList *link = toaster->entries.head; link; link = link->next)
        if (g_str_equal(adw_toast_get_title(((const Entry *)link->data)->toast), markup))
            return;
    const Entry entry = {adw_toast_new(markup), overlay};
    g_signal_connect_swapped(entry.toast, "dismissed", G_CALLBACK(pause_before_next), toaster);
    g_queue_push_tail(&toaster->entries, g_memdup2(&entry, sizeof entry));
    if (toaster->entries.length == 1 && !toaster->timer)
        show_first(toaster);
}

void rv_toaster_free(RvToaster *toaster)
{
    g_clear_handle_id(&toaster->timer, g_source_remove);
    while (toaster->entries.length > 0)
        drop_first(toaster);
    g_free(toaster);
}
