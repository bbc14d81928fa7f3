/* Finding what a picture is of. */
#pragma once

#include "rv-image.h"

/* How much nearer each pixel is than its row: @nearness less its opening by a level line. The ground and a
 * wall that recedes to one side get 0. */
RvImage *rv_find_prominence(const RvImage *nearness);

/* From 0 to 1: how surely each pixel is part of the subject. @gaze, which is optional and of any size, says
 * what draws the eye. */
RvImage *rv_find_subject(const RvImage *nearness, const RvImage *prominence, const RvImage *gaze);
