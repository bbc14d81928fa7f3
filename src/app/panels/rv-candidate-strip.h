/* The examples that vote, and how each votes on the patch under the pointer: Jeong's Figure 2. */
#pragma once

#include "rv-viewer.h"

#define RV_TYPE_CANDIDATE_STRIP (rv_candidate_strip_get_type())
G_DECLARE_FINAL_TYPE(RvCandidateStrip, rv_candidate_strip, RV, CANDIDATE_STRIP, GtkBox)

/* It shows the examples of @preview, and their votes at the pointer of @canvas. */
void rv_candidate_strip_bind(RvCandidateStrip *self, RvPreview *preview, RvCanvas *canvas);
