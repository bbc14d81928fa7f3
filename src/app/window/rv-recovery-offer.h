/* Asks about each piece of work that a crash has left behind. */
#pragma once

#include "rv-window.h"

/* The first that is recovered goes into @window if that is empty, and each other into a new one. */
void rv_offer_recovery(RvWindow *window);
