/* Before an export for a kind of screen: measures a grade that was made by hand, and asks before it lowers
 * it. */
#pragma once

#include "rv-exporter.h"
#include "rv-questions.h"

/* @reply is answered, perhaps at once, unless the user cancels. By then @settings, which must last as long as
 * its data, are as the user wants them for those @frames. */
void rv_ask_about_comfort(const RvExporter *exporter, RvSettings *settings, RvSpan frames, RvReply reply);
