/* The screen's own pixels, of which GTK's may cover a fraction such as 1.25 or 1.5. */
#pragma once

#include <gtk/gtk.h>

/* How many of them one of @widget's pixels covers. */
double rv_device_scale(GtkWidget *widget);
/* The small move, in @widget's pixels, that brings its corner onto the corner of one of them. */
graphene_point_t rv_device_snap(GtkWidget *widget, double scale);
