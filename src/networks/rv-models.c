#include "rv-models.h"

#include "rv-key.h"
#include "rv-output-file.h"
#include "rv-verdicts.h"

#include <glib/gstdio.h>

const RvModel rv_models[RV_N_MODELS] = {
    {.id = "dinov2",
     .title = "DINOv2 Small",
     .purpose = N_("Needed for the built-in depth network and for finding examples"),
     .licence = "Apache-2.0",
     .repository = "facebook/dinov2-small",
     .revision = "ed25f3a31f01632728cabb09d1542f84ab7b0056",
     .remote_file = "model.safetensors",
     .file = "dinov2-small/model.safetensors",
     .bytes = 88249960,
     .sha256 = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"},
    {.id = "depth-anything",
     .title = "Depth Anything V2 Small",
     .purpose = N_("Recommended: a larger depth network, which takes the place of the built-in one"),
     .licence = "Apache-2.0",
     .repository = "onnx-community/depth-anything-v2-small",
     .revision = "4472b7362082ad9968fee890ca0f1e5aca36b93d",
     .remote_file = "onnx/model.onnx",
     .file = "depth-anything-v2-small/model.onnx",
     .bytes = 99060839,
     .sha256 = "afb6a5c28f3b6bf1618c6e43f02073ef9dfdc70e937502d51603e57b0a1df10c"},
    {.id = "sam",
     .title = "SAM 2.1 Tiny",
     .purpose = N_("Needed for picking objects and following them"),
     .licence = "Apache-2.0",
     .repository = "facebook/sam2.1-hiera-tiny",
     .revision = "de431c4043854a71d8101e17995dfe596bf101a5",
     .remote_file = "model.safetensors",
     .file = "sam2.1-hiera-tiny/model.safetensors",
     .bytes = 155908064,
     .sha256 = "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7"},
    {.id = "dpt",
     .title = "DPT-Large",
     .purpose = N_("Optional: a large and slow depth network, which can be chosen under the stage Network"),
     .licence = "Apache-2.0",
     .repository = "Intel/dpt-large",
     .revision = "bc15f29aa3a80d532f2ed650b5e16ac48d8958f9",
     .remote_file = "model.safetensors",
     .file = "dpt-large/model.safetensors",
     .bytes = 1367456044,
     .sha256 = "c173e7fd575c4d6c2164621063fed3a0e7e2eb6adbfb7c1845b364bc0fed9ce8"},
};

const RvModel *rv_model_find(const char *id, GError **error)
{
    for (int i = 0; i < RV_N_MODELS; i++)
        if (g_str_equal(rv_models[i].id, id))
            return &rv_models[i];
    rv_fail(error, RV_ERROR_USAGE, _("There is no model “%s”; “relievo-cli models” lists them"), id);
    return NULL;
}

/* The choice is a symbolic link, which needs no parsing and shows in a file manager. */
static char *choice_path(void)
{
    return g_build_filename(g_get_user_config_dir(), "relievo", "models", NULL);
}

char *rv_models_folder(void)
{
    const char *named = g_getenv("RELIEVO_MODELS");
    if (named && *named)
        return g_canonicalize_filename(named, NULL);
    g_autofree char *choice = choice_path();
    char *chosen = g_file_read_link(choice, NULL);
    return chosen ? chosen : g_build_filename(g_get_user_data_dir(), "relievo", "models", NULL);
}

gboolean rv_models_choose_folder(const char *folder, GError **error)
{
    g_autofree char *choice = choice_path();
    g_autofree char *parent = g_path_get_dirname(choice);
    g_autofree char *target = folder ? g_canonicalize_filename(folder, NULL) : NULL;
    if (target && g_mkdir_with_parents(target, 0777) != 0)
        return rv_fail_on(error, target, g_strerror(errno));
    g_unlink(choice);
    if (target && (g_mkdir_with_parents(parent, 0777) != 0 || symlink(target, choice) != 0))
        return rv_fail_on(error, choice, g_strerror(errno));
    return TRUE;
}

char *rv_model_path(const RvModel *model)
{
    g_autofree char *folder = rv_models_folder();
    return g_build_filename(folder, model->file, NULL);
}

gboolean rv_model_check_installed(const RvModel *model, GError **error)
{
    g_autofree char *path = rv_model_path(model);
    GStatBuf status;
    const gboolean exists = g_stat(path, &status) == 0;
    return (exists && status.st_size == model->bytes) ||
           rv_fail(error, RV_ERROR_MISSING,
                   exists ? _("The model %s is damaged. Get it again under Models in the menu, or with "
                              "“relievo-cli models fetch %s”")
                          : _("The model %s is not installed. Get it under Models in the menu, or with "
                              "“relievo-cli models fetch %s”"),
                   model->title, model->id);
}

/* The verdict is the fault, or empty. */
static RvKey key_of_verdict(const RvModel *model)
{
    g_autofree char *path = rv_model_path(model);
    RvKey key = 0;
    rv_key_add_file(&key, path, NULL);
    return key;
}

gboolean rv_model_is_tried(const RvModel *model)
{
    return rv_verdict_find(key_of_verdict(model)) != NULL;
}

void rv_model_note_trial(const RvModel *model, const char *fault, gboolean may_pass)
{
    const char *verdict = fault ? fault : "";
    if (may_pass)
        rv_verdict_keep_for_now(key_of_verdict(model), verdict);
    else
        rv_verdict_keep(key_of_verdict(model), verdict);
}

gboolean rv_model_check_usable(const RvModel *model, GError **error)
{
    if (!rv_model_check_installed(model, error))
        return FALSE;
    const char *fault = rv_verdict_find(key_of_verdict(model));
    return !fault || !*fault ||
           rv_fail(error, RV_ERROR_MISSING, _("The model %s failed its trial, and is not used: %s"),
                   model->title, fault);
}

const RvModel *rv_model_add(const char *path, GError **error)
{
    g_autoptr(GMappedFile) file =
        rv_check_readable(path, error) ? g_mapped_file_new(path, FALSE, error) : NULL;
    for (const RvModel *model = rv_models; file && model < rv_models + RV_N_MODELS; model++) {
        if ((goffset)g_mapped_file_get_length(file) != model->bytes)
            continue;
        const guchar *bytes = (const guchar *)g_mapped_file_get_contents(file);
        g_autofree char *hash = g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes, model->bytes);
        g_autofree char *place = rv_model_path(model);
        if (g_str_equal(hash, model->sha256))
            return rv_write_bytes(place, TRUE, bytes, model->bytes, error) ? model : NULL;
    }
    if (file)
        rv_fail(error, RV_ERROR_FAILED, _("This is not one of the listed models: its SHA-256 differs"));
    rv_blame(error, path);
    return NULL;
}
