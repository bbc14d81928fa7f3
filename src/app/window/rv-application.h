#pragma once

#include <adwaita.h>

#define RV_TYPE_APPLICATION (rv_application_get_type())
G_DECLARE_FINAL_TYPE(RvApplication, rv_application, RV, APPLICATION, AdwApplication)

RvApplication *rv_application_new(void);
