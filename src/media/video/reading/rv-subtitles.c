#include "rv-subtitles.h"

#include "rv-boxes.h"
#include "rv-output-file.h"
#include "rv-video-reader.h"

#include <ass/ass.h>
#include <libavcodec/avcodec.h>

enum { LARGEST_FILE = 64 << 20 };

/* Reading a track means reading the whole video, so the last one is kept. */
static struct {
    GMutex lock;
    RvKey key;
    ASS_Library *library;
    ASS_Renderer *renderer;
    ASS_Track *track;
    gunichar missing; /* A letter that no font has, or 0. */
} loaded;

/* libass draws a box for a letter that no font has, and says so only here. */
static void note_message(int level G_GNUC_UNUSED, const char *format, va_list arguments,
                         void *data G_GNUC_UNUSED)
{
    if (!g_str_has_prefix(format, "fontselect: failed to find any fallback with glyph"))
        return;
    const gunichar letter = va_arg(arguments, unsigned);
    if (g_unichar_isgraph(letter) && !g_unichar_iszerowidth(letter))
        loaded.missing = letter;
}

static void start_afresh(void)
{
    g_clear_pointer(&loaded.track, ass_free_track);
    g_clear_pointer(&loaded.renderer, ass_renderer_done);
    g_clear_pointer(&loaded.library, ass_library_done);
    loaded.key = 0;
    loaded.missing = 0;
    loaded.library = ass_library_init();
    ass_set_message_cb(loaded.library, note_message, NULL);
    ass_set_extract_fonts(loaded.library, TRUE);
    loaded.track = ass_new_track(loaded.library);
}

static void add_fonts(const AVFormatContext *container)
{
    for (unsigned i = 0; i < container->nb_streams; i++) {
        const AVCodecParameters *codec = container->streams[i]->codecpar;
        if (codec->codec_type == AVMEDIA_TYPE_ATTACHMENT && codec->extradata)
            ass_add_font(loaded.library, "attached", (const char *)codec->extradata, codec->extradata_size);
    }
}

/* @zero is the first frame's time on the stream's clock. */
static int add_events(AVCodecContext *decoder, AVPacket *packet, double zero)
{
    AVSubtitle subtitle;
    int has_one = 0;
    const int status = avcodec_decode_subtitle2(decoder, &subtitle, &has_one, packet);
    if (status < 0 || !has_one)
        return status;
    const long long start = llround(1000 * ((double)packet->pts * av_q2d(decoder->pkt_timebase) - zero));
    for (unsigned i = 0; i < subtitle.num_rects && subtitle.rects[i]->ass; i++)
        ass_process_chunk(loaded.track, subtitle.rects[i]->ass, (int)strlen(subtitle.rects[i]->ass), start,
                          subtitle.end_display_time);
    avsubtitle_free(&subtitle);
    return 0;
}

static gboolean read_stream(AVFormatContext *container, const AVStream *stream, double zero, GError **error)
{
    const AVCodecDescriptor *kind = avcodec_descriptor_get(stream->codecpar->codec_id);
    if (!kind || !(kind->props & AV_CODEC_PROP_TEXT_SUB))
        return rv_fail(error, RV_ERROR_FAILED, _("These subtitles are pictures. Only text can be drawn"));
    AVCodecContext *decoder = avcodec_alloc_context3(avcodec_find_decoder(kind->id));
    AVPacket *packet = av_packet_alloc();
    avcodec_parameters_to_context(decoder, stream->codecpar);
    decoder->pkt_timebase = stream->time_base;
    int status = avcodec_open2(decoder, NULL, NULL);
    if (status >= 0 && decoder->subtitle_header)
        ass_process_codec_private(loaded.track, (char *)decoder->subtitle_header,
                                  decoder->subtitle_header_size);
    while (status >= 0 && rv_check_not_cancelled(NULL) && av_read_frame(container, packet) >= 0) {
        status = packet->stream_index == stream->index ? add_events(decoder, packet, zero) : 0;
        av_packet_unref(packet);
    }
    av_packet_free(&packet);
    avcodec_free_context(&decoder);
    return rv_check_not_cancelled(error) &&
           (status >= 0 || rv_fail(error, RV_ERROR_FAILED, _("The subtitles are damaged")));
}

/* By its byte-order mark, or by the zero beside its first letter. NULL if neither says. */
static const char *find_unicode(RvSlice text)
{
    const guint64 start = rv_slice_number(text, 0, 4), first = start >> 16;
    if (start == 0xfffe0000 || start == 0xfeff)
        return "UTF-32";
    if (first == 0xfffe || first == 0xfeff)
        return "UTF-16";
    if (start >> 8 == 0xefbbbf)
        return "UTF-8";
    if (first > 0 && (first < 256 || first % 256 == 0))
        return first < 256 ? "UTF-16BE" : "UTF-16LE";
    return NULL;
}

static char *read_as_utf8(RvSubtitleChoice choice, GError **error)
{
    g_autoptr(GBytes) contents = rv_map_small_file(choice.file, LARGEST_FILE, error);
    if (!contents)
        return NULL;
    const RvSlice text = rv_slice_of(contents);
    const char *unicode = find_unicode(text), *named = *choice.encoding ? choice.encoding : "UTF-8";
    g_autoptr(GError) fault = NULL;
    char *converted = g_convert(text.size ? (const char *)text.bytes : "", (gssize)text.size, "UTF-8",
                                unicode ? unicode : named, NULL, NULL, &fault);
    if (g_error_matches(fault, G_CONVERT_ERROR, G_CONVERT_ERROR_NO_CONVERSION))
        rv_fail(error, RV_ERROR_USAGE, _("There is no encoding “%s”"), named);
    else if (fault)
        rv_fail(error, RV_ERROR_FAILED,
                _("The subtitles are not in %s. Name their encoding, as in --subtitle-encoding windows-1252"),
                unicode ? unicode : named);
    return converted;
}

