/* Shows the selected edit on the canvas: an object's outline and prompts, or a stroke's line and region. */
#pragma once

#include "rv-editor.h"
#include "rv-viewer.h"

/* It must live as long as its viewer. */
typedef struct {
    RvViewer *viewer;
    RvEditor *editor;
    int selected; /* At the last plan. */
} RvEditMarks;

void rv_edit_marks_attach(RvEditMarks *marks, RvViewer *viewer, RvEditor *editor);
