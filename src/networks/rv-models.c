#include "rv-models.h"

#include "rv-output-file.h"

#include <curl/curl.h>
#include <glib/gstdio.h>

const RvModel rv_models[RV_N_MODELS] = {
    {"dinov2", "DINOv2 Small", N_("Needed for the built-in depth network and for finding examples"),
     "Apache-2.0", "facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056", "model.safetensors",
     "dinov2-small/model.safetensors", 88249960,
     "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"},
    {"depth-anything", "Depth Anything V2 Small",
     N_("Recommended: a larger depth network, which leads where it is installed"), "Apache-2.0",
     "onnx-community/depth-anything-v2-small", "4472b7362082ad9968fee890ca0f1e5aca36b93d", "onnx/model.onnx",
     "depth-anything-v2-small/model.onnx", 99060839,
     "afb6a5c28f3b6bf1618c6e43f02073ef9dfdc70e937502d51603e57b0a1df10c"},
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
        return rv_fail_errno(error) || rv_blame(error, target);
    g_unlink(choice);
    if (target && (g_mkdir_with_parents(parent, 0777) != 0 || symlink(target, choice) != 0))
        return rv_fail_errno(error) || rv_blame(error, choice);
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

typedef struct {
    const RvModel *model;
    const RvProgress *progress;
    FILE *stream;
    GChecksum *checksum;
    goffset received;
} Download;

static size_t receive(char *bytes, size_t size G_GNUC_UNUSED, size_t count, void *data)
{
    Download *download = data;
    download->received += (goffset)count;
    g_checksum_update(download->checksum, (const guchar *)bytes, (gssize)count);
    return download->received <= download->model->bytes ? fwrite(bytes, 1, count, download->stream) : 0;
}

static int report(void *data, curl_off_t a G_GNUC_UNUSED, curl_off_t b G_GNUC_UNUSED,
                  curl_off_t c G_GNUC_UNUSED, curl_off_t d G_GNUC_UNUSED)
{
    const Download *download = data;
    rv_progress_report(download->progress, download->model->title,
                       (double)download->received / (double)download->model->bytes);
    return !rv_check_not_cancelled(NULL);
}

static CURLcode transfer(Download *download, char *cause)
{
    const RvModel *model = download->model;
    const char *endpoint = g_getenv("HF_ENDPOINT");
    g_autofree char *address =
        g_build_path("/", endpoint && *endpoint ? endpoint : "https://huggingface.co", model->repository,
                     "resolve", model->revision, model->remote_file, NULL);
    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, address);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, 30L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 100L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, 300L);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, download);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, report);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, download);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    const CURLcode status = curl_easy_perform(curl);
    curl_easy_cleanup(curl);
    return status;
}

static gboolean write_download(FILE *stream, const void *data, GError **error)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    Download download = *(const Download *)data;
    download.stream = stream;
    download.checksum = checksum;
    char cause[CURL_ERROR_SIZE] = "";
    const CURLcode status = transfer(&download, cause);
    if (!rv_check_not_cancelled(error))
        return FALSE;
    if (ferror(stream))
        return rv_fail_errno(error);
    if (status != CURLE_OK && status != CURLE_WRITE_ERROR)
        return rv_fail(error, RV_ERROR_FAILED, _("%s could not be downloaded: %s"), download.model->title,
                       *cause ? cause : curl_easy_strerror(status));
    return g_str_equal(g_checksum_get_string(checksum), download.model->sha256) ||
           rv_fail(error, RV_ERROR_FAILED, _("What the server sent is not %s: its SHA-256 differs"),
                   download.model->title);
}

gboolean rv_model_fetch(const RvModel *model, const RvProgress *progress, GError **error)
{
    g_autofree char *path = rv_model_path(model);
    return rv_write_file(path, TRUE, write_download, &(Download){model, progress}, error);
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
