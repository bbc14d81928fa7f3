/* What only running a depth model can tell: the sizes that it takes, the precision that it needs, and what
 * its values mean. It is found out once for each file on a machine. */
#pragma once

#include "rv-depth-model.h"

typedef struct {
    RvDepthModel model;
    gboolean gives_distance;
} RvModelInfo;

/* @name and @input are as for rv_depth_model_describe(). Fails if the file is no model of pictures. */
gboolean rv_model_examine(const char *name, RvModelInput input, RvModelInfo *info, GError **error);
