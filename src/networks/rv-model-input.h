/* Bringing a picture to the size and the scale that a network takes. */
#pragma once

#include "rv-image.h"

typedef enum { RV_INPUT_IMAGENET, RV_INPUT_UNIT, RV_INPUT_BYTES, RV_INPUT_CENTRED } RvModelInput;

/* From the first three channels of @colour, which run from 0 to 1. */
RvImage *rv_model_input(const RvImage *colour, int width, int height, RvModelInput input);
