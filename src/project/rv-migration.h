/* Keeping what a project of an earlier format version meant. */
#pragma once

#include "rv-pipeline.h"

/* For the @settings of a project that has just been read. A preset has no source. */
void rv_project_migrate(RvSettings *settings, gboolean has_source, int version);
