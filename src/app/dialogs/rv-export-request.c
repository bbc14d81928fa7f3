#include "rv-export-request.h"

#include "rv-comfort-question.h"
#include "rv-export-inventory.h"
#include "rv-figure-export.h"
#include "rv-output-names.h"
#include "rv-picture-export.h"
#include "rv-summary.h"
#include "rv-video-job.h"

#define ENDINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

const RvContentInfo rv_contents[RV_N_CONTENTS] = {
    {"stereo", N_("Stereo"), ENDINGS("png", "jpg", "tif", "exr", "dpx", "heic", "mpo", "jps")},
    {"depth", N_("Depth map"), ENDINGS("png", "exr", "npy"), "depth"},
    {"matte", N_("Matte"), ENDINGS("png", "exr", "npy"), "matte"},
    {"layer", N_("The chosen layer, as it looks"), ENDINGS("png", "jpg", "tif", "exr", "dpx")},
    {"values", N_("The chosen layer's values"), ENDINGS("exr", "npy")},
    {"wiggle", N_("Wiggle animation"), ENDINGS("gif"), "wiggle"},
    {"mesh", N_("Mesh"), ENDINGS("glb", "gltf"), "mesh"},
    {"sheet", N_("Contact sheet of all stages"), ENDINGS("png", "jpg", "tif")},
    {"figure", N_("This view as a figure"), ENDINGS("pdf", "svg", "png")},
};

RvContent rv_content_find(const char *id)
{
    for (RvContent content = 0; content < RV_N_CONTENTS; content++)
        if (g_str_equal(rv_contents[content].id, id))
            return content;
    return RV_CONTENT_STEREO;
}

static const RvSource *source_of(const RvExportRequest *request)
{
    return rv_document_get_source(request->exporter->document);
}

/* NULL for a layer, a sheet and a figure. */
static const RvFormat *format_of(const RvExportRequest *request)
{
    const char *fixed = rv_contents[request->content].format;
    if (request->content != RV_CONTENT_STEREO)
        return fixed ? rv_format_find(fixed) : NULL;
    if (request->audience && !rv_format_is_picture(rv_format_find(request->audience->format)))
        return rv_format_find(request->audience->format);
    const RvFormat *own = rv_format_for_path(request->export.path);
    return own ? own : rv_format_chosen(request->settings);
}

static RvFrameRun choose_video(const RvExportRequest *request, const RvExportChoices *choices)
{
    RvDocument *document = request->exporter->document;
    RvFrameRun video = {.last = source_of(request)->extent.frames - 1,
                        .options = {.quality = RV_QUALITY_UNSAID},
                        .picture_ending = request->ending};
    if (!request->is_video)
        video.first = video.last = rv_document_get_frame(document);
    else if (!g_str_equal(choices->range, "false"))
        rv_document_get_range(document, &video.first, &video.last);
    if (!rv_container_for(request->export.path))
        return video;
    const gboolean is_lossy = request->audience || !g_str_equal(choices->codec, "ffv1");
    if (is_lossy)
        video.options.quality = (int)g_ascii_strtoll(choices->quality, NULL, 10);
    if (request->audience)
        return video;
    video.options.codec = g_intern_string(choices->codec);
    video.options.untagged = g_str_equal(choices->tags, "false");
    if (is_lossy && !g_str_equal(choices->chroma, "suited"))
        video.options.chroma = g_str_equal(choices->chroma, "420") ? RV_CHROMA_HALVED : RV_CHROMA_FULL;
    return video;
}

static const char *choose_ending(const RvExportRequest *request, const RvExportChoices *choices)
{
    if (request->audience)
        return rv_audience_ending(request->audience, source_of(request), request->is_video);
    const gboolean is_encoded = request->is_video && !g_str_equal(choices->kind, "numbered");
    return g_intern_string(is_encoded ? choices->kind : choices->codec);
}

RvExportRequest *rv_export_request_new(const RvExporter *exporter, const RvExportChoices *choices,
                                       const char *packing, gboolean swaps_eyes)
{
    RvExportRequest *request = g_rc_box_new(RvExportRequest);
    *request = (RvExportRequest){.exporter = exporter,
                                 .audience = rv_audience_find(choices->audience, NULL),
                                 .content = rv_content_find(choices->content),
                                 .is_video = !g_str_equal(choices->kind, "frame"),
                                 .settings = rv_settings_copy(rv_document_get_settings(exporter->document))};
    request->ending = choose_ending(request, choices);
    if (request->content == RV_CONTENT_STEREO) {
        rv_settings_set(request->settings, rv_parameters()->stereo.format, packing);
        rv_settings_set_number(request->settings, rv_parameters()->stereo.swap, swaps_eyes);
    }
    if (request->audience)
        rv_audience_apply(request->audience, source_of(request), request->settings);
    RvExport *export = &request->export;
    export->path = g_strconcat("*.", request->ending, NULL);
    const RvFormat *format = format_of(request);
    export->layer = format ? rv_format_layer(format) : rv_preview_get_layer(exporter->preview);
    export->as_map = format && rv_format_is_map(format);
    export->as_views = format && format->kind == RV_FORMAT_VIEWS;
    /* The file dialog has asked, but a folder's dialog does not. */
    export->overwrite = !request->is_video || rv_container_for(export->path);
    request->video = choose_video(request, choices);
    g_autoptr(RvPlan) plan = rv_plan_new(request->settings, source_of(request), 0);
    if (request->audience)
        rv_audience_suit(request->audience, plan, export, &request->video.options);
    return request;
}

