/* A window's commands for opening and saving: sources, projects, presets and recent files. None of them
 * drops unsaved work without asking. */
#pragma once

#include "rv-job-bar.h"
#include "rv-lesson-bar.h"

typedef struct {
    GtkWindow *window; /* It is the action map too. */
    RvDocument *document;
    RvViewState *view;
    RvLessonBar *lesson_bar;
    RvJobBar *job_bar;
    GMenu *recent_menu, *presets_menu; /* They are kept filled. */
} RvFileActions;

/* Adds them to the window, and has it ask before it closes. @actions must live as long as that. */
void rv_file_actions_add(RvFileActions *actions);

/* A source, a project, a preset or a lesson. A folder that is no sequence becomes a batch. */
void rv_file_actions_open(const RvFileActions *self, GFile *file);
/* Several files become a batch too. */
void rv_file_actions_drop(const RvFileActions *self, GdkFileList *list);