static gboolean load_file(RvSubtitleChoice choice, const RvSource *source, GError **error)
{
    g_autofree char *text = read_as_utf8(choice, error);
    if (!text)
        return FALSE;
    /* A file's times are a player's, whose clock starts with the earliest track. */
    const RvVideo *video = rv_video_of_reader(source->reader);
    const double zero = video ? fmax(rv_video_start(video) - rv_video_index(video)->start, 0) : 0;
    AVFormatContext *container = NULL;
    const gboolean is_open =
        rv_av_open_text(&container, text, "srt,ass,webvtt") >= 0 && container->nb_streams > 0;
    const gboolean done =
        is_open ? read_stream(container, container->streams[0], zero, error)
                : rv_fail(error, RV_ERROR_FAILED, _("Subtitles must be a SubRip, ASS or WebVTT file"));
    avformat_close_input(&container);
    return done;
}

static gboolean load_track(const RvSource *source, int number, GError **error)
{
    const RvVideo *video = rv_video_of_reader(source->reader);
    AVFormatContext *container = video ? rv_container_open(source->path, &(AVStream *){NULL}, error) : NULL;
    if (video && !container)
        return FALSE;
    const AVStream *stream = container ? rv_container_subtitles(container, number) : NULL;
    if (stream)
        add_fonts(container);
    const gboolean done = stream
                              ? read_stream(container, stream, rv_video_start(video), error)
                              : rv_fail(error, RV_ERROR_FAILED, _("There is no subtitle track %d"), number);
    avformat_close_input(&container);
    return done;
}

/* Each cue is drawn once, very small, so that an export does not fail halfway. */
static gboolean check_fonts(GError **error)
{
    ass_set_frame_size(loaded.renderer, 64, 36);
    for (int i = 0; i < loaded.track->n_events && !loaded.missing && rv_check_not_cancelled(NULL); i++)
        if (!g_str_is_ascii(loaded.track->events[i].Text))
            ass_render_frame(loaded.renderer, loaded.track,
                             loaded.track->events[i].Start + loaded.track->events[i].Duration / 2, NULL);
    char letter[8] = "";
    g_unichar_to_utf8(loaded.missing, letter);
    return rv_check_not_cancelled(error) &&
           (!loaded.missing ||
            rv_fail(
                error, RV_ERROR_FAILED,
                _("No installed font has the subtitles' letter “%s” (U+%04X). Install one for that script"),
                letter, loaded.missing));
}

static gboolean load(RvSubtitleChoice choice, const RvSource *source, GError **error)
{
    RvKey key = source->key;
    rv_key_add_number(&key, choice.track);
    rv_key_add_revision(&key, choice.file, NULL);
    rv_key_add_text(&key, choice.file);
    rv_key_add_text(&key, choice.encoding);
    if (key == loaded.key)
        return TRUE;
    start_afresh();
    if (*choice.file ? !(load_file(choice, source, error) || rv_blame(error, choice.file))
                     : !load_track(source, choice.track, error))
        return FALSE;
    loaded.renderer = ass_renderer_init(loaded.library);
    ass_set_fonts(loaded.renderer, NULL, "sans-serif", ASS_FONTPROVIDER_AUTODETECT, NULL, TRUE);
    if (!check_fonts(error))
        return FALSE;
    loaded.key = key;
    return TRUE;
}

static RvRect bounds_of(const ASS_Image *images)
{
    int left = G_MAXINT, top = G_MAXINT, right = 0, bottom = 0;
    for (const ASS_Image *image = images; image; image = image->next) {
        left = MIN(left, image->dst_x);
        top = MIN(top, image->dst_y);
        right = MAX(right, image->dst_x + image->w);
        bottom = MAX(bottom, image->dst_y + image->h);
    }
    return right > left && bottom > top ? (RvRect){left, top, right - left, bottom - top}
                                        : (RvRect){0, 0, 1, 1};
}

static void lay_over(RvPicture *picture, RvRect place, const ASS_Image *image)
{
    const float opacity = 1 - (float)(image->color & 255) / RV_LEVELS;
    for (int y = 0; y < image->h; y++) {
        for (int x = 0; x < image->w; x++) {
            const float cover = opacity * (float)image->bitmap[y * image->stride + x];
            RvPixel pixel = rv_picture_get(picture, image->dst_x - place.x + x, image->dst_y - place.y + y);
            pixel.alpha = cover + pixel.alpha * (1 - cover / RV_LEVELS);
            for (int c = 0; c < 3 && cover > 0; c++)
                pixel.colour[c] =
                    rv_mix(pixel.colour[c], (float)(image->color >> (24 - 8 * c) & 255), cover / pixel.alpha);
            rv_picture_set(picture, image->dst_x - place.x + x, image->dst_y - place.y + y, pixel);
        }
    }
}

RvPicture *rv_subtitles_draw(RvSubtitleChoice choice, const RvSource *source, int frame, int width,
                             int height, RvRect *place, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&loaded.lock);
    if (!load(choice, source, error))
        return NULL;
    ass_set_frame_size(loaded.renderer, width, height);
    ass_set_storage_size(loaded.renderer, source->extent.width, source->extent.height);
    const ASS_Image *images =
        ass_render_frame(loaded.renderer, loaded.track, llround(1000 * rv_source_time(source, frame)), NULL);
    *place = bounds_of(images);
    RvPicture *picture = rv_picture_new(place->width, place->height, TRUE);
    for (const ASS_Image *image = images; image; image = image->next)
        lay_over(picture, *place, image);
    return picture;
}
