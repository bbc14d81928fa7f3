#include "rv-webp-video.h"

#include "rv-container.h"
#include "rv-key.h"
#include "rv-output-file.h"
#include "rv-photo-inventory.h"

#include <webp/demux.h>

/* As in browsers, a frame of no more than 10 ms is shown for a tenth of a second. */
enum { SHORTEST_MS = 10, STAND_IN_MS = 100 };

typedef struct {
    RvReader reader;
    GBytes *file;
    GArray *times;
    GMutex lock;              /* Guards the rest. */
    WebPAnimDecoder *decoder; /* Each frame builds on the last, so going back starts again. */
    int next;
} Video;

static WebPData data_of(GBytes *file)
{
    return (WebPData){g_bytes_get_data(file, NULL), g_bytes_get_size(file)};
}

gboolean rv_webp_is_animated(GBytes *file)
{
    WebPBitstreamFeatures features;
    return WebPGetFeatures(data_of(file).bytes, data_of(file).size, &features) == VP8_STATUS_OK &&
           features.has_animation;
}

static void release_picture(gpointer picture)
{
    rv_picture_unref(picture);
}

static RvRingFrame *decode_next(Video *video, GError **error)
{
    const RvExtent size = video->reader.extent;
    const gsize bytes = (gsize)4 * size.width * size.height;
    uint8_t *canvas;
    if (!WebPAnimDecoderGetNext(video->decoder, &canvas, &(int){0})) {
        rv_fail_damaged_picture(error, "WebP");
        return NULL;
    }
    RvPicture *picture = rv_picture_new_take(&rv_srgb8, size.width, size.height, g_memdup2(canvas, bytes));
    return rv_frame_ring_add(video->reader.ring, video->next++, bytes, picture, release_picture);
}

static RvPicture *frame(RvReader *reader, int number, GError **error)
{
    Video *video = (Video *)reader;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&video->lock);
    g_autoptr(RvRingFrame) found = rv_frame_ring_find(reader->ring, number);
    const WebPData data = data_of(video->file);
    if (!video->decoder)
        video->decoder = WebPAnimDecoderNew(&data, NULL);
    if (!found && video->next > number) {
        WebPAnimDecoderReset(video->decoder);
        video->next = 0;
    }
    while (!found || found->number != number) {
        g_clear_pointer(&found, rv_ring_frame_unref);
        if (!rv_check_not_cancelled(error) || !(found = decode_next(video, error)))
            return NULL;
    }
    return rv_picture_ref(found->decoded);
}

static double time_of(const RvReader *reader, int number)
{
    return g_array_index(((const Video *)reader)->times, double, number);
}

static void free_video(RvReader *reader)
{
    Video *video = (Video *)reader;
    WebPAnimDecoderDelete(video->decoder);
    rv_frame_ring_free(reader->ring);
    rv_inventory_free(reader->inventory);
    g_mutex_clear(&video->lock);
    g_array_unref(video->times);
    g_bytes_unref(video->file);
    g_free(video);
}

static GArray *read_times(const WebPDemuxer *demuxer)
{
    GArray *times = g_array_new(FALSE, TRUE, sizeof(double));
    g_array_set_size(times, 1);
    WebPIterator iterator;
    gint64 milliseconds = 0;
    for (gboolean more = WebPDemuxGetFrame(demuxer, 1, &iterator); more;
         more = WebPDemuxNextFrame(&iterator)) {
        milliseconds += iterator.duration > SHORTEST_MS ? iterator.duration : STAND_IN_MS;
        g_array_append_vals(times, &(double){(double)milliseconds / 1000}, 1);
    }
    WebPDemuxReleaseIterator(&iterator);
    return times;
}

RvReader *rv_webp_video_open(const char *path, GError **error)
{
    static const RvReaderClass class = {.frame = frame, .time = time_of, .free = free_video};
    g_autoptr(GBytes) file = rv_map_small_file(path, RV_LARGEST_PHOTO_FILE, error);
    if (!file)
        return NULL;
    const WebPData data = data_of(file);
    WebPDemuxer *demuxer = WebPDemux(&data);
    if (!demuxer) {
        rv_fail_damaged_picture(error, "WebP");
        return NULL;
    }
    g_autoptr(GArray) times = read_times(demuxer);
    const RvExtent extent = {(int)WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_WIDTH),
                             (int)WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_HEIGHT), (int)times->len - 1};
    WebPDemuxDelete(demuxer);
    if (!rv_check_frame_size(extent.width, extent.height, error))
        return NULL;
    Video *video = g_new(Video, 1);
    *video = (Video){.reader = {.class = &class,
                                .extent = extent,
                                .format = &rv_srgb8,
                                .ring = rv_frame_ring_new(RV_RING_FRAMES, RV_RING_BYTES),
                                .is_video = extent.frames > 1,
                                .stretch = 1,
                                .handy_frame = MIN(extent.frames / 2, 12)},
                     .file = g_steal_pointer(&file),
                     .times = g_steal_pointer(&times)};
    g_mutex_init(&video->lock);
    rv_key_add(&video->reader.content, data.bytes, data.size);
    video->reader.inventory = rv_inventory_new();
    g_autoptr(RvPicture) first = frame(&video->reader, 0, NULL);
    if (first)
        rv_photo_list(video->file, first,
                      &(RvPhotoFacts){.inventory = video->reader.inventory, .pixel_aspect = 1});
    video->reader.traits = first && first->has_alpha ? RV_TRAIT_ALPHA : 0;
    return &video->reader;
}
