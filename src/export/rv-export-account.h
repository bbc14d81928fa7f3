/* What an export makes of all that its source carries. */
#pragma once

#include "rv-film-export.h"

/* A copy of the source's account, marked for a file at @export's path. @options are those of a video, and may
 * be NULL for a picture. */
RvAccount *rv_export_account(const RvExport *export, const RvFilmOptions *options, const RvPlan *plan);
/* Adds sentences on the colours that are reduced and the items that are left out. A map or a layer as a
 * picture is no version of its source, and gets none. */
void rv_export_add_notes(const RvExport *export, const RvFilmOptions *options, const RvPlan *plan,
                         GPtrArray *notes);
/* The same for a video that is joined from parts, whose colours are settled. */
void rv_join_add_notes(const RvSource *source, const char *path, GPtrArray *notes);
