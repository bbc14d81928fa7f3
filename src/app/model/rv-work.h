/* What has been read from a file and waits to be taken by a document: a source, a project or a preset. */
#pragma once

#include "rv-project.h"

typedef enum {
    RV_WORK_FILE,
    RV_WORK_SCENE,     /* A lesson's. Moving its sliders is part of the lesson, and nothing to save. */
    RV_WORK_RECOVERED, /* It counts as unsaved. */
} RvWorkKind;

typedef struct {
    RvWorkKind kind;
    char *project_path;
    RvKey project_key;  /* Of that file when it was read. */
    RvProject *project; /* NULL for a source alone. */
    RvSource *source;   /* NULL for a preset, and for a project whose source is missing. */
    char *fingerprint;
    char *sequence;            /* The pattern of the one that the source seems to be a frame of, or NULL. */
    gboolean is_other_picture; /* The project's edits were made on another. */
    gboolean is_changed;       /* It is no longer what its file holds. */
} RvWork;

/* These wait for the disk. @source, unless it is NULL, stands in for the one that a project names. @options
 * are for a source alone. */
RvWork *rv_work_read(const char *path, const char *source, RvSourceOptions options, GError **error);
/* Takes @project. */
RvWork *rv_work_read_scene(RvProject *project, GError **error);
RvWork *rv_work_new_sample(void);

/* Whether it is a project whose source is no longer where it says. */
gboolean rv_work_is_source_missing(const RvWork *work);
RvWork *rv_work_ref(RvWork *work);
void rv_work_unref(RvWork *work);

/* A project needs a file to name, so the sample is given one among the user's data. */
char *rv_sample_ensure_file(GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RvWork, rv_work_unref)
