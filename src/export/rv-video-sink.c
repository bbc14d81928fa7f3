/* A video is encoded in pieces, in a hidden folder beside it, and joined when all are there. */
#include "rv-buffer.h"
#include "rv-frame-sink.h"

#include "rv-effort.h"
#include "rv-formats.h"
#include "rv-output-file.h"
#include "rv-paths.h"
#include "rv-recipe.h"
#include "rv-source-timing.h"
#include "rv-temporary-files.h"
#include "rv-video-encoder.h"
#include "rv-video-join.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

typedef struct {
    RvFrameSink sink;
    RvExport export;
    const RvFrameRun *run;
    const RvSource *source;
    RvEncoding encoding;
    RvKey key, recipe;
    int drawn_subtitles, step;
    char *folder, *partial;
    int lock;
    RvVideoEncoder *encoder;
} VideoSink;

/* Pieces start at multiples of their length, so that a video made in parts is cut in the same places. A frame
 * that is left out goes with the next that is written, or at the end with the last. */
static RvPiece piece_at(const VideoSink *self, int frame)
{
    const int step = self->step, last_index = self->run->last / step / RV_PIECE_FRAMES;
    const int index = MIN(rv_steps_before(frame, step) / RV_PIECE_FRAMES, last_index);
    const int first = MAX((index * RV_PIECE_FRAMES - 1) * step + 1, self->run->first);
    const int last = index == last_index ? self->run->last : ((index + 1) * RV_PIECE_FRAMES - 1) * step;
    return (RvPiece){
        g_strdup_printf("%s/%016" G_GINT64_MODIFIER "x-%d-%d.mkv", self->folder, self->key, first, last),
        first, last};
}

static gboolean has(const RvFrameSink *sink, int frame)
{
    const VideoSink *self = (const VideoSink *)sink;
    g_autofree char *path = piece_at(self, frame).path;
    return frame % self->step != 0 || g_file_test(path, G_FILE_TEST_EXISTS);
}

static RvRate rate_of(const VideoSink *self)
{
    const RvRate rate = rv_source_rate(self->source);
    return (RvRate){rate.frames, rate.seconds * self->step};
}

static gboolean put(RvFrameSink *sink, const RvEvaluator *evaluator, RvPlan *plan, GError **error)
{
    VideoSink *self = (VideoSink *)sink;
    const RvPiece piece = piece_at(self, plan->frame);
    g_autofree char *path = piece.path;
    g_autoptr(RvLayer) map =
        self->export.as_map ? rv_evaluate_layer(evaluator, plan, self->export.layer, error) : NULL;
    g_autoptr(RvPicture) picture =
        self->export.as_map ? NULL : rv_export_paint(evaluator, plan, &self->export, error);
    if (!map && !picture)
        return FALSE;
    if (!self->encoder)
        self->encoder = rv_video_encoder_new(&self->encoding, self->partial, rate_of(self));
    if (!rv_video_encoder_put(self->encoder, picture, map ? map->image : NULL, error))
        return rv_blame(error, self->export.path);
    if (plan->frame + self->step <= piece.last)
        return TRUE;
    g_autoptr(RvVideoEncoder) encoder = g_steal_pointer(&self->encoder);
    /* A damaged piece must not count as finished work. */
    if (!rv_frame_run_check_source(self->run, plan->source, error))
        return FALSE;
    if (!rv_video_encoder_finish(encoder, error) || !rv_publish_file(self->partial, path, TRUE, error))
        return rv_blame(error, self->export.path);
    g_clear_pointer(&encoder, rv_video_encoder_free);
    /* Each encoder leaves holes in the heap, which the next one does not quite fit. */
    if (plan->frame / self->step / RV_PIECE_FRAMES % 3 == 2 && plan->frame < self->run->last)
        rv_trim_heap();
    return TRUE;
}

static void delete_files(const char *folder, const char *pattern)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_pattern_match_simple(pattern, name))
            g_unlink(path);
    }
}

