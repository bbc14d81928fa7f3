/* Downloading a model, which is the only use of the network. */
#pragma once

#include "rv-models.h"

/* Tries again after a passing fault, and goes on from what this or an earlier call has received. The file is
 * installed only if its hash is right. Honours HF_ENDPOINT. */
gboolean rv_model_fetch(const RvModel *model, const RvProgress *progress, GError **error);
