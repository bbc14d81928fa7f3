/* Project files: a source with all its settings, as text. docs/formats.md describes them. */
#pragma once

#include "rv-pipeline.h"

#define RV_PROJECT_ENDING ".relievo"

typedef struct {
    char *source; /* Absolute, like every path in the settings. NULL in a preset. */
    int frame;
    const RvMethod *method;
    RvSettings *settings;
} RvProject;

/* Errors name @path. */
RvProject *rv_project_read(const char *path, GError **error);
void rv_project_free(RvProject *project);

/* Atomically, with paths relative to the file, and with the model that the settings stand for now. Never
 * replaces the source or a file that the settings name. */
gboolean rv_project_write(const RvProject *project, const char *path, gboolean overwrite, GError **error);

gboolean rv_is_project_name(const char *path);

/* Resets what describes one source only, such as strokes. Returns whether there was any. */
gboolean rv_settings_forget_source(RvSettings *settings);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvProject, rv_project_free)
