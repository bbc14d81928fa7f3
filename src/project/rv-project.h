/* Project files: a source with all its settings, as text. docs/formats.md describes them. */
#pragma once

#include "rv-pipeline.h"

#define RV_PROJECT_ENDING ".relievo"

/* What the export dialog was last left with. An empty text stands for its usual choice. */
typedef struct {
    char audience[32], content[32], kind[32], codec[32], quality[32], chroma[32], tags[32], range[32];
} RvExportChoices;

typedef struct {
    char *source; /* Absolute, like every path in the settings. NULL in a preset. */
    RvSourceOptions options;
    int frame;
    const RvMethod *method;
    RvSettings *settings;
    char *fingerprint; /* Of the source that the edits were made on. NULL if that is not known. */
    int in,
        out; /* The first and the last frame of the part that is worked on. 0 and G_MAXINT are the ends. */
    RvExportChoices last_export;
} RvProject;

/* Errors name @path. */
RvProject *rv_project_read(const char *path, GError **error);
void rv_project_free(RvProject *project);

/* Atomically, with paths relative to the file, and with the model that the settings stand for now, if one is
 * installed. Never replaces the source or a file that the settings name. */
gboolean rv_project_write(const RvProject *project, const char *path, gboolean overwrite, GError **error);

/* As projects and lessons write it. NULL for what a file says itself. */
const char *rv_holds_name(RvHolds holds);
gboolean rv_holds_parse(const char *name, RvHolds *holds, GError **error);

/* By its ending alone. */
gboolean rv_is_project_name(const char *path);

/* Opens @path as the project saw its source, so that its edits and frame numbers still fit. */
RvSource *rv_project_open_source(const RvProject *project, const char *path, RvSourceOptions options,
                                 GError **error);

/* Fails with RV_ERROR_DOUBTFUL if the project has edits, and they were made on another picture than @source.
 */
gboolean rv_project_check_source(const RvProject *project, RvSource *source, GError **error);

/* Resets what describes one source only, such as strokes. Returns whether there was any. */
gboolean rv_settings_forget_source(RvSettings *settings);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvProject, rv_project_free)
