#include "rv-map-video.h"

#include "rv-key.h"
#include "rv-video-reader.h"

/* However many videos a frame reads, they all stay open. Those that nothing has read for this long are closed
 * when another is opened. */
static const gint64 longest_rest = 20 * G_TIME_SPAN_SECOND;

typedef struct {
    RvKey key;
    RvReader *reader;
    gint64 last_use;
} OpenVideo;

static GMutex lock;
static GHashTable *opened; /* By key. */

gboolean rv_is_video_name(const char *path)
{
    g_autofree char *type = g_content_type_guess(path, NULL, 0, NULL);
    return g_str_has_prefix(type, "video/");
}

static void close_video(gpointer data)
{
    const OpenVideo *video = data;
    video->reader->class->free(video->reader);
}

static void release_video(gpointer video)
{
    g_atomic_rc_box_release_full(video, close_video);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(OpenVideo, release_video)

static gboolean has_rested(gpointer key G_GNUC_UNUSED, gpointer video, gpointer unused G_GNUC_UNUSED)
{
    return g_get_monotonic_time() - ((const OpenVideo *)video)->last_use > longest_rest;
}

static OpenVideo *find_video(const char *path, GError **error)
{
    RvKey key = 0;
    if (!rv_key_add_file(&key, path, error))
        return NULL;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!opened)
        opened = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, release_video);
    OpenVideo *video = g_hash_table_lookup(opened, &key);
    if (!video) {
        g_hash_table_foreach_remove(opened, has_rested, NULL);
        RvReader *reader = rv_video_reader_open_maps(path, error);
        if (!reader)
            return NULL;
        video = g_atomic_rc_box_new(OpenVideo);
        *video = (OpenVideo){.key = key, .reader = reader};
        g_hash_table_insert(opened, &video->key, video);
    }
    video->last_use = g_get_monotonic_time();
    return g_atomic_rc_box_acquire(video);
}

static RvImage *read_frame(RvReader *reader, int frame, int frames, gboolean is_matte, GError **error)
{
    if (reader->extent.frames != frames) {
        rv_fail(error, RV_ERROR_FAILED,
                is_matte ? _("The matte has %d frames, but the source has %d")
                         : _("The depth video has %d frames, but the source has %d"),
                reader->extent.frames, frames);
        return NULL;
    }
    g_autoptr(RvImage) map = rv_video_reader_map(reader, frame, is_matte, error);
    return map && reader->class->check_plain(reader, error) ? g_steal_pointer(&map) : NULL;
}

RvImage *rv_map_video_read(const char *path, int frame, int frames, gboolean is_matte, GError **error)
{
    g_autoptr(OpenVideo) video = find_video(path, error);
    RvImage *map = video ? read_frame(video->reader, frame, frames, is_matte, error) : NULL;
    if (!map)
        rv_blame(error, path);
    return map;
}
