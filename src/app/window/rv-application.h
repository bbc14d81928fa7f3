#pragma once

#include <adwaita.h>

#define RV_TYPE_APPLICATION (rv_application_get_type())
G_DECLARE_FINAL_TYPE(RvApplication, rv_application, RV, APPLICATION, AdwApplication)

/* Each start of the program is an instance of its own. */
RvApplication *rv_application_new(void);
