#include "rv-long-work.h"

#include <glib/gi18n.h>

enum { LONG_SECONDS = 30 };

RvLongWork rv_long_work_begin(void)
{
    GtkApplication *application = GTK_APPLICATION(g_application_get_default());
    return (RvLongWork){
        gtk_application_inhibit(application, NULL, GTK_APPLICATION_INHIBIT_SUSPEND, _("Converting")),
        g_get_monotonic_time()};
}

void rv_long_work_notify(const RvLongWork *work, GtkWindow *window, const char *title, const char *body)
{
    GApplication *application = g_application_get_default();
    const gboolean was_watched = gtk_window_is_active(window) &&
                                 g_get_monotonic_time() - work->start < LONG_SECONDS * G_TIME_SPAN_SECOND;
    if (was_watched || !g_application_get_dbus_connection(application))
        return;
    g_autofree char *valid = g_utf8_make_valid(body, -1);
    g_autoptr(GNotification) notification = g_notification_new(title);
    /* Some desktops take markup in the body. */
    g_notification_set_body(notification, g_strdelimit(valid, "<>", ' '));
    g_application_send_notification(application, NULL, notification);
}

void rv_long_work_end(RvLongWork *work)
{
    if (work->inhibition)
        gtk_application_uninhibit(GTK_APPLICATION(g_application_get_default()), work->inhibition);
    work->inhibition = 0;
}
