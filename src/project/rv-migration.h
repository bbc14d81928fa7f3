/* Keeping what a project of an earlier format version meant. */
#pragma once

#include "rv-project.h"

/* For a @project that has just been read. */
void rv_project_migrate(RvProject *project, int version);
