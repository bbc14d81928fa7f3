/* A slider for one number of a lesson's scene. */
#pragma once

#include "rv-lesson.h"

#include <gtk/gtk.h>

/* It moves in the number's steps. After each, it sets that number in @scene and calls @moved with @data. */
GtkWidget *rv_scene_slider_new(const RvParameter *number, RvLessonScene *scene, void (*moved)(gpointer data),
                               gpointer data);
