#include "rv-download.h"

#include "rv-output-file.h"

#include <curl/curl.h>
#include <errno.h>
#include <glib/gstdio.h>
#include <sys/file.h>

/* Tries in a row that bring nothing, and seconds. A server that cannot be reached at all gets fewer tries. */
enum { MOST_TRIES = 6, MOST_TRIES_TO_CONNECT = 3, LONGEST_WAIT = 600 };

typedef struct {
    const RvModel *model;
    const RvProgress *progress;
    char *partial;
    FILE *stream; /* Appends to the partial file. */
    goffset received;
} Download;

typedef struct {
    CURLcode status;
    long response;
    curl_off_t retry_after;
    char cause[CURL_ERROR_SIZE];
} Outcome;

static size_t receive(char *bytes, size_t size G_GNUC_UNUSED, size_t count, void *data)
{
    Download *download = data;
    download->received += (goffset)count;
    return download->received <= download->model->bytes ? fwrite(bytes, 1, count, download->stream) : 0;
}

static void report_progress(const Download *download)
{
    rv_progress_report(download->progress, download->model->title,
                       (double)download->received / (double)download->model->bytes);
}

static int report(void *download, curl_off_t a G_GNUC_UNUSED, curl_off_t b G_GNUC_UNUSED,
                  curl_off_t c G_GNUC_UNUSED, curl_off_t d G_GNUC_UNUSED)
{
    report_progress(download);
    return !rv_check_not_cancelled(NULL);
}

static void transfer(Download *download, Outcome *outcome)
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
    curl_easy_setopt(curl, CURLOPT_RESUME_FROM_LARGE, (curl_off_t)download->received);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, outcome->cause);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, download);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, report);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, download);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    outcome->status = curl_easy_perform(curl);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &outcome->response);
    curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &outcome->retry_after);
    curl_easy_cleanup(curl);
    if (!*outcome->cause)
        g_strlcpy(outcome->cause, curl_easy_strerror(outcome->status ? outcome->status : CURLE_PARTIAL_FILE),
                  sizeof outcome->cause);
}

static gboolean start_again(Download *download, GError **error)
{
    download->received = 0;
    return ftruncate(fileno(download->stream), 0) == 0 || rv_fail_errno(error);
}

static int tries_allowed(const Outcome *outcome)
{
    switch (outcome->status) {
    case CURLE_HTTP_RETURNED_ERROR:
        return outcome->response == 408 || outcome->response == 429 || outcome->response >= 500 ? MOST_TRIES
                                                                                                : 1;
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
        return MOST_TRIES_TO_CONNECT;
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_URL_MALFORMAT:
    case CURLE_TOO_MANY_REDIRECTS:
    case CURLE_PEER_FAILED_VERIFICATION:
        return 1;
    default:
        return MOST_TRIES;
    }
}

static gboolean wait_seconds(const Download *download, gint64 seconds, GError **error)
{
    const gint64 end = g_get_monotonic_time() + seconds * G_USEC_PER_SEC;
    while (g_get_monotonic_time() < end && rv_check_not_cancelled(NULL)) {
        report_progress(download);
        g_usleep(G_USEC_PER_SEC / 10);
    }
    return rv_check_not_cancelled(error);
}

/* TRUE once as many bytes have come as the model has, or more. */
static gboolean receive_all(Download *download, GError **error)
{
    goffset farthest = download->received;
    for (int tries = 1; download->received < download->model->bytes; tries++) {
        const gboolean resumes = download->received > 0;
        Outcome outcome = {0};
        transfer(download, &outcome);
        if (fflush(download->stream) != 0 || ferror(download->stream))
            return rv_fail_errno(error);
        if (!rv_check_not_cancelled(error))
            return FALSE;
        if (download->received >= download->model->bytes)
            break;
        if (resumes && (outcome.status == CURLE_RANGE_ERROR || outcome.response == 416)) {
            if (!start_again(download, error))
                return FALSE;
            continue;
        }
        tries = download->received > farthest ? 1 : tries;
        farthest = MAX(farthest, download->received);
        if (outcome.retry_after > LONGEST_WAIT)
            return rv_fail(error, RV_ERROR_FAILED,
                           _("The server is busy, and asks to be tried again in %d minutes"),
                           (int)MIN(outcome.retry_after / 60, G_MAXINT));
        if (tries >= tries_allowed(&outcome))
            return rv_fail(error, RV_ERROR_FAILED, _("%s could not be downloaded: %s"),
                           download->model->title, outcome.cause);
        if (!wait_seconds(download, MAX(outcome.retry_after, 1 << (tries - 1)), error))
            return FALSE;
    }
    return TRUE;
}

static gboolean has_right_hash(const Download *download)
{
    g_autoptr(GBytes) bytes = rv_map_small_file(download->partial, download->model->bytes, NULL);
    g_autofree char *hash = bytes ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes) : NULL;
    return g_strcmp0(hash, download->model->sha256) == 0;
}

static gboolean complete(Download *download, GError **error)
{
    const gboolean had_some = download->received > 0;
    if (!receive_all(download, error))
        return FALSE;
    if (has_right_hash(download))
        return TRUE;
    if (!start_again(download, error))
        return FALSE;
    /* The fault may have lain in what an earlier run left. */
    return had_some
               ? complete(download, error)
               : rv_fail(error, RV_ERROR_FAILED, _("What the server sent is not %s: its SHA-256 differs"),
                         download->model->title);
}

gboolean rv_model_fetch(const RvModel *model, const RvProgress *progress, GError **error)
{
    g_autofree char *path = rv_model_path(model);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *partial = g_strconcat(path, ".part", NULL);
    FILE *stream = g_mkdir_with_parents(folder, 0777) == 0 ? g_fopen(partial, "abe") : NULL;
    if (!stream) {
        rv_fail_errno(error);
        return rv_blame(error, folder);
    }
    if (flock(fileno(stream), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        fclose(stream);
        return rv_fail(error, RV_ERROR_FAILED, _("%s is being downloaded already"), model->title);
    }
    fseeko(stream, 0, SEEK_END);
    Download download = {.model = model,
                         .progress = progress,
                         .partial = partial,
                         .stream = stream,
                         .received = ftello(stream)};
    const gboolean done = complete(&download, error) && rv_publish_file(partial, path, TRUE, error);
    if (!done && download.received == 0)
        g_unlink(partial);
    fclose(stream);
    return done;
}
