/* Trying a model on rendered scenes with known depth, before it is trusted with a user's pictures. */
#pragma once

#include "rv-models.h"

/* Remembers the outcome. Fails with the reason if the model is not to be used. */
gboolean rv_model_try(const RvModel *model, GError **error);
/* Tries a depth model that has been put in place by other means than this program, once. */
void rv_models_try_new(void);
/* Why an installed depth model is passed over, or NULL. */
char *rv_models_note(void);
