#include "rv-map-film.h"

#include "rv-key.h"
#include "rv-video.h"

/* The last file stays open, so that reading in order needs no seeking. */
static struct {
    GMutex lock;
    RvKey key;
    RvVideo *video; /* NULL if the file is not a video. */
    RvExtent extent;
} last;

static gboolean open_once(const char *path, GError **error)
{
    RvKey key = 0;
    if (!rv_key_add_file(&key, path, error))
        return FALSE;
    if (key == last.key)
        return TRUE;
    g_clear_pointer(&last.video, rv_video_free);
    last.key = 0;
    g_autofree char *type = g_content_type_guess(path, NULL, 0, NULL);
    if (g_str_has_prefix(type, "video/") && !(last.video = rv_video_open(path, &last.extent, error)))
        return FALSE;
    last.key = key;
    return TRUE;
}

static RvImage *read_video(int frame, int frames, gboolean invert, GError **error)
{
    if (last.extent.frames != frames) {
        rv_fail(error, RV_ERROR_FAILED, _("The depth video has %d frames, but the source has %d"),
                last.extent.frames, frames);
        return NULL;
    }
    g_autoptr(RvImage) map = rv_video_map(last.video, frame, error);
    if (map && invert)
        rv_image_rescale(map, -1, 1);
    return map && rv_video_check_plain(last.video, error) ? g_steal_pointer(&map) : NULL;
}

RvImage *rv_map_read_frame(const char *path, int frame, int frames, gboolean invert, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_autofree char *file = g_strdup_printf("%s/%05d.png", path, frame);
        return rv_map_read_nearness(file, invert, error);
    }
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&last.lock);
    const gboolean opened = open_once(path, error);
    if (opened && !last.video)
        return rv_map_read_nearness(path, invert, error);
    RvImage *map = opened ? read_video(frame, frames, invert, error) : NULL;
    if (!map)
        rv_blame(error, path);
    return map;
}
