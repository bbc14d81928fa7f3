/* A window's commands for looking: what is shown, the tools, the panels, and stepping through things. */
#pragma once

#include "rv-brush-bar.h"
#include "rv-compare-bar.h"
#include "rv-inspector.h"
#include "rv-lesson-bar.h"
#include "rv-stage-list.h"

typedef struct {
    GActionMap *map;
    RvViewState *state;
    RvCanvas *canvas;
    RvStageList *stages;
    RvInspector *inspector;
    RvBrushBar *brush_bar;
    RvCompareBar *compare_bar;
    RvLessonBar *lesson_bar;
} RvViewActions;

/* Adds them to the map. @actions must live as long as that. */
void rv_view_actions_add(RvViewActions *actions);
