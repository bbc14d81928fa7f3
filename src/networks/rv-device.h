/* What this machine runs networks with. Any thread may call these. */
#pragma once

#include "rv-key.h"

typedef enum { RV_ARITHMETIC_F32, RV_ARITHMETIC_BF16, RV_ARITHMETIC_INT8 } RvArithmetic;

/* The processor's quickest, unless RELIEVO_ARITHMETIC names another. */
RvArithmetic rv_device_arithmetic(void);

/* OpenVINO's name for an integrated GPU, or what RELIEVO_DEVICE names. NULL if there is none. */
const char *rv_device_find_accelerator(void);
/* Whether DINOv2 runs there. It starts as FALSE. */
void rv_device_set_accelerated(gboolean is_accelerated);
gboolean rv_device_is_accelerated(void);

/* Stands for all that decides how networks and kernels round here. It does not load OpenVINO's plugins. */
RvKey rv_device_key(void);
