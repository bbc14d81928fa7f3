#include "rv-map-video.h"

#include "rv-key.h"
#include "rv-video.h"

enum { MOST_OPEN = 8 };

typedef struct {
    RvKey key;
    RvVideo *video;
} Open;

static GMutex lock;
static Open opened[MOST_OPEN]; /* The one that was used last comes first. */

gboolean rv_is_video_name(const char *path)
{
    g_autofree char *type = g_content_type_guess(path, NULL, 0, NULL);
    return g_str_has_prefix(type, "video/");
}

static RvVideo *find_video(const char *path, gboolean is_matte, GError **error)
{
    RvKey key = is_matte;
    if (!rv_key_add_file(&key, path, error))
        return NULL;
    int place = 0;
    while (place < MOST_OPEN - 1 && opened[place].key != key)
        place++;
    Open found = opened[place];
    if (found.key != key || !found.video) {
        g_clear_pointer(&found.video, rv_video_free);
        found = (Open){key, rv_video_open(path, error)};
    }
    memmove(opened + 1, opened, place * sizeof *opened);
    opened[0] = found;
    return found.video;
}

static RvImage *read_frame(RvVideo *video, int frame, int frames, gboolean is_matte, GError **error)
{
    RvReader facts;
    rv_video_describe(video, &facts);
    if (facts.extent.frames != frames) {
        rv_fail(error, RV_ERROR_FAILED,
                is_matte ? _("The matte has %d frames, but the source has %d")
                         : _("The depth video has %d frames, but the source has %d"),
                facts.extent.frames, frames);
        return NULL;
    }
    g_autoptr(RvImage) map = rv_video_map(video, frame, is_matte, error);
    return map && rv_video_check_plain(video, error) ? g_steal_pointer(&map) : NULL;
}

RvImage *rv_map_video_read(const char *path, int frame, int frames, gboolean is_matte, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    RvVideo *video = find_video(path, is_matte, error);
    RvImage *map = video ? read_frame(video, frame, frames, is_matte, error) : NULL;
    if (!map)
        rv_blame(error, path);
    return map;
}
