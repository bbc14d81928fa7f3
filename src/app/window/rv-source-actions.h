/* Actions that say what the open source is, and which subtitles go with it. */
#pragma once

#include "rv-file-actions.h"

void rv_source_actions_add(RvFileActions *actions);
