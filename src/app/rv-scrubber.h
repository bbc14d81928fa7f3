/* Chooses a video's frame. It hides itself for a still. */
#pragma once

#include "rv-document.h"

#include <gtk/gtk.h>

#define RV_TYPE_SCRUBBER (rv_scrubber_get_type())
G_DECLARE_FINAL_TYPE(RvScrubber, rv_scrubber, RV, SCRUBBER, GtkBox)

void rv_scrubber_bind(RvScrubber *self, RvDocument *document);
