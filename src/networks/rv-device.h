/* What this machine can run networks with. Any thread may call these. */
#pragma once

#include "rv-key.h"

typedef struct {
    gboolean integers; /* For the graphs that have such a twin. */
    gboolean bfloat16;
} RvArithmetic;

/* The processor's quickest, unless RELIEVO_ARITHMETIC names another. */
RvArithmetic rv_device_arithmetic(void);

typedef enum { RV_CARD_NEVER, RV_CARD_IF_QUICKER, RV_CARD_EVEN_IF_SLOWER } RvCardUse;

/* Never, unless the runtime for graphics cards is installed and there may be a card. RELIEVO_DEVICE can say
 * "cpu" or "card". This loads nothing. */
RvCardUse rv_device_card_use(void);
/* The path of one of that runtime's libraries. */
char *rv_device_card_library(const char *name);

/* Stands for all that decides how networks and kernels round here. It does not load OpenVINO's plugins. */
RvKey rv_device_key(void);
