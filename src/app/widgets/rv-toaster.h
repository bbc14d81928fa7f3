/* Shows toasts one at a time. libadwaita 1.2 uses freed memory when one is dismissed while another leaves. */
#pragma once

#include <adwaita.h>

typedef struct RvToaster RvToaster;

RvToaster *rv_toaster_new(void);
/* @text is not markup. It is dropped if the same is shown or waits. */
void rv_toaster_add(RvToaster *toaster, AdwToastOverlay *overlay, const char *text);
void rv_toaster_free(RvToaster *toaster);
