/* The pretrained models that can be installed: where they are kept, and how they get there. */
#pragma once

#include "rv-error.h"

typedef struct {
    const char *id, *title, *purpose, *licence;
    const char *repository, *revision, *remote_file; /* On Hugging Face. */
    const char *file;                                /* In the models' folder. */
    goffset bytes;
    const char *sha256;
} RvModel;

typedef enum { RV_DINOV2, RV_DEPTH_ANYTHING, RV_SAM, RV_DPT, RV_N_MODELS } RvModelId;

extern const RvModel rv_models[RV_N_MODELS];

/* Fails with RV_ERROR_USAGE. */
const RvModel *rv_model_find(const char *id, GError **error);

/* RELIEVO_MODELS if it is set, else the folder that the user chose, else one among the user's data. */
char *rv_models_folder(void);

/* Remembers @folder for later runs too. NULL goes back to the default one. */
gboolean rv_models_choose_folder(const char *folder, GError **error);

/* Where it is, or would be, installed. */
char *rv_model_path(const RvModel *model);

/* Fails with RV_ERROR_MISSING, saying how to get the model, unless a file of its size is in place. */
gboolean rv_model_check_installed(const RvModel *model, GError **error);

/* The same, and it fails too if the file has failed its trial. */
gboolean rv_model_check_usable(const RvModel *model, GError **error);
/* Whether the installed file has been tried on this machine. */
gboolean rv_model_is_tried(const RvModel *model);
/* Remembers how that went. @fault is NULL if it passed. One that @may_pass holds for this run alone. */
void rv_model_note_trial(const RvModel *model, const char *fault, gboolean may_pass);

/* Installs a copy that the user already has, recognised by its size and hash. */
const RvModel *rv_model_add(const char *path, GError **error);
