/* The control for one number of a lesson's scene. */
#pragma once

#include "rv-lesson.h"

#include <gtk/gtk.h>

/* It changes @scene, which must outlive it, and then calls @moved. */
GtkWidget *rv_scene_slider_new(const RvParameter *number, RvLessonScene *scene, void (*moved)(gpointer data),
                               gpointer data);
