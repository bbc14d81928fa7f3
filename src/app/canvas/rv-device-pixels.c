#include "rv-device-pixels.h"

#include <math.h>

double rv_device_scale(GtkWidget *widget)
{
#if GTK_CHECK_VERSION(4, 12, 0)
    GtkNative *native = gtk_widget_get_native(widget);
    if (native && gtk_native_get_surface(native))
        return gdk_surface_get_scale(gtk_native_get_surface(native));
#endif
    return gtk_widget_get_scale_factor(widget);
}

graphene_point_t rv_device_snap(GtkWidget *widget, double scale)
{
    GtkNative *native = gtk_widget_get_native(widget);
    graphene_point_t corner;
    if (!native || !gtk_widget_compute_point(widget, GTK_WIDGET(native), graphene_point_zero(), &corner))
        return *graphene_point_zero();
    double x, y;
    gtk_native_get_surface_transform(native, &x, &y);
    x += corner.x;
    y += corner.y;
    return (graphene_point_t){(float)(round(x * scale) / scale - x), (float)(round(y * scale) / scale - y)};
}