static gboolean finish(RvFrameSink *sink, const RvProgress *progress, GError **error)
{
    const VideoSink *self = (VideoSink *)sink;
    g_autoptr(GArray) pieces = rv_pieces_new();
    for (int frame = self->run->first; frame <= self->run->last;
         frame = g_array_index(pieces, RvPiece, pieces->len - 1).last + 1) {
        const RvPiece piece = piece_at(self, frame);
        g_array_append_val(pieces, piece);
    }
    const RvJoin join = {.source = self->source,
                         .pieces = pieces,
                         .kind = {self->encoding.layout, self->recipe, self->encoding.tagged,
                                  self->drawn_subtitles, self->step},
                         .progress = progress,
                         .notes = self->run->notes};
    if (!rv_video_join(&join, self->folder, self->export.path, self->export.overwrite, error))
        return FALSE;
    if (self->export.as_map && self->encoding.codec->halved_chroma)
        g_ptr_array_add(
            self->run->notes,
            g_strdup(_("This codec keeps depth only roughly. FFV1, in a .mkv file, keeps all 16 bits.")));
    else if (self->run->options.chroma == RV_CHROMA_SUITED && self->encoding.codec->halved_chroma &&
             !self->encoding.planes->coding.chroma_shift[0])
        g_ptr_array_add(
            self->run->notes,
            g_strdup(_("Colour is kept at 4:4:4, against ghosting. Televisions and phones may need 4:2:0.")));
    if (self->run->options.chroma == RV_CHROMA_HALVED && g_str_equal(self->encoding.codec->id, "prores"))
        g_ptr_array_add(self->run->notes, g_strdup(_("ProRes has no 4:2:0, so colour is kept at 4:2:2.")));
    delete_files(self->folder, "*-*-*.mkv");
    return TRUE;
}

static void free_sink(RvFrameSink *sink)
{
    VideoSink *self = (VideoSink *)sink;
    g_clear_pointer(&self->encoder, rv_video_encoder_free);
    if (self->lock >= 0) {
        delete_files(self->folder, ".relievo-*");
        g_rmdir(self->folder); /* It stays while it holds finished pieces. */
        rv_temporary_file_forget(self->partial);
        rv_temporary_file_forget(self->folder);
        g_close(self->lock, NULL);
    }
    g_free(self->folder);
    g_free(self->partial);
    g_free(self);
}

static gboolean take_folder(VideoSink *self, GError **error)
{
    const int lock =
        g_mkdir_with_parents(self->folder, 0777) == 0 ? g_open(self->folder, O_RDONLY | O_CLOEXEC, 0) : -1;
    if (lock < 0)
        return rv_fail_errno(error);
    if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        g_close(lock, NULL);
        return rv_fail(error, RV_ERROR_FAILED, _("Another export is writing this file"));
    }
    self->lock = lock;
    rv_temporary_file_add(self->folder);
    rv_temporary_file_add(self->partial);
    delete_files(self->folder, ".relievo-*");
    return TRUE;
}

RvFrameSink *rv_video_sink_new(const RvExport *export, const RvFrameRun *run, RvPlan *plan, RvKey key,
                               GError **error)
{
    const gboolean is_packed = rv_layer_id_equal(export->layer, rv_layers()->stereo);
    const RvSampleFormat *planes = rv_export_planes(export, plan);
    RvEncoding encoding;
    if (!rv_export_choose_encoding(export, &run->options, plan, planes, &encoding, error) ||
        !rv_export_check_path(export, plan, error))
        return NULL;
    /* A range that lies between two frames of the screen's still gives a video. */
    const int step = MAX(export->screen.step, 1);
    const gboolean is_between = rv_steps_before(run->first, step) > run->last / step;
    encoding.is_hasty =
        rv_settings_number(plan->settings, rv_parameters()->working.effort) == RV_EFFORT_DRAFT;
    g_autofree char *choices = g_strdup_printf("%s %s %d %d %d", encoding.codec->id, encoding.pixel_format,
                                               encoding.quality, encoding.tagged, encoding.is_hasty);
    g_autoptr(RvPlan) asked =
        export->unlowered ? rv_plan_new(export->unlowered, plan->source, plan->frame) : rv_plan_ref(plan);
    RvKey recipe = rv_recipe_of_settings(asked, export);
    rv_key_add_text(&recipe, choices);
    rv_key_add_number(&key, recipe);
    /* Another FFmpeg may write other headers, and its pieces could not be joined. */
    rv_key_add_text(&key, rv_video_encoder_version());
    g_autofree char *target = rv_follow_links(export->path);
    g_autofree char *parent = g_path_get_dirname(target);
    g_autofree char *name = g_path_get_basename(target);
    VideoSink *self = g_new(VideoSink, 1);
    *self = (VideoSink){
        .sink = {has, put, finish, free_sink},
        .export = *export,
        .run = run,
        .source = plan->source,
        .encoding = encoding,
        .key = key,
        .recipe = recipe,
        .step = is_between ? 1 : step,
        .drawn_subtitles =
            is_packed ? (int)rv_settings_number(plan->settings, rv_parameters()->subtitles.track) : 0,
        .folder = g_strdup_printf("%s/.%.230s.unfinished", parent, name),
        .lock = -1};
    self->sink.export = &self->export;
    if (planes)
        self->export.layer = rv_layers()->stereo_video;
    self->partial = g_build_filename(self->folder, ".relievo-piece", NULL);
    if (take_folder(self, error))
        return &self->sink;
    rv_blame(error, export->path);
    free_sink(&self->sink);
    return NULL;
}
