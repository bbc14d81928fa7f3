/* The page on which a bench's folders are chosen. */
#pragma once

#include "rv-bench.h"
#include "rv-document.h"

#include <adwaita.h>

#define RV_TYPE_BENCH_FORM (rv_bench_form_get_type())
G_DECLARE_FINAL_TYPE(RvBenchForm, rv_bench_form, RV, BENCH_FORM, AdwPreferencesPage)

/* Proposes the folders of the picture, the truth and the maps that @document has. Without a truth or a map
 * there, it proposes those of the last bench. */
void rv_bench_form_fill(RvBenchForm *self, RvDocument *document);
/* A bench that is yet to be run. Relievo's own row has the present settings of @document. */
RvBench *rv_bench_form_read(RvBenchForm *self, RvDocument *document, GError **error);