RvExportRequest *rv_export_request_ref(RvExportRequest *request)
{
    return g_rc_box_acquire(request);
}

static void clear_request(gpointer data)
{
    RvExportRequest *request = data;
    rv_settings_free(request->settings);
    g_free((char *)request->export.path);
}

void rv_export_request_unref(RvExportRequest *request)
{
    g_rc_box_release_full(request, clear_request);
}

char *rv_export_request_describe(const RvExportRequest *request)
{
    if (request->content >= RV_CONTENT_VALUES)
        return g_strdup("");
    g_autoptr(RvPlan) plan = rv_plan_new(request->settings, source_of(request), 0);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_null_terminated(4, g_free, TRUE);
    g_ptr_array_add(lines, rv_export_summary(&request->export, &request->video, plan));
    rv_export_add_notes(&request->export, &request->video.options, plan, lines);
    return g_strjoinv("\n", (char **)lines->pdata);
}

static RvReply reply_to(void (*answered)(gpointer data, const char *answer), RvExportRequest *request)
{
    return (RvReply){answered, rv_export_request_ref(request), (GDestroyNotify)rv_export_request_unref};
}

static void write_result(gpointer data, const char *answer G_GNUC_UNUSED)
{
    const RvExportRequest *request = data;
    if (request->is_video)
        rv_video_job_start(request->exporter, request->settings, &request->export, &request->video);
    else
        rv_picture_job_start(request->exporter, request->settings, &request->export, request->video.first);
}

static void take_path(gpointer data, const char *path)
{
    RvExportRequest *request = data;
    const gboolean is_numbered = request->is_video && !rv_container_for(request->export.path);
    g_free((char *)request->export.path);
    request->export.path = g_strconcat(path, is_numbered ? "/" : "", NULL);
    if (request->audience && request->audience->screen)
        rv_ask_about_comfort(request->exporter, request->settings,
                             (RvSpan){request->video.first, request->video.last},
                             reply_to(write_result, request));
    else
        write_result(request, NULL);
}

/* The chosen one, and the others that can hold the same. */
static char *list_endings(const RvExportRequest *request)
{
    GString *endings = g_string_new(request->ending);
    const char *codec = request->video.options.codec;
    for (const RvContainer *container = rv_containers; codec && container->ending; container++)
        if (strstr(container->codecs, codec))
            g_string_append_printf(endings, " %s", container->ending);
    for (const char *const *ending = rv_contents[request->content].endings;
         !codec && !request->export.as_views && *ending; ending++)
        g_string_append_printf(endings, " %s%s", *ending,
                               g_str_equal(*ending, "jpg")   ? " jpeg"
                               : g_str_equal(*ending, "tif") ? " tiff"
                                                             : "");
    return g_string_free(endings, FALSE);
}

static void ask_for_name(RvExportRequest *request)
{
    const RvSource *source = source_of(request);
    const RvFormat *format = format_of(request);
    g_autofree char *own_suffix = format ? rv_output_suffix(format, request->settings, source)
                                         : g_strconcat("_", request->export.layer.stage->id, NULL);
    g_autofree char *suffix = source->is_video && !request->is_video
                                  ? g_strdup_printf("_%05d%s", request->video.first, own_suffix)
                                  : g_strdup(own_suffix);
    g_autofree char *endings = list_endings(request);
    const RvNaming naming = {.title = _("Export"),
                             .beside = source->path,
                             .suffix = suffix,
                             .endings = endings,
                             .is_export = TRUE};
    rv_choose_name(request->exporter->window, &naming, reply_to(take_path, request));
}

void rv_export_request_start(RvExportRequest *request)
{
    const RvExporter *exporter = request->exporter;
    g_autofree char *endings = list_endings(request);
    if (request->content == RV_CONTENT_FIGURE)
        rv_export_figure(exporter, endings);
    else if (request->content == RV_CONTENT_SHEET)
        rv_export_sheet(exporter, endings);
    else if (!request->is_video && !format_of(request))
        rv_export_layer(exporter, endings);
    else if (request->is_video && !rv_container_for(request->export.path))
        rv_choose_file(exporter->window, _("Folder for the Pictures"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                       reply_to(take_path, request));
    else
        ask_for_name(request);
}
